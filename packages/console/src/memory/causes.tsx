// Why something does not stand, and what can be done about it.
import type { Cause, CheckResult } from "@minutebook/core";
import type { VNode } from "preact";
import { useEvent } from "../state/scene.js";
import { WriteButton } from "../ui/buttons.js";
import { ItemLink, SeqLink, Text } from "../ui/inline.js";
import { List, Section } from "../ui/layout.js";
import { TargetName } from "./event.js";
import { Reinstate } from "./invalidation.js";
import { CitedMessage } from "./message.js";

/** The reasons that name no event to open. */
const REASONS: Partial<Record<Cause["reason"], string>> = {
  pending: "waits for its supports",
  private: "is overtaken by a later, private message",
};

export function Causes({ causes, asOf }: Partial<Pick<CheckResult, "causes" | "asOf">>): VNode {
  return (
    <List of={causes} first={3}>
      {(cause) => {
        const key = `${cause.event} ${cause.set}`;
        return cause.by ? <Overtaken key={key} cause={cause} asOf={asOf} /> : <Invalidated key={key} {...cause} />;
      }}
    </List>
  );
}

function Invalidated({ event: id, path, reason, note }: Cause): VNode {
  const event = useEvent(id);
  return (
    <div class={reason === "pending" ? "notice warn" : "notice bad"}>
      <span>
        <b>
          <TargetName of={path.at(-1) ?? { id }} />
        </b>{" "}
        {REASONS[reason] ?? <ItemLink id={id}>{reason}</ItemLink>}
        {!REASONS[reason] && event && [" at seq ", <SeqLink key={id} seq={event.seq} />]}
        {!REASONS[reason] && note && <Text most={400}>{`: ${note}`}</Text>}
      </span>
      {event?.type === "invalidation" && <Reinstate invalidation={id} />}
    </div>
  );
}

/** What a verdict rested on, beside the sentence that felled it. */
function Overtaken({ cause: { by, path, reason }, asOf }: { cause: Cause; asOf?: number }): VNode {
  const [verdict = "", said = ""] = path.slice(-2).map((ref) => ("id" in ref ? ref.id : ""));
  const [older = "", newer = ""] = by?.link ?? [];
  return (
    <>
      <div class="pair">
        <Section title="It rested on">
          {path.length > 2 && (
            <p>
              Through the verdict <TargetName of={{ id: verdict }} />
            </p>
          )}
          <CitedMessage id={said} />
        </Section>
        <Section class="bad" title={reason === "doubted" ? "This put it in doubt" : "This took its place"}>
          <CitedMessage id={by?.message ?? ""} />
        </Section>
      </div>
      <div class="actions">
        <WriteButton
          label="The verdict still holds"
          done="The verdict holds in spite of that."
          run={(space) => space.confirmVerdict(verdict, { asOf })}
        />
        <WriteButton
          label="These are unrelated"
          done="Both stand now."
          run={(space) => space.rejectLink(older, newer)}
        />
      </div>
    </>
  );
}

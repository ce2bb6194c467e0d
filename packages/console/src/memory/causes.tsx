// Why something does not stand, and what can be done about it.
import type { Cause, CheckResult } from "@minutebook/core";
import type { VNode } from "preact";
import { useEvent } from "../state/scene.js";
import { Act } from "../ui/controls.js";
import { ItemLink, SeqLink, Some } from "../ui/parts.js";
import { clip } from "../ui/words.js";
import { Quote } from "./gist.js";
import { Cited } from "./message.js";

export function Causes({ of: { causes, asOf } }: { of: Pick<CheckResult, "causes" | "asOf"> }): VNode {
  return (
    <Some of={causes} step={3}>
      {(cause) => {
        const key = `${cause.event} ${cause.set}`;
        return cause.by ? <Overtaken key={key} cause={cause} asOf={asOf} /> : <Struck key={key} cause={cause} />;
      }}
    </Some>
  );
}

export function Reinstate({ invalidation }: { invalidation: string }): VNode {
  return <Act label="Reinstate" done="The invalidation is lifted." run={(space) => space.reinstate(invalidation)} />;
}

function Struck({ cause: { event: id, path, reason, note } }: { cause: Cause }): VNode {
  const event = useEvent(id).value;
  const struck = path.at(-1);
  return (
    <div class={reason === "pending" ? "notice warn" : "notice bad"}>
      <span class="text">
        <b>{struck && <Quote of={struck} />}</b> {reason === "pending" && "waits for its supports"}
        {reason === "private" && "is overtaken by a later, private message"}
        {reason !== "pending" && reason !== "private" && (
          <>
            <ItemLink id={id}>{reason}</ItemLink> {event && ["at seq ", <SeqLink key={id} seq={event.seq} />]}
            {note && <bdi>: {clip(note, 400)}</bdi>}
          </>
        )}
      </span>
      {event?.type === "invalidation" && <Reinstate invalidation={id} />}
    </div>
  );
}

/** What a verdict rested on, beside the sentence that felled it. */
function Overtaken({ cause: { by, path, reason }, asOf }: { cause: Cause; asOf: number }): VNode {
  const [verdict, said] = path.slice(-2).map((ref) => ("id" in ref ? ref.id : "")) as [string, string];
  const [older = "", newer = ""] = by?.link ?? [];
  return (
    <div class="stack tight">
      <div class="pair">
        <section aria-label="It rested on">
          <h3>It rested on{path.length > 2 && [", through ", <Quote key={verdict} of={{ id: verdict }} />]}</h3>
          <Cited id={said} />
        </section>
        <section class="bad" aria-label="What felled it">
          <h3>{reason === "doubted" ? "This put it in doubt" : "This took its place"}</h3>
          <Cited id={by?.message ?? ""} />
        </section>
      </div>
      <div class="actions">
        <Act
          label="The verdict still holds"
          done="The verdict holds in spite of that."
          run={(space) => space.confirmVerdict(verdict, { asOf })}
        />
        <Act label="These are unrelated" done="Both stand now." run={(space) => space.rejectLink(older, newer)} />
      </div>
    </div>
  );
}

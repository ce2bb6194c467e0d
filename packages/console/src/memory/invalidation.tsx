// Making an invalidation, and lifting one.

import type { RemoteSpace } from "@minutebook/client";
import { count, type Impact, type Reason, type Target } from "@minutebook/core";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { hrefTo } from "../state/address.js";
import { useLoad } from "../state/load.js";
import { type Read, useScene } from "../state/scene.js";
import { WriteButton } from "../ui/buttons.js";
import { Field, type FieldValues, Select } from "../ui/fields.js";
import { Bullet } from "../ui/inline.js";
import { List } from "../ui/layout.js";
import { Failure, Needs } from "../ui/states.js";

const REASONS: readonly Reason[] = ["retracted", "revoked", "failed", "superseded", "expired"];

export function Reinstate({ invalidation: id }: { invalidation: string }): VNode {
  return <WriteButton label="Reinstate" done="The invalidation is lifted." run={(space) => space.reinstate(id)} />;
}

/** The seq at which each lifted invalidation was lifted, by its id. */
export const readLifts: Read<Map<string, number>> = async (space, lens) => {
  const events = await Array.fromAsync(space.events({ ...lens, type: "reinstatement" }));
  return new Map(events.flatMap((event) => (event.type === "reinstatement" ? [[event.invalidation, event.seq]] : [])));
};

interface Props {
  target: Target;
  /** Told what would fall, for as long as that is shown. */
  previewed?(impact: Impact | undefined): void;
  done?(): void;
}

/** Nothing is invalidated without first seeing what would fall. Key it by its target, so that no other's answer shows. */
export function Invalidation({ target, previewed, done }: Props): VNode {
  const { space, head, lens, isLive } = useScene();
  const preview = useLoad(
    async () => (isLive ? space.impact(target, { viewer: lens.viewer }) : undefined),
    [head, isLive],
  );
  const impact = preview.value;
  const form = useRef<HTMLFormElement>(null);
  useEffect(() => form.current?.scrollIntoView({ block: "nearest" }), [impact === undefined]);
  useEffect(() => {
    previewed?.(impact);
    return () => previewed?.(undefined);
  }, [impact]);
  const invalidate = (space: RemoteSpace, field: FieldValues): Promise<void> =>
    space.invalidate(target, field("reason") as Reason, { note: field("note") || undefined }).then(done);
  return (
    <form class="stack" ref={form}>
      <Failure error={preview.error} retry={preview.reload} />
      {!isLive && (
        <p class="muted">
          The past cannot be changed. <a href={hrefTo({ at: undefined, until: "" })}>Go live</a> to see what would fall.
        </p>
      )}
      {impact && <Consequences {...impact} />}
      {impact && (
        <Needs needed="writer" to="invalidate it">
          <div class="actions">
            <Select label="Reason" name="reason" of={REASONS} />
            <Field label="Note" name="note" placeholder="Why, for the log" class="wide" />
            <WriteButton class="danger" label="Invalidate" run={invalidate} />
          </div>
        </Needs>
      )}
    </form>
  );
}

function Consequences({ verdicts, records, messages, summaries = [], certificates = [], restored }: Impact): VNode {
  const falling = [
    count(verdicts.length, "verdict"),
    count(records.length, "record"),
    count(messages.length, "message"),
    count(summaries.length, "summary", "summaries"),
    count(certificates.length, "certificate"),
  ].filter((each) => !each.startsWith("0"));
  return (
    <div class="notice warn" role="status">
      <b>{falling.join(", ") || "Nothing that stands"} would fall.</b>
      {useScene().lens.viewer !== undefined && " What is hidden from this viewer may fall too."}
      {restored.length > 0 && ` ${count(restored.length, "earlier item")} would return.`} This is a preview: nothing has
      changed.
      <List of={verdicts} first={5}>
        {({ id, claim }) => <Bullet key={id}>{claim}</Bullet>}
      </List>
    </div>
  );
}

import type { RemoteSpace } from "@minutebook/client";
import type { Impact, Reason, Target } from "@minutebook/core";
import type { VNode } from "preact";
import { useEffect, useRef } from "preact/hooks";
import { Quote } from "../../memory/gist.js";
import { hrefTo } from "../../state/address.js";
import type { Loading } from "../../state/load.js";
import { may, useScene } from "../../state/scene.js";
import { Act, Button, Field, Select, submitting } from "../../ui/controls.js";
import { Card, ItemLink, Some } from "../../ui/parts.js";
import { Loaded, NeedsRole } from "../../ui/states.js";
import { clip, count, keyOf } from "../../ui/words.js";

const REASONS: readonly Reason[] = ["retracted", "revoked", "failed", "superseded", "expired"];

interface Props {
  target: Target | undefined;
  preview: Loading<Impact>;
  pick(target: Target | undefined): void;
  struck(): void;
}

/** Nothing can be invalidated from here without first seeing what would fall. */
export function Invalidation({ target, ...rest }: Props): VNode {
  return (
    <>
      {target && <Preview key={keyOf(target)} target={target} {...rest} />}
      <OtherTarget pick={rest.pick} />
    </>
  );
}

function Preview({ target, preview, pick, struck }: Props & { target: Target }): VNode {
  const { grant, isLive } = useScene();
  const form = useRef<HTMLFormElement>(null);
  const isSeen = isLive && preview.value !== undefined;
  useEffect(() => form.current?.scrollIntoView({ block: "nearest" }), [isSeen]);
  const strike = async (space: RemoteSpace, field: (name: string) => string): Promise<void> => {
    await space.invalidate(target, field("reason") as Reason, { note: field("note") || undefined });
    pick(undefined);
    struck();
  };
  return (
    <Card
      title={["If ", <Quote key="target" of={target} />, " were invalidated"]}
      aside={"id" in target && <ItemLink id={target.id}>Details</ItemLink>}
    >
      {isLive ? (
        <Loaded from={preview}>{(impact) => <Consequences impact={impact} />}</Loaded>
      ) : (
        <p class="muted">
          The past cannot be changed. <a href={hrefTo({ at: undefined })}>Go live</a> to see what would fall now.
        </p>
      )}
      <form class="actions" ref={form}>
        {isSeen && !may(grant, "writer") && <NeedsRole needed="writer" to="invalidate it" />}
        {isSeen && may(grant, "writer") && (
          <>
            <Select label="Reason" name="reason" of={REASONS} />
            <Field label="Note" name="note" placeholder="Why, for the log" wide />
            <Act class="danger" label="Invalidate" run={strike} />
          </>
        )}
        <Button onClick={() => pick(undefined)}>Cancel</Button>
      </form>
    </Card>
  );
}

function Consequences({ impact }: { impact: Impact }): VNode {
  const { verdicts, records, messages, summaries = [], certificates = [], restored } = impact;
  const falling = [
    count(verdicts.length, "verdict"),
    count(records.length, "record"),
    count(messages.length, "message"),
    count(summaries.length, "summary", "summaries"),
    count(certificates.length, "certificate"),
  ].filter((each) => !each.startsWith("0"));
  return (
    <div class="notice warn block" role="status">
      <b>{falling.length > 0 ? `${falling.join(", ")} would fall.` : "Nothing that stands would fall."}</b>
      {useScene().lens.viewer !== undefined && " What is hidden from this viewer may fall too."}
      {restored.length > 0 && ` ${count(restored.length, "earlier item")} would return.`} This is a preview: nothing has
      changed.
      <Some of={verdicts} step={5}>
        {({ id, claim }) => (
          <div key={id} class="text bullet" dir="auto">
            {clip(claim, 200)}
          </div>
        )}
      </Some>
    </div>
  );
}

function OtherTarget({ pick }: Pick<Props, "pick">): VNode {
  const choose = submitting((field) => {
    const [name, version] = [field("name"), field("version")];
    if (version === "") pick({ id: name });
    else pick(field("kind") === "range" ? { name, range: version } : { name, version });
  });
  return (
    <details class="card">
      <summary>Preview the invalidation of something that is not drawn</summary>
      <form class="actions" onSubmit={choose}>
        <Field label="An event's id, or a premise's name" name="name" required wide />
        <Field label="Its version" name="version" placeholder="for a premise" />
        <label class="check">
          <input type="checkbox" name="kind" value="range" /> is a range
        </label>
        <button type="submit">Preview</button>
      </form>
    </details>
  );
}

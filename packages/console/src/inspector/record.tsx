// A record in the inspector: where it came from, how its matter changed, and how to put it right.
import type { RecordRow, RemoteSpace } from "@minutebook/client";
import type { Correction, Progress, RecordKind } from "@minutebook/core";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { Cited } from "../memory/message.js";
import { Doubt, Timeline, versionsOf } from "../memory/timeline.js";
import { go, hrefTo } from "../state/address.js";
import { GROUP, may, useRead, useScene } from "../state/scene.js";
import { Act, Button, Field, Select } from "../ui/controls.js";
import { Lock, Name, Some, StatusBadge } from "../ui/parts.js";
import { Loaded, NeedsRole } from "../ui/states.js";

const KINDS: RecordKind[] = ["fact", "preference", "instruction", "commitment", "decision", "norm"];
const PROGRESS: Progress[] = ["open", "done", "dropped"];

export function RecordDetails({ id }: { id: string }): VNode {
  const matter = useRead((space, lens) => versionsOf(space, lens, id));
  const row = matter.value?.find((each) => each.id === id);
  return (
    <Loaded from={matter}>
      {(versions) =>
        row && (
          <>
            <div class="meta">
              <StatusBadge status={row.status} />
              {row.audience && <Lock audience={row.audience} />}
              About
              {[row.owner, row.subject].map(
                (about) =>
                  about && (
                    <a key={about} href={hrefTo({ panel: "people", about })}>
                      <Name id={about} />
                    </a>
                  ),
              )}
            </div>
            {row.status !== "withdrawn" && <Mending row={row} />}
            {row.outdatedBy?.map((newer) => (
              <Doubt key={newer} older={row} newer={newer} />
            ))}
            <section aria-label="The messages behind it">
              <h3>The messages behind it</h3>
              <Some of={row.supports}>{(support) => <Cited key={support.id} id={support.id} />}</Some>
            </section>
            {versions.length > 1 && (
              <section aria-label="How it changed">
                <h3>How it changed</h3>
                <Timeline versions={versions} open={id} />
              </section>
            )}
          </>
        )
      }
    </Loaded>
  );
}

function Mending({ row }: { row: RecordRow }): VNode {
  const { grant, isLive } = useScene();
  const [isEditing, setEditing] = useState(false);
  if (!may(grant, "writer")) return <NeedsRole needed="writer" to="correct it" />;
  if (!isLive) return <p class="muted small">Go live to correct it.</p>;
  if (isEditing) return <CorrectionForm row={row} cancel={() => setEditing(false)} />;
  return (
    <div class="actions">
      <Button onClick={() => setEditing(true)}>Correct</Button>
      <Act label="Remove" done="The record is removed." run={(space) => space.removeRecord(row.id)} />
    </div>
  );
}

function CorrectionForm({ row, cancel }: { row: RecordRow; cancel(): void }): VNode {
  const { people = [], nameOf } = useScene();
  const owners = [GROUP, ...people.map(({ id }) => id)];
  const [kind, setKind] = useState<string>(row.kind ?? "fact");
  const save = async (space: RemoteSpace, field: (name: string) => string): Promise<void> => {
    const shown = { ...row, owner: nameOf(row.owner), kind: row.kind ?? "fact" };
    const names = (["text", "owner", "subject", "kind", "due", "progress"] as const).filter(
      (name) => field(name) !== "" && field(name) !== shown[name],
    );
    if (names.length === 0) throw new Error("Nothing is changed. A field can be replaced, but not emptied.");
    const changes: Correction = Object.fromEntries(names.map((name) => [name, field(name)]));
    changes.owner &&= owners.find((id) => nameOf(id) === field("owner")) ?? changes.owner;
    go({ item: (await space.correctRecord(row.id, { ...changes, note: field("note") || undefined })).id });
  };
  const track = (event: Event): void =>
    setKind(String(new FormData(event.currentTarget as HTMLFormElement).get("kind")));
  return (
    <form class="inset fields" onChange={track}>
      <label class="field wide">
        Text
        <textarea name="text" rows={3} defaultValue={row.text} required ref={focusOnce} />
      </label>
      <Field label="About whom" name="owner" list="owners" value={nameOf(row.owner)} />
      <datalist id="owners">
        {owners.map((id) => (
          <option key={id} value={nameOf(id)} />
        ))}
      </datalist>
      <Field label="About what" name="subject" value={row.subject} />
      <Select label="Kind" name="kind" of={KINDS} value={row.kind} />
      {kind === "commitment" && <Select label="Progress" name="progress" of={PROGRESS} value={row.progress} />}
      {kind === "commitment" && <Field label="Due" name="due" type="date" value={row.due} />}
      <Field label="Why, for the log" name="note" wide />
      <p class="muted small wide">Verdicts that cite this version will fall. The message stays as it was said.</p>
      <div class="actions wide">
        <Act class="primary" label="Save the correction" done="The record is corrected." run={save} />
        <Button onClick={cancel}>Cancel</Button>
      </div>
    </form>
  );
}

/** Being the same function at each drawing, it is called only when the element appears. */
function focusOnce(element: HTMLElement | null): void {
  // Preact sets a ref before the element is in the page.
  queueMicrotask(() => element?.focus());
}

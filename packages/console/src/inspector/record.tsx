// A record in the inspector: where it came from, how its matter changed, and how to put it right.
import type { RecordRow, RemoteSpace } from "@minutebook/client";
import type { Correction, Progress, RecordKind } from "@minutebook/core";
import type { ComponentChildren, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { CitedMessage } from "../memory/message.js";
import { Doubt, Timeline, versionsOf } from "../memory/timeline.js";
import { go, hrefTo } from "../state/address.js";
import { GROUP, useRead, useScene } from "../state/scene.js";
import { Button, WriteButton } from "../ui/buttons.js";
import { Field, type FieldValues, Select } from "../ui/fields.js";
import { Badge, Lock, Name } from "../ui/inline.js";
import { List, Section } from "../ui/layout.js";
import { Needs } from "../ui/states.js";

const KINDS: RecordKind[] = ["fact", "preference", "instruction", "commitment", "decision", "norm"];
const PROGRESS: Progress[] = ["open", "done", "dropped"];
const CORRECTABLE = ["text", "owner", "subject", "kind", "due", "progress"] as const;

export function RecordDetails({ id }: { id: string }): ComponentChildren {
  const versions = useRead((space, lens) => versionsOf(space, lens, id)) ?? [];
  const row = versions.find((each) => each.id === id);
  if (!row) return null;
  const linkToBrief = (about: string): VNode => (
    <a href={hrefTo({ panel: "people", about })}>
      <Name id={about} />
    </a>
  );
  return (
    <>
      <div class="meta">
        <Badge>{row.status}</Badge>
        {row.audience && <Lock audience={row.audience} />}
        About {linkToBrief(row.owner)}
        {row.subject && linkToBrief(row.subject)}
      </div>
      <Needs needed="writer" to="correct it">
        {row.status !== "withdrawn" && <RecordActions row={row} />}
      </Needs>
      <List of={row.outdatedBy}>{(newer) => <Doubt key={newer} older={row} newer={newer} />}</List>
      <Section title="The messages behind it">
        <List of={row.supports}>{({ id }) => <CitedMessage key={id} id={id} />}</List>
      </Section>
      {versions.length > 1 && (
        <Section title="How it changed">
          <Timeline versions={versions} open={id} />
        </Section>
      )}
    </>
  );
}

/** A correction is a new record, and the inspector moves on to it. */
async function correct(space: RemoteSpace, { id }: RecordRow, changes: Correction): Promise<void> {
  go({ item: (await space.correctRecord(id, changes)).id });
}

function RecordActions({ row }: { row: RecordRow }): VNode {
  const [isEditing, setEditing] = useState(false);
  if (!useScene().isLive) return <small>Go live to correct it.</small>;
  if (isEditing) return <CorrectionForm row={row} cancel={() => setEditing(false)} />;
  const isOpenPromise = row.status === "current" && row.progress === "open";
  return (
    <div class="actions">
      {isOpenPromise && <WriteButton label="Mark as done" run={(space) => correct(space, row, { progress: "done" })} />}
      <Button label="Correct" onClick={() => setEditing(true)} />
      <WriteButton label="Remove" done="The record is removed." run={(space) => space.removeRecord(row.id)} />
    </div>
  );
}

function CorrectionForm({ row, cancel }: { row: RecordRow; cancel(): void }): VNode {
  const { people = [], nameOf } = useScene();
  const owners = [GROUP, ...people.map(({ id }) => id)];
  const shown = { ...row, owner: nameOf(row.owner), kind: row.kind ?? "fact" };
  const [kind, setKind] = useState<string>(shown.kind);
  const text = useRef<HTMLTextAreaElement>(null);
  useLayoutEffect(() => text.current?.focus(), []);
  const save = async (space: RemoteSpace, field: FieldValues): Promise<void> => {
    const names = CORRECTABLE.filter((name) => field(name) !== "" && field(name) !== shown[name]);
    if (names.length === 0) throw new Error("Nothing is changed. A field can be replaced, but not emptied.");
    const changes: Correction = Object.fromEntries(names.map((name) => [name, field(name)]));
    changes.owner &&= owners.find((id) => nameOf(id) === field("owner")) ?? changes.owner;
    await correct(space, row, { ...changes, note: field("note") || undefined });
  };
  return (
    <form class="inset fields">
      <label class="field wide">
        Text
        <textarea name="text" rows={3} defaultValue={row.text} required ref={text} />
      </label>
      <Field label="About whom" name="owner" suggestions={owners.map(nameOf)} value={shown.owner} />
      <Field label="About what" name="subject" value={row.subject} />
      <Select label="Kind" name="kind" of={KINDS} value={kind} set={setKind} />
      {kind === "commitment" && <Select label="Progress" name="progress" of={PROGRESS} value={row.progress} />}
      {kind === "commitment" && <Field label="Due" name="due" type="date" value={row.due} />}
      <Field label="Why, for the log" name="note" class="wide" />
      <small class="wide">Verdicts that cite this version will fall. The message stays as it was said.</small>
      <div class="actions wide">
        <WriteButton class="primary" label="Save the correction" done="The record is corrected." run={save} />
        <Button label="Cancel" onClick={cancel} />
      </div>
    </form>
  );
}

import { type ChatPreview, count, figure } from "@minutebook/core";
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { hrefToSpace } from "../state/address.js";
import { useAction, useLoad } from "../state/load.js";
import { useSession } from "../state/scene.js";
import { Button, FileButton } from "../ui/buttons.js";
import { Dialog } from "../ui/dialog.js";
import { Badge, Bullet, Text } from "../ui/inline.js";
import { Facts, List } from "../ui/layout.js";
import { Failure, Needs } from "../ui/states.js";
import { clip, moment } from "../ui/words.js";
import { Options, reworded } from "./options.js";
import { preview, type Reading, type Sent, send } from "./send.js";

const ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

interface Props {
  space: string | undefined;
  files: readonly File[];
  choose(files: File[]): void;
  done(): void;
  close(): void;
}

export function ImportDialog({ space, files, choose, done, close }: Props): VNode {
  const session = useSession();
  const [reading, setReading] = useState<Reading>({ timezone: ZONE });
  const [stored, setStored] = useState<Sent>();
  const [isAside, setAside] = useState(false);
  const storing = useAction();
  useEffect(() => setStored(undefined), [files]);
  const isWanted = files.length > 0 && session.may("writer") && !stored;
  const dryRun = useLoad(
    async () => (isWanted ? preview(session, space, files, reading) : null),
    [files, reading, stored],
  );
  // Closing does not stop an import, so the dialog steps aside and comes back with the outcome.
  if (isAside && storing.isBusy) return <span class="toast">Importing…</span>;

  const { space: into = "", results = [], failures = [] } = dryRun.value ?? {};
  const chats = results.flatMap((result) => result.chats);
  const all = chats.reduce((sum, { messages }) => sum + messages, 0);
  const held = results.reduce((sum, { duplicates }) => sum + duplicates, 0);
  const isReady = all > 0 && !dryRun.isBusy && !storing.isBusy;
  const store = (): void => {
    if (!isReady) return;
    setAside(false);
    storing.run(async () => setStored(await send(session.book.space(into), files, reading).finally(done)));
  };
  const label =
    held > 0 && held === all ? "Import it again" : `Import ${count(all - held, held ? "new message" : "message")}`;
  const form = files.length > 0 && (
    <>
      {dryRun.isBusy && !dryRun.value && <progress aria-label="Reading" />}
      <Failure error={dryRun.error} retry={dryRun.reload} />
      <List of={failures}>{(each) => <Failure key={each} error={reworded(each)} retry={dryRun.reload} />}</List>
      {all > 0 && <Destination space={into} isNew={results.every(({ head }) => head === 0)} held={held} />}
      {results.length > 1 && (
        <p class="notice warn">
          These files would be remembered as one chat. To keep them apart, import one at a time.
        </p>
      )}
      <List of={chats} first={2}>
        {(chat) => <Chat {...chat} />}
      </List>
      <Options reading={reading} suggested={into} isStuck={failures.length > 0 || held > 0} set={setReading} />
      <footer>
        {all > 0 && failures.length > 0 && <small>Without the {count(failures.length, "file")} that failed</small>}
        <Button label="Cancel" disabled={storing.isBusy} onClick={close} />
        <Button
          class="primary"
          label={storing.isBusy ? "Importing…" : label}
          aria-disabled={!isReady}
          onClick={store}
        />
      </footer>
    </>
  );
  return (
    <Dialog title="Import a chat" close={storing.isBusy ? () => setAside(true) : close}>
      {stored ? (
        <Outcome {...stored} back={() => setStored(undefined)} close={close} />
      ) : (
        <Needs needed="writer" to="import">
          <div class="actions">
            <FileButton label={files.length > 0 ? "Choose other files" : "Choose files"} multiple take={choose} />
            <span class="muted">Chat exports, or zips of them. Nothing is stored until you say.</span>
          </div>
          {form}
        </Needs>
      )}
    </Dialog>
  );
}

function Destination({ space, isNew, held }: { space: string; isNew: boolean; held: number }): VNode {
  return (
    <p class={`notice destination ${isNew || held > 0 ? "info" : "warn"}`}>
      <bdi class="who">{space}</bdi> {isNew && "is a new space."}
      {!isNew && held > 0 && `already holds ${figure(held)} of these messages. They will not be stored twice.`}
      {!isNew && held === 0 && "holds another chat, and the two would be mixed. Name a new space to keep them apart."}
    </p>
  );
}

function Chat({ first, last, ...chat }: ChatPreview): VNode {
  const skipped = Object.entries(chat.skipped).map(([reason, number]) => `${reason} (${figure(number)})`);
  const opening = chat.sample.slice(0, 3).map((said) => `${said.speakerName ?? said.speaker}: ${clip(said.text, 120)}`);
  const facts = {
    Messages: `${figure(chat.messages)}, of which ${figure(chat.private)} private`,
    "Seen by": chat.access,
    Said: first && last && `${moment(first)} to ${moment(last)}, your time (${ZONE})`,
    Speakers: clip(chat.speakers.join(", "), 200),
    Channels: clip(chat.channels.join(", "), 200),
    Skipped: skipped.join(", "),
    Assumed: reworded(chat.notes.join(" ")),
    "It begins": <List of={opening}>{(line) => <Bullet>{line}</Bullet>}</List>,
  };
  return (
    <section class="inset stack">
      <h3>
        <Text>{chat.name}</Text> <Badge tone="info">{chat.format}</Badge>
      </h3>
      <Facts of={facts} />
    </section>
  );
}

function Outcome({ space, results, failures, back, close }: Sent & { back(): void; close(): void }): VNode {
  const link = useRef<HTMLAnchorElement>(null);
  useEffect(() => link.current?.focus(), []);
  return (
    <>
      {results.map(({ file, imported, duplicates, skipped, notices }) => (
        <div key={file} class="notice good text" role="status">
          {file}: imported {count(imported, "message")} into {space}, with {count(duplicates, "duplicate")} and{" "}
          {figure(skipped)} skipped.
          <List of={notices}>{(notice) => <Bullet key={notice}>{reworded(notice)}</Bullet>}</List>
        </div>
      ))}
      <List of={failures}>{(each) => <Failure key={each} error={reworded(each)} />}</List>
      <footer>
        <Button label="Back to the options" onClick={back} />
        <a class="button primary" href={hrefToSpace(space, "conversation")} onClick={close} ref={link}>
          Open the conversation
        </a>
      </footer>
    </>
  );
}

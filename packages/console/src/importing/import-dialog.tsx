import type { ChatPreview } from "@minutebook/core";
import type { VNode } from "preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { hrefToSpace } from "../state/address.js";
import { useAction, useLoad } from "../state/load.js";
import { may, type Session } from "../state/scene.js";
import { Button, FileButton } from "../ui/controls.js";
import { Dialog } from "../ui/dialog.js";
import { Badge, Facts, Some } from "../ui/parts.js";
import { Failure, NeedsRole, Waiting } from "../ui/states.js";
import { clip, count, figure, moment } from "../ui/words.js";
import { Options, reworded } from "./options.js";
import { previewAtHome, type Reading, type Sent, send, totalOf } from "./send.js";

const ZONE = Intl.DateTimeFormat().resolvedOptions().timeZone;

interface Props {
  session: Session;
  space: string | undefined;
  files: readonly File[];
  choose(files: File[]): void;
  done(): void;
  close(): void;
}

export function ImportDialog({ session, space, files, choose, done, close }: Props): VNode {
  const [reading, setReading] = useState<Reading>({ timezone: ZONE });
  const [chosen, setChosen] = useState<string>();
  const [stored, setStored] = useState<Sent>();
  const [isAside, setAside] = useState(false);
  const storing = useAction();
  const mayImport = may(session.grant, "writer");
  useEffect(() => setStored(undefined), [files]);
  const preview = useLoad(async () => {
    if (files.length === 0 || !mayImport || stored) return null;
    if (chosen === undefined) return previewAtHome(session, space, files, reading);
    return send(session.book.space(chosen), files, { ...reading, dryRun: true });
  }, [files, reading, chosen, stored]);
  const sent = preview.value;

  // Closing does not stop an import, so the dialog steps aside and comes back with the outcome.
  if (isAside && storing.isBusy) return <span class="toast">Importing…</span>;
  const frame = (body: VNode): VNode => (
    <Dialog title="Import a chat" close={storing.isBusy ? () => setAside(true) : close}>
      {body}
    </Dialog>
  );
  if (!mayImport) return frame(<NeedsRole needed="writer" to="import" />);
  if (stored) return frame(<Outcome of={stored} back={() => setStored(undefined)} close={close} />);

  const all = sent ? totalOf(sent, ({ chats }) => chats.reduce((sum, chat) => sum + chat.messages, 0)) : 0;
  const held = sent ? totalOf(sent, ({ duplicates }) => duplicates) : 0;
  const failed = sent?.files.filter(({ error }) => error !== undefined) ?? [];
  const isReady = sent && all > 0 && !preview.isBusy && !storing.isBusy;
  const store = (): void => {
    if (!isReady) return;
    setAside(false);
    storing.run(async () => setStored(await send(session.book.space(sent.space), files, reading).finally(done)));
  };
  const label =
    held === all && all > 0 ? "Import it again" : `Import ${count(all - held, held > 0 ? "new message" : "message")}`;
  return frame(
    <div class="stack">
      <div class="actions">
        <FileButton label={files.length > 0 ? "Choose other files" : "Choose files"} multiple take={choose} />
        <span class="muted">Chat exports, or zips of them. Nothing is stored until you say.</span>
      </div>
      {files.length > 0 && (
        <>
          {preview.isBusy && !sent && <Waiting>Reading…</Waiting>}
          <Failure error={preview.error} retry={preview.reload} />
          {failed.map((each) => (
            <FileFailure key={each.file} {...each} retry={preview.reload} />
          ))}
          {sent && all > 0 && <Destination of={sent} held={held} />}
          <Some of={sent?.files.flatMap(({ result }) => result?.chats ?? []) ?? []} step={2}>
            {(chat) => <Preview key={chat} chat={chat} />}
          </Some>
          <Options
            reading={reading}
            space={chosen ?? sent?.space}
            isStuck={failed.length > 0 || held > 0}
            read={setReading}
            choose={setChosen}
          />
          <footer>
            {all > 0 && failed.length > 0 && (
              <span class="muted">Without the {count(failed.length, "file")} that failed</span>
            )}
            <Button disabled={storing.isBusy} onClick={close}>
              Cancel
            </Button>
            <Button class="primary" aria-disabled={!isReady} onClick={store}>
              {storing.isBusy ? "Importing…" : label}
            </Button>
          </footer>
        </>
      )}
    </div>,
  );
}

function FileFailure({ file, error = "", retry }: Sent["files"][number] & { retry?(): void }): VNode {
  return <Failure error={reworded(error.includes(file.name) ? error : `${file.name}: ${error}`)} retry={retry} />;
}

function Destination({ of, held }: { of: Sent; held: number }): VNode {
  const [tone, text] =
    totalOf(of, ({ head }) => head) === 0
      ? ["info", "is a new space."]
      : held > 0
        ? ["info", `already holds ${figure(held)} of these messages. They will not be stored twice.`]
        : ["warn", "holds another chat, and the two would be mixed. Name a new space to keep them apart."];
  return (
    <p class={`notice block destination ${tone}`}>
      <bdi class="who">{of.space}</bdi> {text}
    </p>
  );
}

function Outcome({ of: { space, files }, back, close }: { of: Sent; back(): void; close(): void }): VNode {
  const link = useRef<HTMLAnchorElement>(null);
  useEffect(() => link.current?.focus(), []);
  return (
    <>
      {files.map(({ file, result, error }) =>
        result ? (
          <div key={file} class="notice good block text" role="status">
            {file.name}: imported {count(result.imported, "message")} into {space}, with{" "}
            {count(result.duplicates, "duplicate")} and {figure(result.skipped)} skipped.
            {result.notices.map((notice) => (
              <div key={notice} class="bullet">
                {reworded(notice)}
              </div>
            ))}
          </div>
        ) : (
          <FileFailure key={file} file={file} error={error} />
        ),
      )}
      <footer>
        <Button onClick={back}>Back to the options</Button>
        <a class="button primary" href={hrefToSpace(space, "conversation")} onClick={close} ref={link}>
          Open the conversation
        </a>
      </footer>
    </>
  );
}

function Preview({ chat }: { chat: ChatPreview }): VNode {
  const { first, last } = chat;
  const skipped = Object.entries(chat.skipped).map(([reason, number]) => `${reason} (${figure(number)})`);
  return (
    <section class="inset stack">
      <h3>
        <bdi>{chat.name}</bdi> <Badge tone="info">{chat.format}</Badge>
      </h3>
      <Facts
        of={{
          Messages: `${figure(chat.messages)}, of which ${figure(chat.private)} private`,
          "Seen by": chat.access,
          Said: first && last ? `${moment(first)} to ${moment(last)}, your time (${ZONE})` : undefined,
          Speakers: clip(chat.speakers.join(", "), 200),
          Channels: clip(chat.channels.join(", "), 200),
          Skipped: skipped.join(", "),
          Assumed: reworded(chat.notes.join(" ")),
          "It begins": chat.sample.slice(0, 3).map((said) => (
            <div key={said} class="text">
              <bdi class="who">{said.speakerName ?? said.speaker}</bdi> <bdi>{clip(said.text, 120)}</bdi>
            </div>
          )),
        }}
      />
    </section>
  );
}

import type { RemoteSpace } from "@minutebook/client";
import type { ChatPreview, FileImportOptions, FileImportResult } from "@minutebook/core";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { hrefToSpace } from "../state/address.js";
import { useAction, useLoad } from "../state/load.js";
import { may, type Session } from "../state/scene.js";
import { Dialog } from "../ui/dialog.js";
import { Badge, Facts, Some } from "../ui/parts.js";
import { Failure, NeedsRole, Waiting } from "../ui/states.js";
import { clip, count, figure, moment } from "../ui/words.js";

type Reading = Omit<FileImportOptions, "name" | "dryRun">;

/** The readers' messages name the command's flags. Here those are fields. */
const FIELDS = {
  timezone: { flag: "--timezone", label: "Time zone", example: "UTC" },
  dateOrder: { flag: "--date-order", label: "Date order", example: "dmy, mdy or ymd" },
  channel: { flag: "--channel", label: "Channel", example: "none" },
  format: { flag: "--format", label: "Format", example: "detected" },
  encoding: { flag: "--encoding", label: "Encoding", example: "detected" },
  columns: { flag: "--columns", label: "Columns", example: "speaker=Who,text=What" },
  user: { flag: "--user", label: "The assistant's user", example: "a made-up name" },
} satisfies Partial<Record<keyof Reading, unknown>>;

const AUDIENCE = { flag: "--audience", label: "Only these may see it" };
const SWITCHES = {
  public: { flag: "--public", label: "Everyone may see it" },
  replace: { flag: "--replace", label: "Replace earlier copies" },
  force: { flag: "--force", label: "Even if verdicts rest on them" },
  separate: { flag: "--separate", label: "It is another chat" },
} satisfies Partial<Record<keyof Reading, unknown>>;

function reworded(text: string): string {
  const fields = [...Object.values({ ...FIELDS, ...SWITCHES }), AUDIENCE, { flag: "--space", label: "Into the space" }];
  return fields.reduce((last, { flag, label }) => last.replaceAll(flag, `“${label}”`), text);
}

function namesIn(text: string): string[] | undefined {
  const names = text.split(",").flatMap((name) => name.trim() || []);
  return names.length > 0 ? names : undefined;
}

async function send(
  space: RemoteSpace,
  files: readonly File[],
  options: Omit<FileImportOptions, "name">,
): Promise<FileImportResult[]> {
  const results: FileImportResult[] = [];
  const audience = options.public ? undefined : options.audience;
  for (const file of files) {
    // A dropped folder looks like a file until it is read.
    await file
      .slice(0, 1)
      .arrayBuffer()
      .catch(() => Promise.reject(new Error(`${file.name} cannot be read. If it is a folder, zip it first.`)));
    results.push(await space.importFile(file, { ...options, audience, name: file.name }));
  }
  return results;
}

interface Props {
  session: Session;
  space: string | undefined;
  files: readonly File[];
  choose(files: File[]): void;
  done(): void;
  close(): void;
}

export function ImportDialog(props: Props): VNode {
  const { session, files, choose, close } = props;
  return (
    <Dialog title="Import a chat" close={close}>
      {may(session.grant, "writer") ? (
        <>
          <label class="field">
            {files.length > 0 ? "Choose other files" : "Chat exports, or zip archives of them"}
            <input type="file" multiple onChange={(event) => choose([...(event.currentTarget.files ?? [])])} />
          </label>
          {files.length > 0 && (
            <ImportForm key={files.map((file) => [file.name, file.lastModified]).join()} {...props} />
          )}
        </>
      ) : (
        <NeedsRole needed="writer" to="import" />
      )}
    </Dialog>
  );
}

function ImportForm({ session: { book, grant }, space, files, done, close }: Props): VNode {
  const [reading, setReading] = useState<Reading>({});
  const [name, setName] = useState(space ?? grant.spaces[0] ?? `${grant.prefixes[0] ?? ""}default`);
  const preview = useLoad(() => send(book.space(name), files, { ...reading, dryRun: true }), [reading]);
  const storing = useAction<FileImportResult[]>();
  const [seen, setSeen] = useState<FileImportResult[]>();
  const chats = preview.value?.flatMap((result) => result.chats) ?? [];
  const messages = chats.reduce((sum, chat) => sum + chat.messages, 0);
  const error = preview.error ?? storing.error;

  if (storing.value && storing.value !== seen) {
    const notices = storing.value.flatMap((each) => each.notices);
    const total = (field: "imported" | "duplicates" | "skipped"): number =>
      storing.value?.reduce((sum, each) => sum + each[field], 0) ?? 0;
    return (
      <>
        <p class="notice good" role="status">
          Imported {count(total("imported"), "message")} into {name}: {count(total("duplicates"), "duplicate")},{" "}
          {figure(total("skipped"))} skipped.
        </p>
        {notices.map((notice) => (
          <p key={notice} class="notice">
            {reworded(notice)}
          </p>
        ))}
        <footer>
          {notices.length > 0 && (
            <button type="button" onClick={() => setSeen(storing.value)}>
              Import it another way
            </button>
          )}
          <a
            class="button primary"
            href={hrefToSpace(name, "conversation")}
            onClick={close}
            ref={(link) => link?.focus()}
          >
            Open the conversation
          </a>
        </footer>
      </>
    );
  }
  const toggle = (field: keyof typeof SWITCHES): VNode => (
    <label class="check">
      <input
        type="checkbox"
        checked={reading[field]}
        onChange={(event) => setReading({ ...reading, [field]: event.currentTarget.checked || undefined })}
      />{" "}
      {SWITCHES[field].label}
    </label>
  );
  const store = (): void => storing.run(() => send(book.space(name), files, reading).finally(done));
  return (
    <div class="stack">
      {preview.isBusy && !preview.value && <Waiting>Reading. Nothing is stored yet…</Waiting>}
      <Some of={chats} step={2}>
        {(chat) => <Preview key={chat.name} chat={chat} />}
      </Some>
      {error instanceof Error && (
        <Failure error={reworded(error.message)} retry={preview.error ? preview.reload : undefined} />
      )}
      <label class="field">
        Into the space
        <input defaultValue={name} onInput={(event) => setName(event.currentTarget.value)} />
      </label>
      <label class="field">
        {AUDIENCE.label}
        <input
          placeholder="as the file implies; or names, such as Ana, Bo"
          disabled={reading.public}
          defaultValue={[reading.audience ?? []].flat().join(", ")}
          onChange={(event) => setReading({ ...reading, audience: namesIn(event.currentTarget.value) })}
        />
      </label>
      {toggle("public")}
      <details open={preview.error !== undefined || Object.keys(reading).length > 0}>
        <summary>How to read it</summary>
        <div class="fields">
          {Object.entries(FIELDS).map(([field, { label, example }]) => (
            <label key={field} class="field">
              {label}
              <input
                placeholder={example}
                defaultValue={reading[field as keyof typeof FIELDS]}
                onChange={(event) => setReading({ ...reading, [field]: event.currentTarget.value.trim() || undefined })}
              />
            </label>
          ))}
        </div>
        {toggle("replace")}
        {reading.replace && toggle("force")}
        {toggle("separate")}
      </details>
      <footer>
        <button type="button" disabled={storing.isBusy} onClick={close}>
          Cancel
        </button>
        <button
          type="button"
          class="primary"
          onClick={store}
          disabled={messages === 0 || preview.isBusy || storing.isBusy}
        >
          {storing.isBusy ? "Importing…" : `Import ${count(messages, "message")}`}
        </button>
      </footer>
    </div>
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
          Said: first && last ? `${moment(first)} to ${moment(last)}` : undefined,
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

import type { DraftOf, ImportResult } from "@minutebook/core";
import { type Chat, located, type Where } from "@minutebook/formats";
import type { Lens } from "@minutebook/views";
import { ContentKeys } from "../append/content-keys.js";
import { commitInBatches } from "../append/import.js";
import type { Proposal } from "../append/plan.js";
import type { SpaceHandle } from "../handle.js";
import { generationsOf, type Held, type Line } from "./copies.js";
import { differencesOf, editedAt, editOf } from "./edits.js";

type Message = DraftOf<"message">;

/** More than one commit holds: an error is always about a recent message. */
const PLACES_KEPT = 16_384;

/** A chat beside the space as it stood. Both lists are empty if the space was. */
export interface Comparison {
  lens: Lens;
  lines: readonly Line[];
  held: readonly Held[];
  /** The indexes of the messages to store although they are held. */
  again: ReadonlySet<number>;
}

/** How the copies that stay differ from the file. */
export interface Differences {
  /** Public, though the file would now be private. */
  public: number;
  audience: number;
  reading: number;
  fields: Set<string>;
}

/** Stores what is new in one chat. `before` counts what the same import has stored so far. */
export async function storeChat(
  handle: SpaceHandle,
  chat: Chat,
  comparison: Comparison,
  { before, onProgress }: { before: number; onProgress(progress: ImportResult): void },
): Promise<{ result: ImportResult; differences: Differences }> {
  const differences: Differences = { public: 0, audience: 0, reading: 0, fields: new Set() };
  const places: Where[] = [];
  let stored = before;
  let count = 0;
  const proposals = newsOf(chat, comparison, differences, (where) => {
    places[count++ % PLACES_KEPT] = where;
  });
  try {
    const result = await commitInBatches(handle, proposals, (progress) => {
      stored = before + progress.imported;
      onProgress(progress);
    });
    return { result, differences };
  } catch (error) {
    const afterword = ` ${stored.toLocaleString("en")} earlier ${stored === 1 ? "message was" : "messages were"} stored; importing again is safe.`;
    throw located(error, (index) => places[index % PLACES_KEPT], stored > 0 ? afterword : "");
  }
}

async function* newsOf(
  chat: Chat,
  { lens, lines, held, again }: Comparison,
  differences: Differences,
  onProposed: (where: Where) => void,
): AsyncGenerator<Proposal> {
  const stored = (id: string): Message | undefined => {
    const entry = lens.find(id);
    return entry && lens.eventOf("message", entry);
  };
  const idsNow = new Map(
    held.map(({ copies, freeId }, at) => [lines[at]?.id, (again.has(at) ? undefined : copies.at(-1)?.id) ?? freeId]),
  );
  const idNow = (id: string | undefined): string | undefined =>
    id && (idsNow.get(id) ?? generationsOf(lens, id).at(-1)?.id ?? id);
  const [keys, seen] = [new ContentKeys(), new Set<string>()];
  let at = -1;
  for await (const item of chat.items()) {
    if ("skipped" in item) continue;
    const { where, message, content } = item;
    const line = lines[++at];
    const contentKey = line ? line.contentKey : keys.next(content);
    const { copies = [], isErased = false, freeId = message.id } = held[at] ?? {};
    if (isErased || (message.id !== undefined && seen.has(message.id))) continue;
    if (chat.snapshot && message.id !== undefined) seen.add(message.id);
    const { replyTo, supersedes } = message;
    const draft =
      replyTo || supersedes ? { ...message, replyTo: idNow(replyTo), supersedes: idNow(supersedes) } : message;
    // An edit takes its audience from what it edits, whoever has joined since.
    if (chat.snapshot && draft.supersedes !== undefined) draft.audience = undefined;

    const entry = copies.at(-1);
    const copy = entry && lens.eventOf("message", entry);
    if (copy && !again.has(at)) {
      tally(differences, differencesOf(message, copy), copy);
      const edit = chat.snapshot ? editOf(draft, copy, stored) : undefined;
      if (edit?.id === undefined) continue;
      onProposed(where);
      yield { draft: { ...edit, id: edit.id } };
      continue;
    }
    // An edit that the file does not know of goes with the copy, so its words are carried over.
    const current = entry && lens.eventOf("message", lens.entry(lens.currentVersion(entry) ?? entry.seq));
    if (copy && current && current.id !== copy.id && !idsNow.has(current.id.replace(/~\d+$/, ""))) {
      if (!current.id.startsWith(`${copy.id}#`) || editedAt(current) > editedAt(message)) draft.text = current.text;
    }
    const takesKey = contentKey && message.id === undefined && (freeId === undefined || freeId === line?.id);
    onProposed(where);
    yield takesKey ? { draft, contentKey } : { draft: { ...draft, id: freeId as string } };
  }
}

function tally(differences: Differences, fields: string[], copy: Message): void {
  if (fields.includes("audience")) differences[copy.audience ? "audience" : "public"]++;
  const others = fields.filter((field) => field !== "audience");
  if (others.length > 0) differences.reading++;
  for (const field of others) differences.fields.add(field);
}

import type { DraftOf } from "@minutebook/core";
import { type Chat, located, type Where } from "@minutebook/formats";
import type { Lens } from "@minutebook/views";
import { ContentKeys } from "../append/content-keys.js";
import { commitInBatches } from "../append/import.js";
import type { Proposal } from "../append/plan.js";
import type { SpaceHandle } from "../handle.js";
import { generationsOf, type Line } from "./copies.js";
import { differencesOf, editedAt, editOf } from "./edits.js";

type Message = DraftOf<"message">;

/** More than one commit holds: an error is always about a recent message. */
const PLACES_KEPT = 16_384;

/** How the copies that stay differ from the file. */
export class Differences {
  /** Public, though the file would now be private. */
  public = 0;
  audience = 0;
  reading = 0;
  readonly fields = new Set<string>();

  note(message: Message, copy: Message): void {
    const fields = differencesOf(message, copy);
    if (fields.includes("audience")) this[copy.audience ? "audience" : "public"]++;
    const others = fields.filter((field) => field !== "audience");
    if (others.length > 0) this.reading++;
    for (const field of others) this.fields.add(field);
  }
}

/** A chat beside the space as it stood. There are no lines if the space was empty. */
export interface Comparison {
  chat: Chat;
  lens: Lens;
  lines: readonly Line[];
  differences: Differences;
}

/** Stores what is new in one chat, and gives how many that is. `before` counts what the same import has stored so far. */
export async function storeChat(
  handle: SpaceHandle,
  comparison: Comparison,
  before: number,
  onStored: (messages: number) => void,
): Promise<number> {
  const places: Where[] = [];
  let [stored, count] = [before, 0];
  const proposals = newsOf(comparison, (where) => {
    places[count++ % PLACES_KEPT] = where;
  });
  try {
    await commitInBatches(handle, proposals, ({ imported, duplicates }) => {
      stored = before + imported;
      onStored(imported + duplicates);
    });
    return stored - before;
  } catch (error) {
    const afterword = ` ${stored.toLocaleString("en")} earlier ${stored === 1 ? "message was" : "messages were"} stored; importing again is safe.`;
    throw located(error, (index) => places[index % PLACES_KEPT], stored > 0 ? afterword : "");
  }
}

async function* newsOf(comparison: Comparison, onProposed: (where: Where) => void): AsyncGenerator<Proposal> {
  const { chat, lens, lines, differences } = comparison;
  const stored = (id: string): Message | undefined => {
    const entry = lens.find(id);
    return entry && lens.eventOf("message", entry);
  };
  const idsNow = new Map(
    lines.map((it) => [it.id, (it.isRenewed ? undefined : it.copies.at(-1)?.id) ?? it.freeId ?? it.id]),
  );
  const idNow = (id: string | undefined): string | undefined =>
    id && (idsNow.get(id) ?? generationsOf(lens, id).at(-1)?.id ?? id);
  const [keys, seen] = [new ContentKeys(), new Set<string>()];
  let at = 0;
  for await (const { where, message, content } of chat.items()) {
    const line: Partial<Line> = lines[at++] ?? { contentKey: keys.next(content) };
    const { contentKey = "", copies = [], isErased, isRenewed, freeId: id = message.id } = line;
    if (isErased || (message.id !== undefined && seen.has(message.id))) continue;
    if (chat.snapshot && message.id !== undefined) seen.add(message.id);
    const { replyTo, supersedes } = message;
    const draft =
      replyTo || supersedes ? { ...message, replyTo: idNow(replyTo), supersedes: idNow(supersedes) } : message;
    // An edit takes its audience from what it edits, whoever has joined since.
    if (chat.snapshot && draft.supersedes !== undefined) draft.audience = undefined;

    const entry = copies.at(-1);
    const copy = entry && lens.eventOf("message", entry);
    if (copy && !isRenewed) {
      differences.note(message, copy);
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
    onProposed(where);
    yield id === undefined ? { draft, contentKey } : { draft: { ...draft, id } };
  }
}

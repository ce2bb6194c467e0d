/*
 *   check every file ─► preflight ─► for each chat: find its copies ─► store what is new ─► erase what that replaces
 */
import { type FileImportOptions, type FileImportResult, MinutebookError, oneLine } from "@minutebook/core";
import { type Chat, chatOptionsOf, type InputFile, openChats, previewOf, Spool } from "@minutebook/formats";
import { Lens } from "@minutebook/views";
import { findCopies, indexOf, type Line, linesOf } from "./copies.js";
import { preflight } from "./preflight.js";
import { eraseOutdated, type ImportHandle, planReplacement, refuseLosses } from "./replace.js";
import { Differences, storeChat } from "./store.js";

export interface ChatImportOptions extends Pick<FileImportOptions, "dryRun" | "replace" | "force" | "separate"> {
  /** Called after each commit, with how many messages of a chat are stored. */
  onStored?(messages: number, of: Chat): void;
}

export type ChatImportResult = Omit<FileImportResult, "chats">;

export async function importFile(
  handle: ImportHandle,
  path: InputFile,
  options: FileImportOptions,
): Promise<FileImportResult> {
  if (typeof path !== "string" && !(path instanceof Spool))
    throw new MinutebookError("invalid", "The file must be given by its path.");
  const { chats, close } = await openChats(path, chatOptionsOf(options));
  try {
    const previews: FileImportResult["chats"] = [];
    for (const chat of chats) previews.push(await previewOf(chat));
    return { ...(await importChats(handle, chats, options)), chats: previews };
  } finally {
    close();
  }
}

/** Each chat is stored by itself, so that its messages get the same ids whatever it is imported with. */
export async function importChats(
  handle: ImportHandle,
  chats: readonly Chat[],
  { dryRun, replace, force, separate, onStored }: ChatImportOptions,
): Promise<ChatImportResult> {
  const { role = "admin", participant } = handle;
  if (replace && (role !== "admin" || participant !== undefined)) {
    const message = "Replacing erases, which needs a key with the role admin.";
    throw new MinutebookError("forbidden", message, { field: "replace" });
  }
  const readNow = async (): Promise<{ lens: Lens; secret?: string }> => {
    const rows = await handle.fresh();
    return { lens: new Lens(rows, { viewer: participant }), secret: rows.row.secret };
  };
  const first = await readNow();
  await preflight(chats, first.lens, replace);
  const known: Line[][] = [];
  if (first.secret) for (const chat of chats) known.push(await linesOf(chat, first.secret));
  const index = await indexOf((await readNow()).lens, separate ? [] : known.flat());

  const total: ChatImportResult = { imported: 0, duplicates: 0, skipped: 0, head: first.lens.position, notices: [] };
  for (const [at, chat] of chats.entries()) {
    const { lens, secret } = await readNow();
    const lines = known[at] ?? (secret ? await linesOf(chat, secret) : []);
    findCopies(lens, lines, chat, index);
    if (dryRun) {
      total.duplicates += lines.filter(({ copies, isErased }) => copies.length > 0 || isErased).length;
      continue;
    }
    const replacement = replace ? await planReplacement(lens, chat, lines) : { outdated: [], unwanted: [] };
    const replaced = replacement.outdated.length;
    if (replaced > 0 && !force) refuseLosses(lens, chat, replacement);
    const comparison = { chat, lens, lines, differences: new Differences() };
    const imported = await storeChat(handle, comparison, total.imported, (count) => onStored?.(count, chat));
    if (replaced > 0) await eraseOutdated(handle, replacement);
    total.imported += imported;
    total.duplicates += chat.messages - imported;
    total.skipped += Object.values(chat.skipped).reduce((sum, each) => sum + each, 0);
    total.head = (await readNow()).lens.position;
    const erased = lines.filter(({ isErased }) => isErased).length;
    if (erased > 0) total.erased = (total.erased ?? 0) + erased;
    const notices = noticesOf(replace ? new Differences() : comparison.differences, erased, replaced);
    total.notices.push(...notices.map((notice) => `${oneLine(chat.name)}: ${notice}`));
  }
  return total;
}

function noticesOf(
  { public: open, audience, reading, fields }: Differences,
  erased: number,
  replaced: number,
): string[] {
  const remedy = "--replace stores this reading in their place; --separate says that it is another chat";
  const notices: [number, string][] = [
    [open, "The space already holds # as public, and everyone may see them. --replace makes them private."],
    [audience, "The space already holds # with another audience. --replace changes it."],
    [reading, `The space already holds #, read another way (${[...fields].join(", ")}). ${remedy}.`],
    [erased, "What had been erased was not stored again: #."],
    [replaced, "The old copies of # were erased."],
  ];
  return notices.flatMap(([count, text]) =>
    count ? text.replace("#", `${count.toLocaleString("en")} of its messages`) : [],
  );
}

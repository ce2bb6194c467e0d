// A message's audience is fixed, and a retracted one can still be read as of an earlier position. So the only way to
// take words back from those who should not have had them is to erase the copy, and store another.
import { type Entry, MinutebookError, quote, some } from "@minutebook/core";
import type { Chat } from "@minutebook/formats";
import { erasureClosure, type Lens, runOf, verdictsFallingWith } from "@minutebook/views";
import { importMessages } from "../append/import.js";
import { logErasures } from "../audit/erasure-log.js";
import type { SpaceHandle } from "../handle.js";
import type { Line } from "./copies.js";
import { differencesOf } from "./edits.js";

export type ImportHandle = SpaceHandle<"eraser" | "replica" | "committer">;

export interface Replacement {
  outdated: Entry[];
  /** The ids that this reading gives to messages that were erased or retracted under others. */
  unwanted: string[];
}

/** Marks the lines that are to be stored again. */
export async function planReplacement(lens: Lens, chat: Chat, lines: readonly Line[]): Promise<Replacement> {
  // Erasing a message takes all its edits, so they are replaced together.
  const chains = new Set<number>();
  const chainOf = ({ seq, chain = seq }: Entry): number => chain;
  let [at, isMoving] = [0, false];
  for await (const { message } of chat.items()) {
    const { copies = [] } = lines[at++] ?? {};
    const right = copies.findLast((entry) => {
      const copy = lens.eventOf("message", entry);
      return copy && differencesOf(message, copy).length === 0;
    });
    isMoving ||= message.time === undefined && copies.length > 0 && !right;
    for (const entry of copies) if (entry !== right) chains.add(chainOf(entry));
  }
  // Messages with no time have only their order, so all move if one does.
  const isOutdated = (entry: Entry): boolean => isMoving || chains.has(chainOf(entry));
  const plan: Replacement = { outdated: [], unwanted: [] };
  for (const line of lines) {
    const { id, copies, isErased, freeId } = line;
    plan.outdated.push(...copies.filter(isOutdated));
    if (!isErased && (copies.length === 0 || !copies.every(isOutdated))) continue;
    if (copies.some((entry) => lens.standing(entry) !== "withdrawn")) line.isRenewed = true;
    else if (freeId === undefined) plan.unwanted.push(id);
  }
  return plan;
}

/** A Writer draws its records again. Nobody would make a verdict again, or a record written by hand. */
export function refuseLosses(lens: Lens, chat: Chat, { outdated }: Replacement): void {
  const seqs = outdated.map(({ seq }) => seq);
  const erased = erasureClosure(lens, seqs);
  const own = erased.filter(({ type, seq }) => type === "verdict" || (type === "record" && !runOf(lens, seq)));
  const lost = [...new Set([...own.map(({ id }) => id), ...verdictsFallingWith(lens, erased)])];
  if (lost.length === 0) return;
  const message = `Replacing the messages of ${quote(chat.name)} would take with them what rests on them: ${some(lost.map(quote), 5)}. Pass --force to accept that.`;
  throw new MinutebookError("conflict", message, { field: "replace" });
}

export async function eraseOutdated(handle: ImportHandle, { outdated, unwanted }: Replacement): Promise<void> {
  const { services, space, key } = handle;
  await services.eraser.admit([space]);
  // With those ids used up, a later import does not bring the messages back.
  const blanks = unwanted.map((id) => ({ id, kind: "system" as const, speaker: "system", text: "" }));
  await importMessages(handle, blanks, {});
  const ids = [...unwanted, ...outdated.map(({ id }) => id)];
  await logErasures(services, { space, draft: { type: "erasure", ids, note: "Replaced by an import." }, key });
  await services.eraser.finish();
}

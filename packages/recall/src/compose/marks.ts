/*
 * A random id costs a prompt as much as a short message does, and models miscopy it. So a context cites an event with
 * a long id by its seq, as `^12`. That holds at every position and on every node, and needs no table.
 */
import type { Entry } from "@minutebook/core";
import { entryById, type Lens } from "@minutebook/views";
import { countTokens } from "./tokens.js";

const MARK = /^\^[1-9]\d{0,9}$/;
const SHORT_ID = /^[\w.:/@+~=-]{1,8}$/;
/** A mark takes two or three. */
const SHORT_TOKENS = 3;

export function isMark(text: string): boolean {
  return MARK.test(text);
}

/** What a context calls a message or record. */
export function markFor({ view, position }: Lens, { id, seq }: Pick<Entry, "id" | "seq">): string {
  if (SHORT_ID.test(id) && countTokens(id) <= SHORT_TOKENS) return id;
  const isTaken = (entryById(view, `^${seq}`)?.seq ?? Infinity) <= position;
  return isTaken ? id : `^${seq}`;
}

/** The event with this id, or else the message or record with this mark. Undefined if the viewer may not see it. */
export function findCited(lens: Lens, cited: string): Entry | undefined {
  const found = lens.find(cited);
  if (found || !isMark(cited)) return found;
  const seq = Number(cited.slice(1));
  const entry = seq <= lens.position ? lens.entry(seq) : undefined;
  return (entry?.type === "message" || entry?.type === "record") && lens.sees(entry) ? entry : undefined;
}

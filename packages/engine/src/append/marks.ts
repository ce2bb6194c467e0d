import type { Draft, ViewerOptions } from "@minutebook/core";
import { findCited, isMark } from "@minutebook/recall";
import { Lens } from "@minutebook/views";
import { idsIn } from "../access/refs.js";
import type { SpaceHandle } from "../handle.js";

/** The fields that can name a message or a record. */
const CITING = "supports alternatives statedBy on target between seen supersedes replyTo".split(" ");

export function hasMark(draft: Draft): boolean {
  return CITING.some((field) => field in draft) && [...idsIn(draft, CITING)].some(([, id]) => isMark(id));
}

/** An agent cites what it read by the marks of its context. The log keeps the ids that they stand for. */
export async function withIdsForMarks(handle: SpaceHandle, drafts: Draft[]): Promise<Draft[]> {
  const { participant, audience } = handle;
  const readFor: ViewerOptions = { viewer: participant, audience };
  const lens = new Lens(await handle.fresh(), readFor);
  const resolve = (value: unknown): unknown => {
    if (typeof value === "string") return findCited(lens, value)?.id ?? value;
    if (Array.isArray(value)) return value.map(resolve);
    return value instanceof Object && "id" in value ? { id: resolve(value.id) } : value;
  };
  return drafts.map((draft) => {
    const fields = Object.entries(draft).map(([field, value]) => [
      field,
      CITING.includes(field) ? resolve(value) : value,
    ]);
    return Object.fromEntries(fields) as Draft;
  });
}

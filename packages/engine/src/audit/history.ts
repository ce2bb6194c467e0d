import {
  type Diff,
  type DiffOptions,
  diffOptionsSchema,
  type Life,
  type LifeOptions,
  lifeOptionsSchema,
  type Mark,
  type MarksOptions,
  MinutebookError,
  marksOptionsSchema,
  sightOf,
} from "@minutebook/core";
import { diffOf, Lens, lifeOf, listMarks } from "@minutebook/views";
import type { SpaceHandle } from "../handle.js";
import { entryOf } from "../read.js";

export async function diff(handle: SpaceHandle, input: DiffOptions): Promise<Diff> {
  const { rows, options } = await handle.read(diffOptionsSchema, input);
  const [before, after] = (["from", "to"] as const).map((field) => {
    const asOf = options[field];
    if (typeof asOf !== "number" || asOf <= rows.row.head) return new Lens(rows, { asOf, ...sightOf(options) });
    throw new MinutebookError("invalid", `"${field}" is ${asOf}, but the space ends at seq ${rows.row.head}.`, {
      field,
    });
  }) as [Lens, Lens];
  if (before.position <= after.position) return diffOf(before, after);
  const message = `"from" is seq ${before.position}, which is later than "to", seq ${after.position}. Swap them.`;
  throw new MinutebookError("invalid", message, { field: "from" });
}

export async function marks(handle: SpaceHandle, input: MarksOptions): Promise<Mark[]> {
  const { lens, options } = await handle.read(marksOptionsSchema, input);
  return listMarks(lens, options);
}

export async function life(handle: SpaceHandle, id: string, input: LifeOptions): Promise<Life> {
  const { lens, rows, options } = await handle.read(lifeOptionsSchema, input);
  return lifeOf(lens, entryOf(lens, id), (asOf) => new Lens(rows, { asOf, ...sightOf(options) }));
}

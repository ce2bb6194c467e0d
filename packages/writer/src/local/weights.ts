import { readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { MinutebookError, messageOf, quote, validate } from "@minutebook/core";
import { z } from "zod";

/** The package's own folder of weights, from the source or from the bundle. */
export const SHIPPED_WEIGHTS: string = fileURLToPath(
  new URL(import.meta.url.endsWith(".ts") ? "../../../../models/writer" : "../models/writer", import.meta.url),
);

const chance = z.number().min(0).max(1);

/** How sure the models must be of each step. */
const thresholdsSchema = z.object({
  keep: chance,
  /** A sentence that the selector doubts is still kept from here, if it surely changes a record. */
  consider: chance,
  /** A pair gets a second opinion from here. */
  suspect: chance,
  repeat: chance,
  doubt: chance,
  replace: chance,
});
export type Thresholds = z.infer<typeof thresholdsSchema>;

export interface Weights {
  folder: string;
  thresholds: Thresholds;
}

export function readWeights(path: string = SHIPPED_WEIGHTS): Weights {
  const folder = resolve(path);
  try {
    const manifest: unknown = JSON.parse(readFileSync(join(folder, "writer.json"), "utf8"));
    const schema = z.object({ format: z.literal(2), thresholds: thresholdsSchema });
    return { folder, thresholds: validate(schema, manifest, "writer.json").thresholds };
  } catch (cause) {
    throw new MinutebookError(
      "invalid",
      `${quote(path)} is not a folder of Writer weights (${messageOf(cause)}). A weights.json of release 1 no longer ` +
        'loads: leave it out to use the shipped weights, or train again with "infra/trainer/train.py local".',
      { field: "writerWeights", cause },
    );
  }
}

import { z } from "zod";
import { premiseSchema } from "../events/refs.js";

export const lockfileOptionsSchema = z.strictObject({
  name: z.string().max(256).optional().describe("What errors call the file."),
  omit: z
    .array(z.enum(["dev", "optional", "peer"]))
    .readonly()
    .optional()
    .describe("As with npm's own `--omit`."),
});

export const lockfileResultSchema = z.object({
  root: premiseSchema.describe("The project itself."),
  direct: z.array(premiseSchema).describe("What it asks for."),
  packages: z.int(),
  imported: z.int().describe("New `dependency` events."),
  duplicates: z.int(),
  head: z.int(),
});

export const advisoriesResultSchema = z.object({
  applied: z.int().describe("Advisories that struck or lifted something."),
  unchanged: z.int(),
  stale: z.int().describe("Copies older than one that the space has seen."),
  skipped: z.int().describe("Advisories that name no npm package."),
  invalidations: z.array(z.string()).describe("The ids of the new events."),
  reinstatements: z.array(z.string()),
  head: z.int(),
});

export type LockfileOptions = z.infer<typeof lockfileOptionsSchema>;
export type LockfileResult = z.infer<typeof lockfileResultSchema>;
export type AdvisoriesResult = z.infer<typeof advisoriesResultSchema>;

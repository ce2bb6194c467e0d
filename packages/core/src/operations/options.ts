// What many operations take, or give.

import { z } from "zod";
import { prefixSchema } from "../access.js";
import { flag, listOf, nameSchema, onlyIf, seqSchema, timeSchema } from "../events/fields.js";
import { kindSchema } from "../events/messages.js";
import { metadataFilterSchema } from "./filter.js";

export const EVERYONE = "everyone";

/** The options with which any read says whom it is for. */
export const viewerOptionsSchema = z.strictObject({
  viewer: nameSchema.optional().describe("Only what this speaker may see. Everything if nobody is named."),
  audience: z
    .union([z.literal(EVERYONE), listOf(nameSchema).min(1)], {
      error: `must be "${EVERYONE}" or a list of speakers, such as ["Ana","Bo"]`,
    })
    .optional()
    .describe('Who will get the result: speakers, or "everyone". Only what all of them may see.'),
});

/** For one read that is made on behalf of another. */
export function viewerOptionsOf({ viewer, audience }: ViewerOptions): ViewerOptions {
  return { viewer, audience };
}

/**
 * Those who must all be admitted to whatever a read shows. Each name narrows it further. An empty list stands for
 * everyone, and so for what is public; undefined, for the whole view.
 */
export function viewersOf({ viewer, asker, audience }: ViewerOptions & { asker?: string }): string[] | undefined {
  if (audience === EVERYONE) return [];
  const named = [viewer, asker, ...(audience ?? [])].filter((name) => name !== undefined);
  return named.length > 0 || audience ? [...new Set(named)] : undefined;
}

export const limitSchema = z.int().min(1).optional().describe("The most rows.");

/** What a list in the order of the log takes. */
export const pageFields = {
  after: seqSchema.optional().describe("The seq of the last row of the page before."),
  limit: limitSchema,
};
export const newestFirstSchema = flag("Against log order, so that `limit` keeps the newest.");
export const positionSchema = z.union([seqSchema, timeSchema], { error: "must be a seq or an ISO 8601 time" });

export const readOptionsSchema = z.strictObject({
  asOf: positionSchema.optional().describe("What the log knew at this seq or time of recording. The head if absent."),
  until: timeSchema.optional().describe("Only what was said by this time of conversation. Hides no invalidation."),
  ...viewerOptionsSchema.shape,
  allowStale: flag(
    "Answer even if this node cannot tell that it has caught up. If absent, all reads do but `check` and `why`.",
  ),
  minSeq: seqSchema.optional().describe("Wait until the space has reached this seq."),
  waitMs: z
    .int()
    .min(0)
    .max(60_000)
    .optional()
    .describe("How long to wait for `minSeq` (5,000 if absent), and in `check` and `why` for the Writer (15,000)."),
});

export const messageFilterSchema = z.strictObject({
  channel: nameSchema.optional().describe("Only this channel."),
  speaker: nameSchema.optional().describe("Only this speaker."),
  kind: kindSchema.optional().describe("Only this kind of message."),
  metadata: metadataFilterSchema.optional(),
});

export const spacesOptionsSchema = z.strictObject({
  prefix: prefixSchema.optional().describe("Only names that start so."),
  after: nameSchema.optional().describe("The last name of the page before."),
  limit: limitSchema,
});

/** What a read takes in order to leave a receipt. */
export const readReceiptFields = {
  receipt: flag("Log what was served. A space may be set to do so always."),
  reader: nameSchema.optional().describe("Who reads, for the receipt. The viewer or the asker if absent."),
};

export const readReceiptIdSchema = z.string().optional().describe("The id of its receipt, if one was logged.");

export const staleSchema = onlyIf("The log was out of reach, so later events may be missing from this answer.");

export type ViewerOptions = z.input<typeof viewerOptionsSchema>;
export type ReadOptions = z.input<typeof readOptionsSchema>;
export type MessageFilter = z.input<typeof messageFilterSchema>;
export type SpacesOptions = z.input<typeof spacesOptionsSchema>;

import { z } from "zod";
import { prefixSchema } from "../access.js";
import { flag, nameSchema, seqSchema } from "../events/fields.js";
import type { StoredEvent } from "../events/types.js";
import { type CertificateRow, certificateRowSchema, type SummaryRow, summaryRowSchema } from "./compression.js";
import { viewerOptionsSchema } from "./options.js";
import { type MessageRow, messageRowSchema, type RecordRow, recordRowSchema } from "./rows.js";
import { type Cause, causeSchema, type VerdictRow, verdictRowSchema } from "./tethers.js";

export const viewNameSchema = z.enum(["verbatim", "state", "tether", "certificates"]);

/** The built-in feeds: one for each view, and that of the events themselves. */
export const feedNameSchema = z.enum([...viewNameSchema.options, "events"]);

/** A built-in feed, or the name of a projection. */
export type AnyFeedName = FeedName | (string & {});

/** The row of each view that has a feed. */
export interface ViewRows {
  verbatim: MessageRow;
  state: RecordRow;
  tether: VerdictRow;
  certificates: CertificateRow | SummaryRow;
  events: StoredEvent;
}

const anyRowSchema = z.union([
  messageRowSchema,
  recordRowSchema,
  verdictRowSchema,
  certificateRowSchema,
  summaryRowSchema,
  z.unknown().describe("An event, or a row of a projection."),
]);

export const feedQuerySchema = z.strictObject({
  view: z
    .string()
    .min(1)
    .describe(`One of ${feedNameSchema.options.join(", ")}, or the name of a projection.`),
  after: z
    .union([seqSchema, z.string().min(1)], { error: "must be a cursor or a seq" })
    .optional()
    .describe("A change's cursor, or a seq. Without it the feed opens with a snapshot."),
  ...viewerOptionsSchema.shape,
  owner: nameSchema.optional().describe("In the state view, only the records about this person."),
  subject: z.string().min(1).optional().describe("In the tether view, only the verdicts on this subject."),
  follow: flag("With false, the feed ends at the head instead of waiting for more."),
});

export const bookFeedQuerySchema = feedQuerySchema.extend({
  prefix: prefixSchema.optional().describe("Only spaces whose names start so."),
});

export const changeSchema = z.object({
  cursor: z.string().describe("Pass it as `after` to go on from the next change."),
  space: z.string().optional().describe("Absent only on the `snapshot_end` of a feed of many spaces."),
  view: z.string(),
  seq: z.int().optional().describe("The event that made the change. In a snapshot, the row's own seq."),
  id: z.string().optional().describe("The row's key. Absent on `snapshot_end`."),
  op: z.enum(["upsert", "delete", "erase", "snapshot_end"]),
  row: anyRowSchema.optional().describe("On `upsert`."),
  cause: causeSchema.optional().describe("Why the row was withdrawn or replaced."),
});

export type ChangesOptions<V extends AnyFeedName = ViewName> = Omit<FeedQuery, "view"> & {
  view: V;
  /** Ends the feed. */
  signal?: AbortSignal;
};

export type BookChangesOptions<V extends AnyFeedName = ViewName> = ChangesOptions<V> & { prefix?: string };

interface RowChange<V extends AnyFeedName> {
  /** Pass it as `after` to go on from the next change. */
  cursor: string;
  space: string;
  view: V;
  seq: number;
  id: string;
  cause?: Cause;
}

/** Applied in order to a table keyed by `id`, changes mirror a view. `erase` also asks that no copy be kept. */
export type Change<V extends AnyFeedName = ViewName> =
  | (RowChange<V> & { op: "upsert"; row: V extends FeedName ? ViewRows[V] : unknown })
  | (RowChange<V> & { op: "delete" | "erase"; row?: undefined })
  | (Partial<RowChange<V>> & { op: "snapshot_end"; cursor: string; view: V; id?: undefined; row?: undefined });

export type ViewName = z.infer<typeof viewNameSchema>;
export type FeedName = z.infer<typeof feedNameSchema>;
export type FeedQuery = z.infer<typeof feedQuerySchema>;

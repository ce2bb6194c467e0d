import { z } from "zod";
import { strings } from "./fields.js";
import { type Draft, draftSchema, type EventType } from "./types.js";

const stampSchema = z.object({
  seq: z.int(),
  id: z.string(),
  recordedAt: z.string().describe("When the log learned of it. Never goes back within a space."),
  key: z.string().optional().describe("The API key that appended it."),
  requires: strings.optional().describe("The verdicts that had to stand, on a commit's first event."),
});

/** An accepted event: the fields that it was appended with, and its place in the log. */
export type StoredEvent = Draft & z.infer<typeof stampSchema>;
export type StoredEventOf<T extends EventType> = Extract<StoredEvent, { type: T }>;

/** Describes `StoredEvent` for the generated schemas. */
export function storedEventSchema(more: z.ZodRawShape = {}): z.ZodType {
  return z.union(draftSchema.options.map(({ shape }) => z.object({ ...shape, ...stampSchema.shape, ...more })));
}

import { z } from "zod";
import { erasureEvent, policyEvent, readReceiptEvent } from "./audit.js";
import { certificateEvent, summaryEvent } from "./compression.js";
import type { EventDefinition } from "./define.js";
import { strings } from "./fields.js";
import { aliasEvent, messageEvent } from "./messages.js";
import { linkEvent, recordEvent, repeatEvent } from "./records.js";
import { showRef } from "./refs.js";
import * as verdicts from "./verdicts.js";
import { writerPassEvent, writerRunEvent } from "./writer.js";

/** What a caller may append. */
const APPENDABLE = [
  messageEvent,
  aliasEvent,
  recordEvent,
  linkEvent,
  repeatEvent,
  verdicts.verdictEvent,
  verdicts.confirmationEvent,
  verdicts.dependencyEvent,
  verdicts.versionEvent,
  verdicts.invalidationEvent,
  verdicts.reinstatementEvent,
];

/** Those, and the engine's own. */
const EVENTS = [
  ...APPENDABLE,
  writerRunEvent,
  writerPassEvent,
  certificateEvent,
  summaryEvent,
  erasureEvent,
  readReceiptEvent,
  policyEvent,
];

const nonEmpty = <T>(items: T[]): [T, ...T[]] => items as [T, ...T[]];

export const APPENDABLE_TYPES: readonly string[] = APPENDABLE.map(({ schema }) => schema.shape.type.value);

export const eventInputSchema = z.discriminatedUnion("type", nonEmpty(APPENDABLE.map(({ schema }) => schema)), {
  error: ({ code }) => (code === "invalid_union" ? `must be one of ${APPENDABLE_TYPES.join(", ")}` : undefined),
});
export const draftSchema = z.discriminatedUnion("type", nonEmpty(EVENTS.map(({ schema }) => schema)));
export const headerSchema = z.discriminatedUnion("type", nonEmpty(EVENTS.map(({ headerSchema }) => headerSchema)));

/** Anything that a caller may append. */
export type EventInput = z.input<typeof eventInputSchema>;
/** A valid, normalised event that is not yet in the log: a caller's, or the engine's own. */
export type Draft = z.output<typeof draftSchema>;
export type EventType = Draft["type"];
export type DraftOf<T extends EventType> = Extract<Draft, { type: T }>;
/** The part of an event that is never erased. It holds nothing that people said, and nobody's name. */
export type Header = z.infer<typeof headerSchema>;
export type HeaderOf<T extends EventType> = Extract<Header, { type: T }>;

type AnyDefinition = EventDefinition<z.ZodObject<{ type: z.ZodLiteral<string> }>, Record<never, never>>;

export const DEFINITIONS = Object.fromEntries<unknown>(
  EVENTS.map((event) => [event.schema.shape.type.value, event]),
) as Readonly<Record<EventType, AnyDefinition>>;

export const EVENT_TYPES = Object.keys(DEFINITIONS) as EventType[];

const HEADER_FIELDS = new Map(
  Object.entries(DEFINITIONS).map(([type, { header, schema }]) => [
    type,
    new Set(["type", "id", ...Object.keys(header).filter((field) => field in schema.shape)]),
  ]),
);

/** Whether a field of a draft is stored in the header. */
export function isHeaderField(type: EventType, field: string): boolean {
  return HEADER_FIELDS.get(type)?.has(field) ?? false;
}

/** What an event says, in a line. Of one whose body is gone, give the header. */
export function describeEvent(event: Draft | Header, show = showRef): string | undefined {
  return DEFINITIONS[event.type].summary(event, show);
}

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

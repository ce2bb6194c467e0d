import { canonicalJson } from "../canonical.js";
import { MinutebookError } from "../errors.js";
import { LIMITS } from "../limits.js";
import { EXPIRY_PREFIX } from "../rules/expiry.js";
import { parseIso } from "../time.js";
import { hot, validate } from "../validate.js";
import type { MessageInput } from "./messages.js";
import { type Draft, draftSchema, eventInputSchema } from "./types.js";

const [hotDraft, hotInput] = [hot(draftSchema), hot(eventInputSchema)];

/** Validates and normalises one event of a caller. `what` and `index` say where it is, for the error. */
export function parseEvent(input: unknown, what: string, index?: number): Draft {
  const draft = validate(hotInput(), input, what, index);
  if (draft.id !== undefined && draft.id.length > LIMITS.nameChars && !draft.id.startsWith(EXPIRY_PREFIX)) {
    const message = `${what}: "id" is longer than the limit of ${LIMITS.nameChars} characters.`;
    throw new MinutebookError("too_large", message, { index, field: "id" });
  }
  // The schema copies every other field. The caller may change its own object before the commit is sealed.
  if (draft.metadata) draft.metadata = JSON.parse(JSON.stringify(draft.metadata));
  if (draft.type === "message" && draft.time !== undefined && draft.utcOffsetMinutes === undefined) {
    const { time = "" } = input as MessageInput;
    const offset = time === draft.time ? 0 : parseIso(time)?.offsetMinutes;
    if (offset) draft.utcOffsetMinutes = offset;
  }
  return draft;
}

/** A stored event's fields, if they make sense. */
export function asDraft(fields: unknown): Draft | undefined {
  return hotDraft().safeParse(fields).data;
}

/** Validates one batch of a caller. */
export function parseEvents(inputs: unknown): Draft[] {
  if (!Array.isArray(inputs))
    throw new MinutebookError("invalid", "The events must be an array; wrap one event in [ ].");
  if (inputs.length > LIMITS.commitEvents) {
    const message = `The batch has ${inputs.length} events, over the limit of ${LIMITS.commitEvents}. Split it.`;
    throw new MinutebookError("too_large", message);
  }
  return [...inputs].map((input, index) => parseEvent(input, `Event ${index + 1}`, index));
}

type Addressed = Pick<MessageInput, "audience" | "byAgent"> & { speaker?: string };

/** Everyone who may see a private message or verdict, sorted. People always see their own words. */
export function membersOf({ speaker, audience, byAgent }: Addressed): string[] | undefined {
  return audience && [...new Set(speaker === undefined || byAgent ? audience : [speaker, ...audience])].sort();
}

/** The first field in which two events with one id say different things, if any. */
export function differingField(a: Draft, b: Draft): string | undefined {
  const [left, right] = [contentOf(a), contentOf(b)];
  return Object.keys({ ...left, ...right }).find((key) => canonicalJson(left[key]) !== canonicalJson(right[key]));
}

/** A retry may carry a new trace, and may spell a default or a zone another way. */
function contentOf(draft: Draft): Record<string, unknown> {
  const content = { ...draft, id: undefined, traceId: undefined };
  if (draft.type === "verdict") return { ...content, pending: draft.pending ?? false, audience: membersOf(draft) };
  if (draft.type !== "message") return content;
  return { ...content, kind: draft.kind ?? "speech", audience: membersOf(draft), utcOffsetMinutes: undefined };
}

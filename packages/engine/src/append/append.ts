import {
  type AppendOptions,
  appendOptionsSchema,
  type Draft,
  parseEvents,
  type Receipt,
  randomToken,
  validate,
} from "@minutebook/core";
import type { Place } from "../engine.js";
import type { Proposal } from "./plan.js";

export function withId(draft: Draft): Proposal {
  // A leading dash would make the id read as a flag on a command line.
  return { draft: { ...draft, id: draft.id ?? `e${randomToken()}` } };
}

/** Validates a caller's batch and commits it whole. */
export async function append(
  { engine, space, key, participant, audience }: Place,
  events: unknown,
  options: AppendOptions,
): Promise<Receipt[]> {
  const proposals = parseEvents(events).map(withId);
  const required = validate(appendOptionsSchema, options, "Options").requires ?? [];
  const requires = [...new Set(required.map((each) => (typeof each === "string" ? each : each.id)))];
  // The fold has no clock, so an expiry counts against `requires` only once it is in the log.
  if (requires.length > 0) await engine.expiry.flush(space);
  return engine.committer.commit(space, { proposals, requires, key, participant, audience });
}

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
import { awaitWriter, isWriterBehind } from "../writing/waiting.js";
import { withIdsForMarks } from "./marks.js";
import { callersLens, type Proposal, refusalOf } from "./plan.js";

export function withId(draft: Draft): Proposal {
  // A leading dash would make the id read as a flag on a command line.
  return { draft: { ...draft, id: draft.id ?? `e${randomToken()}` } };
}

/** Validates a caller's batch and commits it whole. */
export async function append(place: Place, events: unknown, options: AppendOptions): Promise<Receipt[]> {
  const { engine, space, key, participant, audience } = place;
  const proposals = (await withIdsForMarks(place, parseEvents(events))).map(withId);
  const { requires: required = [], waitMs } = validate(appendOptionsSchema, options, "Options");
  const requires = [...new Set(required.map((each) => (typeof each === "string" ? each : each.id)))];
  if (requires.length > 0) await catchUpFor(place, requires, waitMs);
  return engine.committer.commit(space, { proposals, requires, key, participant, audience });
}

/** `requires` is judged on the log, so all that may withdraw its verdicts must be there first. */
async function catchUpFor(place: Place, requires: string[], waitMs?: number): Promise<void> {
  const { engine } = place;
  await engine.expiry.flush(place.space);
  const lens = callersLens(engine.replica.views.space(place.space), place);
  const verdicts = requires.flatMap((id) => lens.find(id) ?? []);
  const isRefused = (): boolean => refusalOf(engine.replica.views.space(place.space), place, requires) !== undefined;
  if (!isWriterBehind(place, lens, verdicts) || (!engine.writing && isRefused())) return;
  const failure = await awaitWriter(place, lens, verdicts, waitMs);
  await engine.expiry.flush(place.space);
  if (failure && !isRefused()) throw failure;
}

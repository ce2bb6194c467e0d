import { type AppendOptions, appendOptionsSchema, hot, parseEvents, type Receipt, validate } from "@minutebook/core";
import type { SpaceHandle } from "../handle.js";
import { awaitWriter, isWriterBehind } from "../writing/waiting.js";
import { hasMark, withIdsForMarks } from "./marks.js";
import { callersLens, refusalOf, withId } from "./plan.js";

const hotOptions = hot(appendOptionsSchema);

/** Validates a caller's batch and commits it whole. */
export async function append(
  handle: SpaceHandle<"writing" | "growth" | "replica">,
  events: unknown,
  options: AppendOptions,
  acknowledgeEarly = false,
): Promise<Receipt[]> {
  const { participant, audience } = handle;
  const drafts = parseEvents(events);
  // With nothing to wait for it joins the queue at once, so that closing the book finishes it.
  const proposals = (drafts.some(hasMark) ? await withIdsForMarks(handle, drafts) : drafts).map(withId);
  const { requires: required = [], waitMs } = validate(hotOptions(), options, "Options");
  const requires = [...new Set(required.map((each) => (typeof each === "string" ? each : each.id)))];
  if (requires.length > 0) await catchUpFor(handle, requires, waitMs);
  return handle.commit({ proposals, requires, participant, audience, acknowledgeEarly, isValidated: true });
}

/** `requires` is judged on the log, so all that may withdraw its verdicts must be there first. */
async function catchUpFor(
  handle: SpaceHandle<"writing" | "growth" | "replica">,
  requires: string[],
  waitMs?: number,
): Promise<void> {
  const { services } = handle;
  await handle.flushExpiries();
  const lens = callersLens(handle.current(), handle);
  const verdicts = requires.flatMap((id) => lens.find(id) ?? []);
  const isRefused = (): boolean => refusalOf(handle.current(), handle, requires) !== undefined;
  if (!isWriterBehind(handle, lens, verdicts) || (!services.writing && isRefused())) return;
  const failure = await awaitWriter(handle, lens, verdicts, waitMs);
  await handle.flushExpiries();
  if (failure && !isRefused()) throw failure;
}

/*
 * "Do not deploy" is acknowledged before the Writer has read it. So whatever answers for a verdict on what was said
 * first waits until every message before it has been read, on this node or another, and otherwise fails closed.
 */
import { type Entry, MinutebookError, quote } from "@minutebook/core";
import { canBeOvertaken, eventsByType, failedRanges, firstMessageUnder, Lens, type SpaceView } from "@minutebook/views";
import type { Place } from "../engine.js";
import { hasUnread } from "./job.js";

const WAIT_MS = 15_000;
const WAIT_FOR_CHAT_MS = 60_000;
const LOOK_AGAIN_MS = 100;
/** A window that failed longer ago than this is tried once more before it holds a check up. */
const RETRY_AFTER_MS = 30_000;

/** Whether a message that no Writer has read may bear on one of these items. `space` is caught up. */
export function isWriterBehind({ engine }: Place, space: SpaceView, items: readonly Entry[]): boolean {
  if (!items.some((item) => canBeOvertaken(space.view, item))) return false;
  if (!engine.writing && !hasWriterElsewhere(space)) return false;
  return hasUnread(space, space.row.head) || failuresAfter(space, items).length > 0;
}

/** Resolves when the messages of `space` have been read, or returns the error that says why they have not. */
export async function awaitWriter(
  { engine, space: name }: Place,
  space: SpaceView,
  items: readonly Entry[],
  waitMs = engine.options.writer === "llm" ? WAIT_FOR_CHAT_MS : WAIT_MS,
): Promise<MinutebookError | undefined> {
  const { writing, replica, growth, stopping } = engine;
  const { head } = space.row;
  const deadline = performance.now() + waitMs;
  const isStale = ({ recordedAtMs }: Entry): boolean => Date.now() - recordedAtMs > RETRY_AFTER_MS;
  let isRetrying = writing !== undefined && failuresAfter(space, items).some(isStale);
  writing?.job.urge(name, head);
  // Whatever goes wrong with these shows below, as messages that are still unread.
  writing?.scheduler.settle(name, head).catch(() => undefined);
  if (isRetrying) {
    const done = (): void => {
      isRetrying = false;
    };
    writing?.job.retry(name, stopping).then(done, done);
  }
  let now = space;
  while ((isRetrying || hasUnread(now, head)) && performance.now() < deadline) {
    await growth.next(name, undefined, Math.min(LOOK_AGAIN_MS, deadline - performance.now()));
    stopping.throwIfAborted();
    now = replica.views.space(name);
  }
  const behind = `A message may have overtaken ${quote(items[0]?.id ?? "")}, but`;
  if (hasUnread(now, head)) {
    const remedy = writing
      ? 'Try again, or see "minutebook status"'
      : "Run a Writer for this space, here or on another node";
    return new MinutebookError("unavailable", `${behind} the Writer has not read it within ${waitMs} ms. ${remedy}.`);
  }
  if (failuresAfter(now, items).length === 0) return undefined;
  return new MinutebookError(
    "unavailable",
    `${behind} the Writer failed on it. See "minutebook status", then run "minutebook retry".`,
  );
}

/** A Writer of an earlier release withdraws no verdicts, so there is nothing to wait for. */
function hasWriterElsewhere(space: SpaceView): boolean {
  const run = eventsByType.last(space.view, ["writer_run"], space.row.head);
  return run !== undefined && new Lens(space).entry(run.seq).rules >= 2;
}

/** The runs that failed on windows which end no earlier than a message that the items rest on. */
function failuresAfter(space: SpaceView, items: readonly Entry[]): Entry[] {
  const failed = [...failedRanges(space)].filter(({ pass }) => pass === undefined);
  if (failed.length === 0) return [];
  const lens = new Lens(space);
  const first = items.reduce((least, item) => Math.min(least, firstMessageUnder(lens, item)), Infinity);
  return failed.filter(({ through }) => through >= first).map(({ run }) => lens.entry(run));
}

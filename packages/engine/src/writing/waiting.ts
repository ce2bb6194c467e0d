/*
 * "Do not deploy" is acknowledged before the Writer has read it. So whatever answers for a verdict on what was said
 * first waits until every message before it has been read, on this node or another, and otherwise fails closed.
 * Messages that the caller may not see cannot change the answer, so they neither hold it up nor show through a delay.
 */
import { type Entry, MinutebookError, quote } from "@minutebook/core";
import { failedRanges, firstMessageUnder, type LaneRange, type Lens, type SpaceView } from "@minutebook/views";
import type { SpaceHandle } from "../handle.js";
import { hasUnread } from "./job.js";
import { hasWriterElsewhere } from "./presence.js";

type Handle = SpaceHandle<"writing" | "growth" | "replica">;

const WAIT_MS = 15_000;
const WAIT_FOR_CHAT_MS = 60_000;
const LOOK_AGAIN_MS = 100;
/** A window that failed longer ago than this is tried once more before it holds a check up. */
const RETRY_AFTER_MS = 30_000;

/** Whether a message that no Writer has read may bear on one of these items. `lens` is the caller's, at the head. */
export function isWriterBehind(handle: Handle, lens: Lens, items: readonly Entry[]): boolean {
  if (items.every((item) => firstMessageUnder(lens.view, item) === Infinity)) return false;
  const { services } = handle;
  const space = handle.current();
  const isBehind = hasUnread(space, lens.position, isSeenBy(lens)) || failuresAfter(space, lens, items).length > 0;
  return isBehind && (services.writing !== undefined || hasWriterElsewhere(services, space));
}

/** Resolves when the messages that the lens holds have been read, or returns the error that says why they have not. */
export async function awaitWriter(
  handle: Handle,
  lens: Lens,
  items: readonly Entry[],
  waitMs = handle.services.options.writer === "llm" ? WAIT_FOR_CHAT_MS : WAIT_MS,
): Promise<MinutebookError | undefined> {
  const { services, space: name } = handle;
  const { writing, growth, stopping } = services;
  const deadline = performance.now() + waitMs;
  const failures = (): Entry[] => failuresAfter(handle.current(), lens, items);
  const isUnread = (): boolean => hasUnread(handle.current(), lens.position, isSeenBy(lens));
  let isRetrying = false;
  writing?.job.urge(name, lens.position);
  // Whatever goes wrong with these two shows below, as messages that are still unread.
  writing?.scheduler.settle(name, lens.position).catch(() => undefined);
  if (writing && failures().some(({ recordedAtMs }) => Date.now() - recordedAtMs > RETRY_AFTER_MS)) {
    const done = (): void => {
      isRetrying = false;
    };
    isRetrying = true;
    writing.job.retry(name, stopping).then(done, done);
  }
  while ((isRetrying || isUnread()) && performance.now() < deadline) {
    await growth.next(name, undefined, Math.min(LOOK_AGAIN_MS, deadline - performance.now()));
    stopping.throwIfAborted();
  }
  const failure = (fault: string): MinutebookError =>
    new MinutebookError("unavailable", `A message may have overtaken ${quote(items[0]?.id ?? "")}, but ${fault}.`);
  const remedy = writing ? 'Try again, or see "minutebook status"' : "Run a Writer, here or on another node";
  if (isUnread()) return failure(`the Writer has not read it within ${waitMs} ms. ${remedy}`);
  if (failures().length > 0) return failure('the Writer failed on it. Run "minutebook retry"');
  return undefined;
}

function isSeenBy(lens: Lens): (range: LaneRange) => boolean {
  return ({ through }) => lens.sees(lens.entry(through));
}

/** The runs that failed on windows which end no earlier than a message that the items rest on. */
function failuresAfter(space: SpaceView, lens: Lens, items: readonly Entry[]): Entry[] {
  const failed = [...failedRanges(space)].filter(({ pass }) => pass === undefined).filter(isSeenBy(lens));
  if (failed.length === 0) return [];
  const first = items.reduce((least, item) => Math.min(least, firstMessageUnder(lens.view, item)), Infinity);
  return failed.filter(({ through }) => through >= first).map(({ run }) => lens.entry(run));
}

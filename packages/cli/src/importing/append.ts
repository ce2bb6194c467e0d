import { count, type Draft, type EventType, LIMITS, MinutebookError, type Receipt } from "@minutebook/core";
import type { Space } from "@minutebook/engine";
import { batchesOf, faultAt, located, readEvents, type Where } from "@minutebook/formats";
import { notice, showProgress } from "../terminal/output.js";
import type { Input } from "./spool.js";

const SPLIT_HINT = "Pass --split to append it as several commits.";

/** Reads a whole event file, and throws at its first fault. Returns the types that it holds. */
export async function checkEvents({ path, name }: Input, split: boolean): Promise<Set<EventType>> {
  const types = new Set<EventType>();
  let [events, bytes, skipped] = [0, 0, 0];
  for await (const item of readEvents(path, name)) {
    if ("skipped" in item) {
      skipped++;
      continue;
    }
    types.add(item.event.type);
    if (++events % 1000 === 0) showProgress(`Checked ${count(events, "event")}`);
    if (split) continue;
    bytes += JSON.stringify(item.event).length;
    if (events > LIMITS.commitEvents || bytes > LIMITS.commitBytes) {
      const limit = `${count(LIMITS.commitEvents, "event")} and ${count(LIMITS.commitBytes, "byte")}`;
      throw faultAt(item.where, `the file is over the limit of ${limit} for one commit. ${SPLIT_HINT}`, {
        code: "too_large",
      });
    }
  }
  if (skipped > 0) notice(`Skipped ${count(skipped, "event")} of the engine's own: they describe another log.`);
  return types;
}

export async function appendEvents(
  { path, name }: Input,
  space: Space,
  { split, requires }: { split?: boolean; requires?: string[] },
): Promise<Receipt[]> {
  const places = new WeakMap<Draft, Where>();
  async function* singles(): AsyncGenerator<Draft[]> {
    for await (const item of readEvents(path, name)) {
      if ("skipped" in item) continue;
      places.set(item.event, item.where);
      yield [item.event];
    }
  }
  const receipts: Receipt[] = [];
  const commit = async (batch: Draft[]): Promise<void> => {
    try {
      receipts.push(...(await space.append(batch as Parameters<Space["append"]>[0], { requires })));
    } catch (error) {
      const isOversize = error instanceof MinutebookError && error.code === "too_large" && !split;
      const stored = receipts.length > 0 ? ` The first ${count(receipts.length, "event")} were stored.` : "";
      throw located(error, (index) => places.get(batch[index] as Draft), isOversize ? ` ${SPLIT_HINT}` : stored);
    }
    showProgress(`Appended ${count(receipts.length, "event")}`);
  };

  const whole: Draft[] = [];
  if (split) for await (const batch of batchesOf(singles())) await commit(batch);
  else for await (const single of singles()) whole.push(...single);
  // An empty file still has its requirements judged.
  if (receipts.length === 0) await commit(whole);
  return receipts;
}

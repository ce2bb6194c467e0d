// The two clocks, each as the stops of one slider. The last stop is the present.
import { figure, type Mark } from "@minutebook/core";
import { useMemo } from "preact/hooks";
import { type Address, followsLog, travelTo } from "../state/address.js";
import { useGathered } from "../state/load.js";
import { useScene } from "../state/scene.js";
import { date, moment } from "../ui/words.js";

const [MINUTE_MS, HOUR_MS, DAY_MS] = [60_000, 3_600_000, 86_400_000];
const SAMPLES = 8;
const SAMPLE_MESSAGES = 60;

export interface Scale {
  max: number;
  /** Undefined for a mark that this clock does not know. */
  stopOf(mark: Pick<Mark, "seq" | "time">): number | undefined;
  addressOf(stop: number): Partial<Address>;
  describe(stop: number): string;
}

/** The scale of the clock that the page goes by, and the times of the conversation's first and last message. */
export function useScale(): { scale: Scale; firstMs?: number; lastMs?: number } {
  const { space, head, lens, address } = useScene();
  // The log need not be in order of time, and has no index by it, so the span is judged by stretches from all over it.
  async function widen(span: number[], after: number): Promise<number[]> {
    const step = Math.max(SAMPLE_MESSAGES, Math.ceil((head - after) / SAMPLES));
    const pages: { after?: number; limit: number }[] = [{ limit: 1 }];
    for (let start = after; start < head; start += step) pages.push({ after: start, limit: SAMPLE_MESSAGES });
    const rows = await Promise.all(pages.map((page) => space.messages({ asOf: head, viewer: lens.viewer, ...page })));
    const times = [...span, ...rows.flat().map(({ time }) => Date.parse(time))];
    return times.length > 0 ? [Math.min(...times), Math.max(...times)] : [];
  }
  const [firstMs, lastMs] = useGathered([], widen, head, [space, lens.viewer]);
  const logHead = followsLog(address) && head;
  const scale = useMemo(
    () => (logHead ? logScale(head) : conversationScale(firstMs, lastMs)),
    [logHead, firstMs, lastMs],
  );
  return { scale, firstMs, lastMs };
}

function logScale(head: number): Scale {
  return {
    max: head,
    stopOf: ({ seq }) => seq,
    // The clock is named, or the slider would turn into the other one under the hand at its right end.
    addressOf: (stop) => ({ ...travelTo({ at: stop >= head ? undefined : Math.max(0, stop) }), clock: "log" }),
    describe: (stop) => `seq ${figure(stop)}`,
  };
}

/** A stop is the end of a day in the browser's zone, or of an hour or a minute if the conversation is short. */
function conversationScale(firstMs = 0, lastMs = 0): Scale {
  const spanMs = lastMs - firstMs;
  const unitMs = spanMs > 7 * DAY_MS ? DAY_MS : spanMs > 6 * HOUR_MS ? HOUR_MS : MINUTE_MS;
  const startOf = (ms: number): number => (unitMs === DAY_MS ? new Date(ms).setHours(0, 0, 0, 0) : ms - (ms % unitMs));
  // Rounded, and aimed at the middle of a unit, since some days have 23 or 25 hours.
  const stopAt = (ms: number): number => Math.round((startOf(ms) - startOf(firstMs)) / unitMs);
  const endOf = (stop: number): string => new Date(startOf(startOf(firstMs) + (stop + 1.5) * unitMs) - 1).toISOString();
  const max = stopAt(lastMs) + 1;
  return {
    max,
    stopOf: ({ time }) => (time ? Math.max(0, Math.min(stopAt(Date.parse(time)), max - 1)) : undefined),
    addressOf: (stop) => ({ ...travelTo({ until: stop >= max ? undefined : endOf(Math.max(0, stop)) }), clock: "" }),
    describe: (stop) => (stop >= max ? "now" : (unitMs === DAY_MS ? date : moment)(endOf(stop))),
  };
}

// The two clocks, each as the stops of one slider. The last stop is the present.
import type { Mark } from "@minutebook/core";
import { useMemo } from "preact/hooks";
import { type Address, followsLog, travelTo } from "../state/address.js";
import { useLoad } from "../state/load.js";
import { useScene } from "../state/scene.js";
import { date, figure, moment } from "../ui/words.js";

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

export function useScale(): Scale {
  const { address, head } = useScene();
  const byLog = followsLog(address);
  const { first, last } = useSpan(!byLog);
  return useMemo(() => (byLog ? logScale(head) : conversationScale(first, last)), [byLog && head, first, last]);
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
function conversationScale(firstMs: number, lastMs: number): Scale {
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

/**
 * When the conversation began and how far it has come. The log need not be in order of time, and has no index by it, so
 * this goes by stretches from all over the log.
 */
function useSpan(isWanted: boolean): { first: number; last: number } {
  const { space, head, lens, epoch } = useScene();
  const { viewer } = lens;
  const span = useMemo(() => ({ first: Infinity, last: -Infinity, through: 0 }), [viewer, epoch]);
  const { value } = useLoad(async () => {
    if (isWanted && span.through < head) {
      const step = Math.max(SAMPLE_MESSAGES, Math.ceil((head - span.through) / SAMPLES));
      const starts = Array.from(
        { length: Math.ceil((head - span.through) / step) },
        (_, at) => span.through + at * step,
      );
      const pages = [{ limit: 1 }, ...starts.map((after) => ({ after, limit: SAMPLE_MESSAGES }))];
      const rows = await Promise.all(pages.map((page) => space.messages({ asOf: head, viewer, ...page })));
      const times = rows.flat().map(({ time }) => Date.parse(time));
      Object.assign(span, {
        first: Math.min(span.first, ...times),
        last: Math.max(span.last, ...times),
        through: head,
      });
    }
    return span.first <= span.last ? { ...span } : null;
  }, [isWanted, head, span]);
  return value ?? { first: 0, last: 0 };
}

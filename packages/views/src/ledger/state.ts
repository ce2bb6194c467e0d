import { type Entry, type LedgerState, statusOf } from "@minutebook/core";
import type { View } from "../runtime/table.js";
import { standingAt } from "../tether/standing.js";
import { cursorOf, failedRuns, passAt, passEnd } from "./lanes.js";
import { entryById, headerAt } from "./read.js";
import { attempts, entries, type SpaceRow, seqById } from "./tables.js";

/** A space at its head, as the accept rule sees it. `unused` holds ids that are known not to be there. */
export function ledgerOf(
  view: View,
  { head, recordedAtMs, secretId }: SpaceRow,
  unused?: { has(id: string): boolean },
): LedgerState {
  // A commit may cite one event thousands of times, and an entry with many audiences is large.
  const known = new Map<string, Entry | undefined>();
  return {
    head,
    recordedAtMs,
    secretId,
    entryById(id) {
      if (unused?.has(id)) return undefined;
      return (known.has(id) ? known : known.set(id, entryById(view, id))).get(id);
    },
    entryAt: (seq) => (seq <= head ? view.get(entries, [seq]) : undefined),
    statusOf: ({ seq }) => statusOf(standingAt(view, seq, head)),
    attempts: () => attempts.count(view, [], head),
    headerById(id) {
      const seq = view.get(seqById, [id]);
      return seq === undefined ? undefined : headerAt(view, seq);
    },
    cursorOf: (lane, pass) => cursorOf(view, lane, pass),
    hasFailedRun: (lane, after, through, pass = 0) => view.get(failedRuns, [pass, lane, after, through]) !== undefined,
    passes: () => passAt(view, head)?.number ?? 0,
    passEndOf: (lane) => passEnd(view, passAt(view, head), lane),
  };
}

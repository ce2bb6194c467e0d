import { type Entry, type Envelope, type Header, type LedgerState, present, statusOf } from "@minutebook/core";
import { attempts } from "../certificates/tables.js";
import type { View } from "../runtime/table.js";
import { standingAt } from "../tether/standing.js";
import { failedPassRuns, passAt, passCursors, passEnd } from "./passes.js";
import { entries, envelopes, failedRuns, laneCursors, type SpaceRow, seqById } from "./tables.js";

export const NEW_SPACE: SpaceRow = { number: 0, head: 0, recordedAtMs: 0, tick: 0 };

export function entryAt(view: View, seq: number): Entry {
  return present(view.get(entries, [seq]), "an event");
}

export function entryById(view: View, id: string): Entry | undefined {
  const seq = view.get(seqById, [id]);
  return seq === undefined ? undefined : entryAt(view, seq);
}

/** For an id that the accept rule has already resolved. */
export function seqOf(view: View, id: string): number {
  return present(view.get(seqById, [id]), "an id");
}

export function envelopeAt(view: View, seq: number): Envelope {
  return present(view.get(envelopes, [seq]), "an event");
}

export function headerAt(view: View, seq: number): Header {
  return JSON.parse(envelopeAt(view, seq).header) as Header;
}

/** The last seq that had been recorded by a time. */
export function positionAt(view: View, head: number, timeMs: number): number {
  let [low, high] = [0, head];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (entryAt(view, middle).recordedAtMs <= timeMs) low = middle;
    else high = middle - 1;
  }
  return low;
}

/** A space at its head, as the accept rule sees it. */
export function ledgerOf(view: View, { head, recordedAtMs, secretId }: SpaceRow): LedgerState {
  // A commit may cite one event thousands of times, and an entry with many audiences is large.
  const known = new Map<string, Entry | undefined>();
  return {
    head,
    recordedAtMs,
    secretId,
    entryById: (id) => (known.has(id) ? known : known.set(id, entryById(view, id))).get(id),
    entryAt: (seq) => (seq <= head ? view.get(entries, [seq]) : undefined),
    statusOf: ({ seq }) => statusOf(standingAt(view, seq, head)),
    attempts: () => attempts.count(view, [], head),
    headerById(id) {
      const seq = view.get(seqById, [id]);
      return seq === undefined ? undefined : headerAt(view, seq);
    },
    cursorOf: (lane, pass) => (pass ? view.get(passCursors, [pass, lane]) : view.get(laneCursors, [lane])) ?? 0,
    hasFailedRun: (lane, after, through, pass) =>
      (pass ? view.get(failedPassRuns, [pass, lane, after, through]) : view.get(failedRuns, [lane, after, through])) !==
      undefined,
    passes: () => passAt(view, head)?.number ?? 0,
    passEndOf: (lane) => passEnd(view, passAt(view, head), lane),
  };
}

import { type Entry, EVENT_TYPES, type HeaderOf } from "@minutebook/core";
import type { LedgerPart } from "../runtime/projection.js";
import type { Changes } from "../runtime/table.js";
import { laneReads, projectPassRun } from "./passes.js";
import { entryAt, seqOf } from "./read.js";
import {
  attempts,
  entries,
  eventsByType,
  failedRuns,
  laneCursors,
  laneMessages,
  openLanes,
  requiredBy,
  seqById,
} from "./tables.js";

/** Keeps what the accept rule reads: ids, entries, and how far Writers have come. */
export const ledgerProjection: LedgerPart = {
  name: "ledger",
  // An entry stores its type by its place in this list.
  version: `7 ${EVENT_TYPES}`,
  fold({ entry, header }, changes) {
    changes.put(entries, [entry.seq], entry);
    changes.put(seqById, [entry.id], entry.seq);
    eventsByType.add(changes, [entry.type], entry.seq);
    if (header.requires)
      for (const id of new Set(header.requires)) requiredBy.add(changes, [seqOf(changes, id)], entry.seq);
    if (entry.lane !== undefined) {
      const last = laneMessages.last(changes, [entry.lane], entry.seq)?.seq ?? 0;
      if (last === (changes.get(laneCursors, [entry.lane]) ?? 0)) changes.put(openLanes, placeOf(entry), entry.lane);
      laneMessages.add(changes, [entry.lane], entry.seq);
    }
    if (header.type === "certificate" && header.attempt !== undefined) attempts.add(changes, [], entry.seq);
    if (header.type !== "writer_run") return;
    if (header.pass === undefined) projectRun(header, entry.seq, changes);
    else projectPassRun(header, header.pass, entry.seq, changes);
  },
};

/** A key holds no negative number, and a message may be from before 1970. */
function placeOf({ timeMs, seq }: Entry): [number, number] {
  return [timeMs + 2 ** 50, seq];
}

function projectRun({ lane, after, through, outcome }: HeaderOf<"writer_run">, seq: number, changes: Changes): void {
  if (outcome === "failed") changes.put(failedRuns, [lane, after, through], seq);
  else changes.remove(failedRuns, [lane, after, through]);
  if (after !== (changes.get(laneCursors, [lane]) ?? 0)) return;
  changes.put(laneCursors, [lane], through);
  laneReads.add(changes, [lane], seq, through);
  const [read] = laneMessages.forwards(changes, [lane], { after, through });
  const [unread] = laneMessages.forwards(changes, [lane], { after: through, through: seq });
  if (read) changes.remove(openLanes, placeOf(entryAt(changes, read.seq)));
  if (unread) changes.put(openLanes, placeOf(entryAt(changes, unread.seq)), lane);
}

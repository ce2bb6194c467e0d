import type { HeaderOf } from "@minutebook/core";
import type { Projector } from "../runtime/projector.js";
import type { Changes } from "../runtime/table.js";
import { laneReads, projectPassRun } from "./passes.js";
import { seqOf } from "./read.js";
import {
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
export const ledgerProjector: Projector = {
  name: "ledger",
  version: 5,
  project({ entry, header }, changes) {
    changes.put(entries, [entry.seq], entry);
    changes.put(seqById, [entry.id], entry.seq);
    eventsByType.add(changes, [entry.type], entry.seq);
    for (const id of new Set(header.requires)) requiredBy.add(changes, [seqOf(changes, id)], entry.seq);
    if (entry.lane !== undefined) {
      laneMessages.add(changes, [entry.lane], entry.seq);
      changes.put(openLanes, [entry.lane], true);
    }
    if (header.type !== "writer_run") return;
    if (header.pass === undefined) projectRun(header, entry.seq, changes);
    else projectPassRun(header, header.pass, entry.seq, changes);
  },
};

function projectRun({ lane, after, through, outcome }: HeaderOf<"writer_run">, seq: number, changes: Changes): void {
  if (outcome === "failed") changes.put(failedRuns, [lane, after, through], seq);
  else changes.remove(failedRuns, [lane, after, through]);
  if (after !== (changes.get(laneCursors, [lane]) ?? 0)) return;
  changes.put(laneCursors, [lane], through);
  laneReads.add(changes, [lane], seq, through);
  if (laneMessages.last(changes, [lane], seq)?.seq === through) changes.remove(openLanes, [lane]);
}

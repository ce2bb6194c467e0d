import { EVENT_TYPES } from "@minutebook/core";
import type { LedgerPart } from "../runtime/projection.js";
import { addRun, addToLane } from "./lanes.js";
import { seqOf } from "./read.js";
import { attempts, entries, eventsByType, requiredBy, seqById } from "./tables.js";

/** Keeps what the accept rule reads: ids, entries, and how far Writers have come. */
export const ledgerProjection: LedgerPart = {
  name: "ledger",
  // An entry stores its type by its place in this list.
  version: `8 ${EVENT_TYPES}`,
  fold({ entry, header }, changes) {
    changes.put(entries, [entry.seq], entry);
    changes.put(seqById, [entry.id], entry.seq);
    eventsByType.add(changes, [entry.type], entry.seq);
    if (header.requires)
      for (const id of new Set(header.requires)) requiredBy.add(changes, [seqOf(changes, id)], entry.seq);
    if (entry.lane !== undefined) addToLane(changes, entry, entry.lane);
    if (header.type === "certificate" && header.attempt !== undefined) attempts.add(changes, [], entry.seq);
    if (header.type === "writer_run") addRun(changes, entry.seq, header);
  },
};

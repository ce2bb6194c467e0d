import { type Entry, openEvent } from "@minutebook/core";
import { entryById, envelopeAt, headerAt } from "../ledger/read.js";
import { type Projection, tablesIn } from "../runtime/projection.js";
import type { Changes } from "../runtime/table.js";
import { statingMessages } from "../tether/links.js";
import { shelve } from "./shelves.js";
import * as tables from "./tables.js";
import { keyOfWords } from "./tables.js";

/** Indexes records and verdicts by whom and what they are about. Which of them stand is the tether view's matter. */
export const stateProjection: Projection = {
  name: "state",
  version: 6,
  tables: tablesIn(tables),
  fold({ entry, header, event }, changes) {
    const { seq, chain: family = seq } = entry;
    if (event?.type === "record") {
      tables.recordsByOwner.add(changes, [event.owner], seq);
      tables.recordsBySource.add(changes, [event.source], seq);
      tables.recordsByWording.add(changes, [keyOfWords(event.text)], seq);
      shelve(changes, entry, event);
      if (event.kind !== undefined) tables.recordsByKind.add(changes, [event.kind], seq);
      if (event.subject !== undefined) {
        tables.recordsBySubject.add(changes, [keyOfWords(event.subject)], seq, family);
        tables.recordsStating.add(changes, [family, "subject"], seq);
      }
      if (event.due !== undefined) tables.recordsStating.add(changes, [family, "due"], seq);
      if (event.matter !== undefined) tables.recordsByMatter.add(changes, [event.owner, event.matter], seq);
    } else if (event?.type === "verdict" && event.subject !== undefined) {
      tables.verdictsBySubject.add(changes, [event.subject], seq);
    } else if (header.type === "invalidation" && header.reason !== "superseded" && "id" in header.target) {
      const target = entryById(changes, header.target.id);
      if (target?.type === "record") noteStruck(changes, seq, target);
    }
  },
};

function noteStruck(changes: Changes, seq: number, record: Entry): void {
  for (const each of [record.seq, ...statingMessages(changes, record)]) {
    const event = openEvent(headerAt(changes, each), envelopeAt(changes, each).body);
    if ("text" in event && event.text) tables.struckWordings.add(changes, [keyOfWords(event.text)], seq, record.seq);
  }
}

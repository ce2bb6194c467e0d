import { envelopeAt, seqOf } from "../ledger/read.js";
import { type Projection, tablesIn } from "../runtime/projection.js";
import * as tables from "./tables.js";
import { basedOnReceipt, receiptsByKey, redactions, servedIn, withheldMessages } from "./tables.js";
import { growTree } from "./tree.js";
import { unpackSeqs } from "./withheld.js";

/** Keeps the Merkle tree, the links between reads and what they served, and what erasures withhold. */
export const auditProjection: Projection = {
  name: "audit",
  version: 3,
  tables: tablesIn(tables),
  fold({ entry: { seq }, header, event }, changes) {
    growTree(changes, seq);
    if (event?.type === "erasure") {
      for (const each of unpackSeqs(event.withheld, seq)) changes.put(withheldMessages, [each], true);
    } else if (header.type === "receipt" && header.redacts !== undefined) {
      redactions.add(changes, [seqOf(changes, header.redacts)], seq);
    } else if (header.type === "receipt") {
      for (const id of new Set(header.served)) servedIn.add(changes, [seqOf(changes, id)], seq);
      if (header.key === undefined) return;
      const stored = envelopeAt(changes, seq);
      const size = Math.ceil(Buffer.byteLength(stored.header + (stored.body ?? "")) / 1024);
      const before = receiptsByKey.last(changes, [header.key], seq)?.value ?? 0;
      receiptsByKey.add(changes, [header.key], seq, before + size);
    } else if (header.type === "verdict") {
      for (const id of new Set(header.basedOn)) basedOnReceipt.add(changes, [seqOf(changes, id)], seq);
    }
  },
};

import { seqOf } from "../ledger/read.js";
import type { Projector } from "../runtime/projector.js";
import { basedOnReceipt, redactions, servedIn } from "./tables.js";
import { growTree } from "./tree.js";
import { withhold } from "./withheld.js";

/** Keeps the Merkle tree, the links between reads and what they served, and what erasures withhold. */
export const auditProjector: Projector = {
  name: "audit",
  version: 2,
  project({ entry: { seq }, header, event }, changes) {
    growTree(changes, seq);
    if (event?.type === "erasure") {
      withhold(changes, event.withheld, seq);
    } else if (header.type === "receipt" && header.redacts !== undefined) {
      redactions.add(changes, [seqOf(changes, header.redacts)], seq);
    } else if (header.type === "receipt") {
      for (const id of new Set(header.served)) servedIn.add(changes, [seqOf(changes, id)], seq);
    } else if (header.type === "verdict") {
      for (const id of new Set(header.basedOn)) basedOnReceipt.add(changes, [seqOf(changes, id)], seq);
    }
  },
};

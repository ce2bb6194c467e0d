import { FACT_TYPES } from "@minutebook/core";
import { seqOf } from "../ledger/read.js";
import { type Projection, tablesIn } from "../runtime/projection.js";
import * as tables from "./tables.js";
import { OUTCOMES, observations, summariesOf } from "./tables.js";

/** Indexes summaries. Which of them stand is the tether view's matter. */
export const certificatesProjection: Projection = {
  name: "certificates",
  version: 3,
  tables: tablesIn(tables),
  fold({ entry: { seq }, event }, changes) {
    if (event?.type !== "summary") return;
    for (const { id } of event.supports) {
      summariesOf.add(changes, [seqOf(changes, id)], seq, OUTCOMES.indexOf(event.outcome));
    }
    let bits = 0;
    for (const [at, type] of FACT_TYPES.entries()) {
      if (event.losses[type] !== undefined) bits |= 1 << at;
      if (event.violations.includes(type)) bits |= 1 << (at + FACT_TYPES.length);
    }
    observations.add(changes, [seqOf(changes, event.certificate)], seq, bits);
  },
};

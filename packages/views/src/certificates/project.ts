import { FACT_TYPES } from "@minutebook/core";
import { seqOf } from "../ledger/read.js";
import type { Projector } from "../runtime/projector.js";
import { attempts, OUTCOMES, observations, summariesOf } from "./tables.js";

/** Counts attempts, and indexes summaries. Which of them stand is the tether view's matter. */
export const certificatesProjector: Projector = {
  name: "certificates",
  version: 2,
  project({ entry: { seq }, header, event }, changes) {
    if (header.type === "certificate" && header.attempt !== undefined) attempts.add(changes, [], seq);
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

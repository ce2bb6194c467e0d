import { auditProjection } from "../audit/project.js";
import { certificatesProjection } from "../certificates/project.js";
import { ledgerProjection } from "../ledger/project.js";
import { peopleProjection } from "../people/project.js";
import { searchProjection } from "../search/project.js";
import { stateProjection } from "../state/project.js";
import { tetherProjection } from "../tether/project.js";
import { verbatimProjection } from "../verbatim/project.js";
import type { LedgerPart, Projection } from "./projection.js";

/**
 * What an append is judged by: ids, standings, and who may see what. They are folded event by event, in this order.
 * All else is made from them, so a new version of one rebuilds all the views.
 */
export const LEDGER_PARTS: readonly LedgerPart[] = [ledgerProjection, tetherProjection, peopleProjection];

/** What only reads need. Each may read the ledger's parts, and none of the others. */
export const INDEXES: readonly Projection[] = [
  verbatimProjection,
  stateProjection,
  searchProjection,
  certificatesProjection,
  auditProjection,
];

export * from "./audit/index.js";
export * from "./certificates/index.js";
export { borrowersOf, hasFallen, lentCertificates, standingCopies } from "./certificates/loans.js";
export { keysChangedBy, lastErasureIn, projectionKeys, projectionRowAt, type Readers } from "./custom/projection.js";
export { type Instance, type InstanceRows, ProjectionStore } from "./custom/store.js";
export { digestOf } from "./digest.js";
export { changesAt, type Delta, snapshotAt, type ViewQuery } from "./feed/changes.js";
export { type CommitSpan, commitOffsets, headAtOffset } from "./feed/commits.js";
export * from "./folding.js";
export { overdueIn, overdueSpaces } from "./ledger/expiries.js";
export * from "./ledger/lanes.js";
export { entryById, envelopeAt, headerAt, seqOf } from "./ledger/read.js";
export { ledgerOf } from "./ledger/state.js";
export { eventsByType } from "./ledger/tables.js";
export { peopleAround } from "./people/around.js";
export { sharedAudiences } from "./people/audiences.js";
export { skeletonOf } from "./people/look-alikes.js";
export { type Roster, rosterOf } from "./people/roster.js";
export { Lens, type LensOptions } from "./runtime/lens.js";
export { collect, first } from "./runtime/page.js";
export type { StoredView } from "./runtime/rows.js";
export type { SeriesReader } from "./runtime/series.js";
export type { SpaceRows, SpaceView } from "./runtime/space.js";
export { NeedsStoredViews, type Tail } from "./runtime/tail.js";
export { bisect, firstHits, type Hit } from "./search/best.js";
export { searchableText } from "./search/project.js";
export { statisticsOf } from "./search/statistics.js";
export { type Field, INDEXES } from "./search/tables.js";
export { hitsByWords, matchWords, type TermMatch, type Terms } from "./search/words.js";
export { maskMessages, maskRecord, maskSecrets, secretsIn, withMasks } from "./secrets/mask.js";
export type { Span } from "./secrets/shapes.js";
export { mayBeBareSecret } from "./secrets/told.js";
export {
  chainMates,
  isReliedOn,
  overruledAt,
  recordsStatedBy,
  rejectedSuccessors,
  repeatsOf,
  runOf,
} from "./state/authorship.js";
export { latestRecords, recordsSharingWords, recordsStruckFor, recordsWorded } from "./state/candidates.js";
export { citing, listRecords, recordRow, versionsOfRecord } from "./state/records.js";
export { currentInstructions, currentOnShelf, currentWithWords, fallenSince, latestMessage } from "./state/shelves.js";
export { recordsByOwner, type Shelf } from "./state/tables.js";
export { check, hasStatus } from "./tether/causes.js";
export { checkCost } from "./tether/cost.js";
export { explain } from "./tether/explain.js";
export { exposures, recheck } from "./tether/failures.js";
export { newerStatements, statingMessages, tellersOf, tellingMessage } from "./tether/links.js";
export { firstMessageUnder } from "./tether/news.js";
export { chainOf } from "./tether/standing.js";
export { noticeLiftedBy } from "./tether/strikes.js";
export { impactOf, suppose } from "./tether/suppose.js";
export { listVerdicts, verdictRow, withdrawnVerdicts } from "./tether/verdicts.js";
export { newsFor, standingFor } from "./tether/weighing.js";
export * from "./text/index.js";
export * from "./vectors/index.js";
export { listMessages, messageRow, messageTest, messageText } from "./verbatim/messages.js";
export { type MessageFacts, messageFacts, messagesByChannel, messagesBySpeaker, replies } from "./verbatim/tables.js";

export {
  attemptsAt,
  currentVersionOf,
  listCertificates,
  listSummaries,
  observationsUnder,
  outdatedCertificate,
  servedSummariesOf,
  standingChanges,
  summariesOfMessage,
} from "./read.js";
export { certificateRow, summaryRow } from "./rows.js";

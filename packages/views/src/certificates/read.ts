import {
  type CertificateRow,
  type Entry,
  FACT_TYPES,
  type FactType,
  type Status,
  type SummaryRow,
} from "@minutebook/core";
import { headerAt } from "../ledger/read.js";
import { attempts, eventsByType } from "../ledger/tables.js";
import type { Lens } from "../runtime/lens.js";
import { collect } from "../runtime/page.js";
import { invalidationsOn } from "../tether/strikes.js";
import { currentVersions, premises, transitions } from "../tether/tables.js";
import { certificateRow, summaryRow } from "./rows.js";
import { OUTCOMES, observations, summariesOf } from "./tables.js";

interface Query {
  status?: Status;
  after?: number;
  limit?: number;
}

export function listCertificates(lens: Lens, query: Query = {}): CertificateRow[] {
  return list(lens, "certificate", query, certificateRow);
}

export function listSummaries(lens: Lens, { status = "valid", ...query }: Query = {}): SummaryRow[] {
  return list(lens, "summary", { ...query, status }, summaryRow);
}

function list<R>(
  lens: Lens,
  type: "certificate" | "summary",
  { status, after, limit = Infinity }: Query,
  rowOf: (lens: Lens, entry: Entry) => R | undefined,
): R[] {
  return collect(eventsByType.forwards(lens.view, [type], { after, through: lens.position }), limit, ({ seq }) => {
    const entry = lens.entry(seq);
    return lens.reaches(entry) && (!status || lens.standing(entry) === status) ? rowOf(lens, entry) : undefined;
  });
}

/** How many attempts to certify had spent delta by a position, whoever may see them. */
export function attemptsAt({ view }: Lens, position: number): number {
  return attempts.count(view, [], position);
}

/** Every summary that was made of a message, newest first. `struck` means that an invalidation names it. */
export function* summariesOfMessage(
  lens: Lens,
  message: number,
): Generator<{ entry: Entry; outcome: SummaryRow["outcome"]; struck: boolean }> {
  for (const { seq, value } of summariesOf.backwards(lens.view, [message], { through: lens.position })) {
    const struck = invalidationsOn(lens.view, seq, lens.position).length > 0;
    yield { entry: lens.entry(seq), outcome: OUTCOMES[value] ?? "failed", struck };
  }
}

/** Those that may be given out in its place, newest first. One that was never scored for its claims cannot pass as certified. */
export function* servedSummariesOf(lens: Lens, message: number): Generator<SummaryRow> {
  for (const { entry, outcome } of summariesOfMessage(lens, message)) {
    const row = outcome === "written" && lens.serves(entry) ? summaryRow(lens, entry) : undefined;
    if (row && (!row.certified || row.losses.claim !== undefined)) yield row;
  }
}

/** The latest certificate that deployed, if it has summaries and they were not scored for their claims. */
export function outdatedCertificate(lens: Lens): Entry | undefined {
  const { view, position } = lens;
  for (const { seq } of eventsByType.backwards(view, ["certificate"], { through: position })) {
    const [entry, header] = [lens.entry(seq), headerAt(view, seq)];
    if (header.type !== "certificate" || header.decision !== "deploy") continue;
    const scored = observations.last(view, [seq], position)?.value;
    const isOutdated = scored !== undefined && (scored & (1 << FACT_TYPES.indexOf("claim"))) === 0;
    return isOutdated && lens.sees(entry) ? entry : undefined;
  }
  return undefined;
}

/** For each summary under a certificate since its status last changed: which types it had, and whether each broke. */
export function* observationsUnder(
  lens: Lens,
  { seq, since }: CertificateRow,
): Generator<Partial<Record<FactType, boolean>>> {
  for (const { value } of observations.forwards(lens.view, [seq], { after: since, through: lens.position })) {
    const isSet = (bit: number): boolean => (value & (1 << bit)) !== 0;
    yield Object.fromEntries(
      FACT_TYPES.flatMap((type, at) => (isSet(at) ? [[type, isSet(at + FACT_TYPES.length)]] : [])),
    );
  }
}

/** What the latest `version` event of a name says. */
export function currentVersionOf({ view, position }: Lens, name: string): string | undefined {
  const current = currentVersions.last(view, [name], position);
  return current && view.get(premises, [current.value])?.version;
}

/** Grows whenever anything falls or returns, which is when work that was done may have to be done again. */
export function standingChanges({ view, position }: Lens): number {
  return transitions.count(view, [], position);
}

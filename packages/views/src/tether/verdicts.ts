import type { Entry, StoredEventOf, VerdictRow, VerdictsOptions } from "@minutebook/core";
import { foldName, statusOf, toIso } from "@minutebook/core";
import { headerAt } from "../ledger/read.js";
import { eventsByType } from "../ledger/tables.js";
import type { Lens } from "../runtime/lens.js";
import { collect, pageAt } from "../runtime/page.js";
import { verdictsBySubject } from "../state/tables.js";
import { refOf, standingAt } from "./standing.js";
import { privateNews, restsOn, standings } from "./tables.js";
import { standingFor } from "./weighing.js";

const ERASED_CLAIM = "[erased]";

/** Undefined if it is not a verdict. An erased one keeps its row, so that those who relied on it see that it fell. */
export function verdictRow(lens: Lens, entry: Entry): VerdictRow | undefined {
  const { view, position } = lens;
  const event = lens.eventOf("verdict", entry) ?? remainsOf(lens, entry);
  if (!event) return undefined;
  const { id, seq, claim, subject, supports, alternatives, expiresAt, actor, recordedAt } = event;
  const late = restsOn.values(view, [seq], position);
  const standing = standingFor(lens, seq);
  const history = standing === standingAt(view, seq, position) ? standings : privateNews;
  return {
    id,
    seq,
    claim,
    ...(subject !== undefined && { subject }),
    status: statusOf(standing),
    since: history.last(view, [seq], position)?.seq ?? seq,
    supports,
    ...(alternatives && { alternatives }),
    ...(late.length > 0 && { lateSupports: late.map((node) => refOf(view, node)) }),
    ...(expiresAt !== undefined && { expiresAt }),
    ...(actor !== undefined && { actor }),
    recordedAt,
    ...(entry.erasedAt !== undefined && { erased: true }),
  };
}

function remainsOf({ view }: Lens, { type, seq, erasedAt, recordedAtMs }: Entry): StoredEventOf<"verdict"> | undefined {
  const header = type === "verdict" && erasedAt !== undefined ? headerAt(view, seq) : undefined;
  return header?.type === "verdict"
    ? { ...header, seq, claim: ERASED_CLAIM, recordedAt: toIso(recordedAtMs) }
    : undefined;
}

export function listVerdicts(lens: Lens, query: VerdictsOptions = {}): VerdictRow[] {
  const { subject, status, search = "", limit = Infinity } = query;
  const { window, direction } = pageAt(lens.position, query);
  const words = foldName(search).match(/\S+/g) ?? [];
  const pairs =
    subject === undefined
      ? eventsByType[direction](lens.view, ["verdict"], window)
      : verdictsBySubject[direction](lens.view, [subject], window);
  return collect(pairs, limit, ({ seq }) => {
    if (status !== undefined && standingFor(lens, seq) !== status) return undefined;
    const entry = lens.entry(seq);
    const row = lens.reaches(entry) ? verdictRow(lens, entry) : undefined;
    const text = row && words.length > 0 ? foldName(`${row.claim} ${row.subject ?? ""} ${row.id}`) : "";
    return words.every((word) => text.includes(word)) ? row : undefined;
  });
}

export function withdrawnVerdicts(lens: Lens): Entry[] {
  return collect(eventsByType.forwards(lens.view, ["verdict"], { through: lens.position }), Infinity, ({ seq }) => {
    const entry = standingFor(lens, seq) === "withdrawn" ? lens.entry(seq) : undefined;
    return entry && lens.sees(entry) ? entry : undefined;
  });
}

import { type Entry, foldStatement, isLaterVersion, type RecordRow, type StateOptions, toIso } from "@minutebook/core";
import { eventsByType } from "../ledger/tables.js";
import { rosterOf } from "../people/roster.js";
import { audiences } from "../people/tables.js";
import type { Lens } from "../runtime/lens.js";
import { collect, merge, pageAt } from "../runtime/page.js";
import { linksOf, newerStatements, standingRepeatOf, successorsOf } from "../tether/links.js";
import { chainOf, familyOf, standingAt } from "../tether/standing.js";
import { dependants, grounds, links } from "../tether/tables.js";
import { recordsPerhapsAbout, subjectAndDueOf } from "./inherited.js";
import * as tables from "./tables.js";

/** Undefined if it is not a record, or its body is gone. */
export function recordRow(lens: Lens, entry: Entry): RecordRow | undefined {
  const event = lens.eventOf("record", entry);
  if (!event) return undefined;
  const { id, seq, owner, source, layer, text, supports, statedBy, matter, supersedes, kind } = event;
  const { subject, due } = subjectAndDueOf(lens, entry, event);
  const standing = lens.standing(entry);
  const repeat = standing === "withdrawn" ? undefined : repeatInPlaceOfSupports(lens, entry);
  const outdatedBy = new Set(standing === "valid" ? newerStatements(lens, entry).map(({ newer }) => newer.id) : []);
  const [members, ...others] = entry.scope.map((each) => lens.view.get(audiences, [each]) ?? []);
  const audience = members?.filter((member) => others.every((each) => each.includes(member)));
  return {
    id,
    seq,
    owner,
    source,
    layer,
    text,
    ...(kind !== undefined && { kind }),
    ...(subject !== undefined && { subject }),
    ...(due !== undefined && { due }),
    ...(kind === "commitment" && { progress: event.progress ?? "open" }),
    time: toIso(entry.timeMs),
    supports: repeat ? [{ id: repeat.id }] : supports,
    ...(!repeat && statedBy && statedBy.length < supports.length && { statedBy }),
    ...(audience && { audience }),
    ...(outdatedBy.size > 0 && { outdatedBy: [...outdatedBy] }),
    status: standing === "valid" ? "current" : standing === "superseded" ? standing : "withdrawn",
    chain: entry.chain === undefined ? id : lens.entry(entry.chain).id,
    ...(matter !== undefined && { matter }),
    ...(entry.chain !== undefined && { supersedes }),
  };
}

function repeatInPlaceOfSupports({ view, position }: Lens, record: Entry): Entry | undefined {
  const repeat = standingRepeatOf(view, record, position);
  const supports = repeat && view.get(grounds, [record.seq])?.sets[0];
  return supports?.some((seq) => standingAt(view, seq, position) !== "valid") ? repeat : undefined;
}

export function listRecords(lens: Lens, query: StateOptions = {}): RecordRow[] {
  const { history = false, withdrawn = false, limit = Infinity } = query;
  const [owners, sources] = [query.owner, query.source].map((name) =>
    name === undefined ? undefined : rosterOf(lens).identitiesOf(name),
  );
  const subject = query.subject && foldStatement(query.subject);
  const matches = (row: RecordRow): boolean =>
    (owners?.includes(row.owner) ?? true) &&
    (sources?.includes(row.source) ?? true) &&
    (!query.doubted || row.outdatedBy !== undefined) &&
    (subject === undefined || subject === (row.subject && foldStatement(row.subject))) &&
    (["layer", "kind", "progress", "matter"] as const).every((field) => (query[field] ?? row[field]) === row[field]);
  const listed = { valid: true, superseded: history, withdrawn, pending: false };
  return collect(merge(indexesFor(lens, query, owners, sources), query.newestFirst ? -1 : 1), limit, ({ seq }) => {
    const entry = lens.entry(seq);
    const row = lens.reaches(entry) && listed[lens.standing(entry)] ? recordRow(lens, entry) : undefined;
    return row && matches(row) ? row : undefined;
  });
}

function indexesFor(
  lens: Lens,
  { subject, matter, progress, kind = progress && "commitment", related, doubted, newestFirst, after }: StateOptions,
  owners: string[] | undefined,
  sources: string[] | undefined,
): Iterable<{ seq: number }>[] {
  const { view } = lens;
  const { window, direction } = pageAt(lens.position, { after, newestFirst });
  const isOnPage = (seq: number): boolean => seq > window.after && seq <= window.through;
  const paged = (seqs: number[]): { seq: number }[] =>
    (newestFirst ? seqs.reverse() : seqs).filter(isOnPage).map((seq) => ({ seq }));
  if (related !== undefined) return [paged(relatedRecords(lens, related))];
  if (doubted) return [paged(linkedRecords(lens))];
  if (subject !== undefined) return [paged(recordsPerhapsAbout(lens, subject))];
  if (owners && matter !== undefined)
    return owners.map((owner) => tables.recordsByMatter[direction](view, [owner, matter], window));
  if (owners) return owners.map((owner) => tables.recordsByOwner[direction](view, [owner], window));
  if (sources) return sources.map((source) => tables.recordsBySource[direction](view, [source], window));
  if (kind) return [tables.recordsByKind[direction](view, [kind], window)];
  return [eventsByType[direction](view, ["record"], window)];
}

/** The intact versions of a record's chain, oldest first by conversation time. */
export function versionsOfRecord(lens: Lens, { seq, chain = seq }: Entry): RecordRow[] {
  return chainOf(lens.view, chain, lens.position)
    .map((member) => lens.entry(member))
    .filter((entry) => lens.reaches(entry) && lens.standing(entry) !== "withdrawn")
    .sort((a, b) => (isLaterVersion(a, b) ? 1 : -1))
    .flatMap((entry) => recordRow(lens, entry) ?? []);
}

/** The records and verdicts within the viewer's reach that cite an event directly, of any standing. */
export function citing(lens: Lens, seq: number): Entry[] {
  const seqs = new Set(dependants.values(lens.view, [seq], lens.position));
  return Array.from(seqs, (each) => lens.entry(each)).filter((entry) => lens.reaches(entry));
}

// The records that links lead to. Both lists are seqs in log order, for `listRecords` to filter.

/** Every record that a link may have put in doubt. */
function linkedRecords(lens: Lens): number[] {
  const { view, position } = lens;
  const found = new Set<number>();
  for (const { seq } of eventsByType.forwards(view, ["link"], { through: position })) {
    const link = view.get(links, [seq]);
    const current = link && lens.currentVersion(lens.entry(link.older));
    if (current !== undefined) found.add(current);
  }
  return [...found].sort((a, b) => a - b);
}

/** The versions of a record, and of all that surely replaced it or that it replaced. No way leads through a hidden one. */
function relatedRecords(lens: Lens, id: string): number[] {
  const { view, position } = lens;
  const start = lens.find(id);
  const chainOfRecord = (seq: number): number => lens.entry(seq).chain ?? seq;
  const isInForce = (older: number, newer: number): boolean =>
    successorsOf(lens, lens.entry(older)).some(
      (each) => each.isSure && lens.admits(each.scope) && chainOfRecord(each.newer.seq) === chainOfRecord(newer),
    );
  const chains = new Set(start?.type === "record" ? [chainOfRecord(start.seq)] : []);
  for (const chain of chains) {
    for (const { older, newer } of linksOf(view, familyOf(view, chain), position)) {
      const ends = [older, newer].map(chainOfRecord);
      if (ends.includes(chain) && isInForce(older, newer)) for (const end of ends) chains.add(end);
    }
  }
  return [...chains].flatMap((chain) => chainOf(view, chain, position)).sort((a, b) => a - b);
}

// Reads of a space's history: what changed between two positions, what became of one event, and where to look.
import {
  type Cause,
  type Diff,
  type Entry,
  type EventType,
  type Life,
  type LifeStep,
  type Mark,
  type Standing,
  statusOf,
  toIso,
} from "@minutebook/core";
import { erasedBy, headerAt, seqOf } from "../ledger/read.js";
import { eventsByType, requiredBy } from "../ledger/tables.js";
import type { Lens } from "../runtime/lens.js";
import { collect, merge } from "../runtime/page.js";
import type { Window } from "../runtime/series.js";
import { check, hasStatus } from "../tether/causes.js";
import { supportsWithin } from "../tether/explain.js";
import { chainOf, changedIn, refOf, standingAt } from "../tether/standing.js";
import { dependants, isPremise, links, type Node, STANDINGS, standings, transitions } from "../tether/tables.js";
import { itemOf } from "./items.js";
import { basedOnReceipt, servedIn } from "./tables.js";

const LISTS: Partial<Record<EventType, "said" | "learned" | "decided" | "certified" | "notices">> = {
  message: "said",
  record: "learned",
  alias: "learned",
  verdict: "decided",
  certificate: "certified",
  summary: "certified",
  invalidation: "notices",
  reinstatement: "notices",
  version: "notices",
  dependency: "notices",
  link: "notices",
  confirmation: "notices",
  policy: "notices",
};

/** What happened between two positions of one space. A change of standing that was undone in between is left out. */
export function diffOf(before: Lens, after: Lens): Diff {
  const { view } = after;
  const [from, to] = [before.position, after.position];
  const lists = { said: [], learned: [], changed: [], decided: [], withdrawn: [], restored: [], certified: [] };
  const diff: Diff = { from, to, ...lists, erased: [], notices: [] };
  for (let seq = from + 1; seq <= to; seq++) {
    const entry = after.entry(seq);
    for (const erased of erasedBy(view, seq).map((each) => after.entry(each))) {
      if (erased.type !== "erasure" && after.sees(erased)) diff.erased.push(itemOf(after, erased));
    }
    const list = LISTS[entry.type];
    if (!list || !after.sees(entry)) continue;
    const replaced = replacedBy(before, after, entry);
    if (replaced) diff.changed.push({ before: itemOf(after, replaced), after: itemOf(after, entry) });
    else diff[list].push(itemOf(after, entry));
  }

  for (const seq of changedIn(view, from, to)) {
    const entry = after.entry(seq);
    const [was, is] = [seq <= from ? before.standing(entry) : undefined, after.standing(entry)];
    if (was === is || !after.sees(entry)) continue;
    if (is === "withdrawn") diff.withdrawn.push({ ...itemOf(after, entry), causes: check(after, entry).causes });
    else if (is === "valid" && was !== undefined) diff.restored.push(itemOf(after, entry));
  }
  return diff;
}

/** For the version in force at the end: the one in force at the start, or the first if the chain is newer than that. */
function replacedBy(before: Lens, after: Lens, entry: Entry): Entry | undefined {
  const { chain, seq } = entry;
  if (chain === undefined || after.currentVersion(entry) !== seq) return undefined;
  const earlier = chain <= before.position ? before.currentVersion(after.entry(chain)) : chain;
  return earlier === undefined ? undefined : after.entry(earlier);
}

type RawStep = [what: LifeStep["what"], seq: number, cause?: Cause];

/** All that bears on one event, from the messages behind it to its fall. `lensAt` gives the same view at an earlier seq. */
export function lifeOf(lens: Lens, entry: Entry, lensAt: (seq: number) => Lens): Life {
  const { view, position } = lens;
  const [, ...upstream] = supportsWithin(lens, entry.seq);
  const steps = [...stepsOf(lens, entry, upstream, lensAt)]
    .sort((a, b) => a[1] - b[1])
    .flatMap(([what, seq, cause]): LifeStep[] => {
      const event = lens.entry(seq);
      if (!lens.sees(event)) return [];
      return [
        { seq, recordedAt: toIso(event.recordedAtMs), what, event: itemOf(lens, event), ...(cause && { cause }) },
      ];
    });
  const premises = upstream.flatMap((node) => {
    const ref = refOf(view, node);
    return "name" in ref ? [{ ...ref, status: statusOf(standingAt(view, node, position)) }] : [];
  });
  const status = hasStatus(entry) && { status: statusOf(lens.standing(entry)) };
  return { id: entry.id, asOf: position, item: itemOf(lens, entry), ...status, premises, steps };
}

function* stepsOf(lens: Lens, entry: Entry, upstream: Node[], lensAt: (seq: number) => Lens): Generator<RawStep> {
  const { view, position } = lens;
  const { seq, chain = seq, erasedAt = Infinity } = entry;
  const window = { through: position };
  const header = headerAt(view, seq);
  for (const node of upstream) if (!isPremise(node)) yield ["support", node];
  for (const id of header.type === "verdict" ? (header.basedOn ?? []) : []) yield ["based_on", seqOf(view, id)];
  for (const id of header.type === "receipt" ? header.served : []) yield ["support", seqOf(view, id)];
  yield ["recorded", seq];
  for (const version of chainOf(view, chain, position)) if (version !== seq) yield ["version", version];
  for (const read of servedIn.forwards(view, [seq], window)) yield ["served", read.seq];
  for (const commit of requiredBy.forwards(view, [seq], window)) yield ["required", commit.seq];
  for (const citing of new Set(Array.from(dependants.forwards(view, [seq], window), ({ value }) => value)))
    yield ["cited", citing];
  for (const verdict of basedOnReceipt.forwards(view, [seq], window)) yield ["cited", verdict.seq];
  for (const change of standings.forwards(view, [seq], window)) {
    const standing = STANDINGS[change.value] as Standing;
    const causes = standing === "withdrawn" ? check(lensAt(change.seq), entry).causes : [];
    yield [standing, change.seq, causes.find(({ event }) => event === lens.entry(change.seq).id) ?? causes[0]];
  }
  if (erasedAt <= position) yield ["erased", erasedAt];
}

/** The positions at which history did more than grow. It reads the changes of standing, and never the whole log. */
export function listMarks(lens: Lens, { after, limit = Infinity }: { after?: number; limit?: number }): Mark[] {
  const window = { after, through: lens.position };
  let last = 0;
  // An erasure withdraws things too. It comes first, and a position has one mark.
  const lists = [eventMarks(lens, "erasure", window), eventMarks(lens, "certificate", window), falls(lens, window)];
  return collect(merge(lists, 1), limit, (mark) => {
    if (mark.seq === last) return undefined;
    last = mark.seq;
    return mark;
  });
}

/** An erasure is marked for whoever may see something that it took. */
function* eventMarks(lens: Lens, kind: "erasure" | "certificate", window: Window): Generator<Mark> {
  for (const { seq } of eventsByType.forwards(lens.view, [kind], window)) {
    const subjects = kind === "erasure" ? erasedBy(lens.view, seq) : [seq];
    if (subjects.some((each) => lens.sees(lens.entry(each)))) yield { seq, kind };
  }
}

/** An edit that brings records down with it is a withdrawal. */
function* falls(lens: Lens, window: Window): Generator<Mark> {
  let mark: Mark | undefined;
  for (const { seq, value: item } of transitions.forwards(lens.view, [], window)) {
    if (mark && mark.seq !== seq) {
      yield mark;
      mark = undefined;
    }
    if (mark?.kind === "withdrawal") continue;
    const standing = standingAt(lens.view, item, seq);
    if (standing !== "withdrawn" && standing !== "superseded") continue;
    if (standing === standingAt(lens.view, item, seq - 1) || !lens.sees(lens.entry(item))) continue;
    mark = { seq, kind: standing === "withdrawn" ? "withdrawal" : "update", ...statementAt(lens, seq) };
  }
  if (mark) yield mark;
}

/** The message or record that an event is, or that a link sets against an older one. */
function statementAt(lens: Lens, seq: number): Pick<Mark, "time" | "record"> {
  const entry = lens.entry(lens.view.get(links, [seq])?.newer ?? seq);
  const { type, id, timeMs } = entry;
  if ((type !== "message" && type !== "record") || !lens.sees(entry)) return {};
  return { time: toIso(timeMs), ...(type === "record" && { record: id }) };
}

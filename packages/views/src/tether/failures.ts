// What lies behind withdrawn verdicts: which things failed, and since when.
import {
  type Entry,
  type Exposure,
  MinutebookError,
  READ_BOUNDS,
  type Recheck,
  statusOf,
  toIso,
} from "@minutebook/core";
import { entryAt, headerAt, positionAt } from "../ledger/read.js";
import { commitEnds, requiredBy } from "../ledger/tables.js";
import type { Lens } from "../runtime/lens.js";
import { directCausesOf, fallenSupportsOf } from "./causes.js";
import { refOf, type Supports, standingAt } from "./standing.js";
import { currentVersions, isPremise, type Node, premises, replacements, STANDINGS, standings } from "./tables.js";
import { standingFor } from "./weighing.js";

/** A node, with those of its supports that have fallen if they bring it down. */
interface Fallen extends Supports {
  node: Node;
  /** The events that bring it down directly. */
  causes: number[];
  /** The fallen nodes that it holds down. */
  holds: Node[];
}

/** The part of the graph that holds some withdrawn items down, upstream first. */
function fallenBehind(lens: Lens, starts: readonly Node[]): Map<Node, Fallen> {
  const seen = new Map<Node, Fallen>();
  const finished = new Map<Node, Fallen>();
  const stack: { fallen: Fallen; ahead: Node[] }[] = [];
  const count = stepCounter();
  const visit = (node: Node): Fallen => {
    let fallen = seen.get(node);
    if (!fallen) {
      fallen = { node, causes: directCausesOf(lens, node), ...fallenSupportsOf(lens, node), holds: [] };
      count(fallen.causes.length);
      seen.set(node, fallen);
      stack.push({ fallen, ahead: fallen.all.toReversed() });
    }
    return fallen;
  };
  for (const start of starts) {
    visit(start);
    for (let top = stack.at(-1); top; top = stack.at(-1)) {
      const next = top.ahead.pop();
      if (next !== undefined) visit(next).holds.push(top.fallen.node);
      else finished.set(top.fallen.node, (stack.pop() as typeof top).fallen);
    }
  }
  return finished;
}

/** The few things that failed of themselves behind a list of candidates, upstream first. */
export function recheck(lens: Lens, candidates: readonly Entry[]): Recheck[] {
  const withdrawn = candidates.filter(({ seq }) => statusOf(standingFor(lens, seq)) === "withdrawn");
  const ids = new Map(withdrawn.map(({ seq, id }) => [seq, id]));
  const graph = fallenBehind(lens, [...ids.keys()]);
  const roots = [...graph.values()].filter(({ causes }) => causes.length > 0);
  const count = stepCounter();
  const reachedFrom = (start: Node, along: "holds" | "all"): Set<Node> => {
    const reached = new Set([start]);
    for (const node of reached) {
      const next = graph.get(node)?.[along] ?? [];
      count(next.length);
      for (const each of next) reached.add(each);
    }
    return reached;
  };

  // Each search may cover the whole graph, so they start from whichever are fewer.
  const held = new Map(roots.map(({ node }): [Node, Node[]] => [node, []]));
  if (roots.length <= ids.size) for (const { node } of roots) held.set(node, [...reachedFrom(node, "holds")]);
  else for (const seq of ids.keys()) for (const node of reachedFrom(seq, "all")) held.get(node)?.push(seq);
  return roots.map(({ node, causes }) => ({
    ref: refOf(lens.view, node),
    events: causes.map((seq) => lens.entry(seq).id),
    verdicts: (held.get(node) ?? []).sort((a, b) => a - b).flatMap((each) => ids.get(each) ?? []),
  }));
}

/** For work that may grow with the number of failures times the number of items. */
function stepCounter(): (steps: number) => void {
  let left: number = READ_BOUNDS.graphSteps;
  return (steps) => {
    left -= steps;
    if (left >= 0) return;
    const fault = `Tracing these failures is over the limit of ${READ_BOUNDS.graphSteps} steps`;
    throw new MinutebookError("too_large", `${fault}. Name fewer verdicts in "ids".`, { field: "ids" });
  };
}

/** When a node failed in truth, as far as the log now knows. */
interface Failure {
  event: number;
  seq: number;
  timeMs: number;
}

const byTime = (a: Failure, b: Failure): number => a.seq - b.seq || a.timeMs - b.timeMs;
const earliest = (failures: Failure[]): Failure[] => failures.sort(byTime).slice(0, 1);

/**
 * With hindsight: each stretch in which a verdict was served as valid although its support had already failed,
 * because an edge or a notice came late.
 */
export function exposures(lens: Lens, verdicts: readonly Entry[]): Exposure[] {
  const withdrawn = verdicts.filter(({ seq }) => standingAt(lens.view, seq, lens.position) === "withdrawn");
  const seqs = withdrawn.map(({ seq }) => seq);
  const failures = failuresIn(lens, fallenBehind(lens, seqs));
  return withdrawn.flatMap((verdict) => {
    const failure = failures.get(verdict.seq);
    return failure ? validStretches(lens, verdict.seq).flatMap((each) => exposureOf(lens, verdict, failure, each)) : [];
  });
}

function failuresIn(lens: Lens, graph: ReadonlyMap<Node, Fallen>): Map<Node, Failure> {
  const failures = new Map<Node, Failure>();
  // One event may strike thousands of nodes.
  const known = new Map<number, Failure>();
  const failureBy = (event: number): Failure => {
    const failure = known.get(event) ?? failureOf(lens, event);
    known.set(event, failure);
    return failure;
  };
  const own = ({ node, causes }: Fallen): Failure[] =>
    earliest(causes.map((cause) => failureBy(firstReplacement(lens, node, cause))));
  const of = (members: Node[]): Failure[] => earliest(members.flatMap((member) => failures.get(member) ?? []));

  // Premises may form cycles: the earliest failure claims all that it reaches, then the next.
  const roots = [...graph.values()].filter(({ node }) => isPremise(node));
  const struck = roots.flatMap((fallen) => own(fallen).map((failure) => ({ node: fallen.node, failure })));
  for (const { node, failure } of struck.sort((a, b) => byTime(a.failure, b.failure))) {
    if (failures.has(node)) continue;
    const reached = new Set([node]);
    for (const each of reached) {
      failures.set(each, failure);
      for (const held of graph.get(each)?.holds ?? []) if (isPremise(held) && !failures.has(held)) reached.add(held);
    }
  }

  // A set fails with its first member, and an event with its last set.
  for (const fallen of graph.values()) {
    if (isPremise(fallen.node)) continue;
    const late = of(fallen.late);
    const sets = fallen.sets.flatMap((set) => earliest([...of(set), ...late]));
    const [failure] = earliest([...own(fallen), ...sets.sort(byTime).slice(-1)]);
    if (failure) failures.set(fallen.node, failure);
  }
  return failures;
}

function failureOf(lens: Lens, event: number): Failure {
  const header = headerAt(lens.view, event);
  const { recordedAtMs } = lens.entry(event);
  const effectiveMs = "effectiveAt" in header && header.effectiveAt ? Date.parse(header.effectiveAt) : Infinity;
  if (effectiveMs >= recordedAtMs) return { event, seq: event, timeMs: recordedAtMs };
  return { event, seq: positionAt(lens.view, event, effectiveMs), timeMs: effectiveMs };
}

/** A cause names the version now in force, but the node fell when the first later one came. */
function firstReplacement({ view, position }: Lens, node: Node, cause: number): number {
  const { type } = entryAt(view, cause);
  if (type === "invalidation" || type === "erasure" || standingAt(view, node, position) === "valid") return cause;
  if (type !== "version") return standings.last(view, [node], position)?.seq ?? cause;
  const name = view.get(premises, [node])?.name ?? "";
  return replacements.last(view, [node], cause)?.seq ?? currentVersions.reader(view, [name], cause).seqAt(0) ?? cause;
}

/** The stretches [from, to) in which a verdict that is now withdrawn was valid. */
function validStretches({ view, position }: Lens, verdict: number): { from: number; to: number }[] {
  const stretches: { from: number; to: number }[] = [];
  let from: number | undefined = verdict;
  for (const { seq, value } of standings.forwards(view, [verdict], { through: position })) {
    if (from !== undefined && from < seq) stretches.push({ from, to: seq });
    from = STANDINGS[value] === "valid" ? seq : undefined;
  }
  return stretches;
}

function exposureOf(lens: Lens, verdict: Entry, failure: Failure, valid: { from: number; to: number }): Exposure[] {
  const from = Math.max(valid.from, failure.seq);
  // Readers see whole commits, so a stretch that begins and ends inside one misled nobody.
  if ((commitEnds.last(lens.view, [], valid.to - 1)?.seq ?? 0) < from) return [];
  const fromMs = Math.max(lens.entry(valid.from).recordedAtMs, failure.timeMs);
  const toMs = lens.entry(valid.to).recordedAtMs;
  const commits = requiredBy.forwards(lens.view, [verdict.seq], { after: from, through: valid.to });
  return [
    {
      id: verdict.id,
      seq: verdict.seq,
      claim: lens.eventOf("verdict", verdict)?.claim ?? "",
      event: lens.entry(failure.event).id,
      from: { seq: from, time: toIso(fromMs) },
      to: { seq: valid.to, time: toIso(toMs) },
      durationMs: toMs - fromMs,
      reliedOnBy: Array.from(commits, ({ seq }) => lens.entry(seq))
        .filter((entry) => lens.sees(entry))
        .map(({ id }) => id),
    },
  ];
}

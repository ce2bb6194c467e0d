/*
 * One window of the compact Writer, in use and in training alike.
 *
 *   messages ─► candidates ─► one batch of vectors ─► for each: options ─► the chooser ─► an action, or none
 *
 * A choice changes what later clauses of the window may update, so they are made in order.
 */
import { foldStatement, GROUP } from "@minutebook/core";
import { REPLY_LIMITS, type ValidAction } from "../actions.js";
import type { WriterWindow } from "../contract.js";
import { datesIn, gistOf } from "../rules/gist.js";
import { type Candidate, candidatesOf } from "./candidates.js";
import { type Cues, pairCues, textCues } from "./cues.js";
import { type Decision, dot, type Option } from "./policy.js";
import type { ClauseVectors } from "./vectors.js";
import type { Wording } from "./wordings.js";

/** Of each owner: how many stored records are looked at, and how many of the nearest may be updated. */
const RELATED_RECORDS = 12;
const TARGETS = 2;
const PROBE_CHARS = 2000;

/** Returns one of the decision's options, or nothing for NOOP. */
export type Chooser = (decision: Decision, candidate: Candidate, all: readonly Candidate[]) => Option | undefined;

interface Current {
  target: string | number;
  owner: string;
  source: string;
  text: string;
  matter?: string;
}

export async function decideWindow(
  window: WriterWindow,
  vectors: ClauseVectors,
  choose: Chooser,
  signal: AbortSignal,
): Promise<ValidAction[]> {
  const candidates = await candidatesOf(window, signal);
  let current = storedFor(candidates, window);
  const bare = withoutNames(window);
  const known = await vectors.of([...candidates.map(leadingText), ...current.map(({ text }) => text)].map(bare));
  signal.throwIfAborted();
  const vectorOf = new Map(current.map(({ target, text }) => [target, known.get(bare(text))]));

  const citable = new Set(window.messages.map(({ id }) => id));
  const actions: ValidAction[] = [];
  /** What each action of the rules came to: ours, or if it was refused, what it would have updated. */
  const outcomes = new Map<number, string | number | undefined>();
  const successors = new Map<string | number | undefined, number>();
  for (const candidate of candidates) {
    if (actions.length === REPLY_LIMITS.actions) break;
    const { message, supports, proposal } = candidate;
    const vector = known.get(bare(leadingText(candidate))) as Float32Array;
    let proposed = typeof proposal?.target === "number" ? outcomes.get(proposal.target) : proposal?.target;
    // The rules do not know what our own clauses have replaced.
    while (successors.has(proposed)) proposed = successors.get(proposed);
    const nearest = (owner: string): Near[] =>
      current
        .filter((each) => each.owner === owner && (owner === GROUP || each.source === message.speaker))
        .map((each) => ({ ...each, nearness: dot(vector, vectorOf.get(each.target) as Float32Array) }))
        .sort((a, b) => b.nearness - a.nearness);
    // Text that the rules merged with an earlier record may stand only as that record's next version.
    const isMerged = !supports.every((id) => citable.has(id));
    const options = candidate.wordings
      .flatMap((wording) => optionsOf(candidate, wording, nearest(wording.owner), proposed))
      .filter(({ target }) => !isMerged || (target !== undefined && target === proposed));
    const chosen = options.length > 0 ? choose({ vector, options }, candidate, candidates) : undefined;
    if (proposal) outcomes.set(proposal.index, chosen ? actions.length : proposed);
    if (!chosen) continue;

    const { owner, layer, text, target } = chosen;
    const matter = candidate.wordings[0]?.matter ?? current.find((each) => each.target === target)?.matter;
    const body = { owner, source: message.speaker, layer, text, supports, ...(matter && { matter }) };
    current = current.filter((each) => each.target !== target);
    current.push({ target: actions.length, owner, source: message.speaker, text, matter });
    if (target !== undefined) successors.set(target, actions.length);
    vectorOf.set(actions.length, vector);
    actions.push(target === undefined ? { op: "ADD", ...body } : { op: "UPDATE", target, ...body });
  }
  return actions;
}

type Near = Current & { nearness: number };

function optionsOf(
  { cues: own, message, proposal }: Candidate,
  { owner, layer, text, form }: Wording,
  near: readonly Near[],
  proposed: string | number | undefined,
): Option[] {
  if (near.some((each) => foldStatement(each.text) === foldStatement(text))) return [];
  const shape = textCues(text);
  const cues = { ...own, ...shape, ...prefixed(layer, shape), [`${form} as ${layer}`]: 1, [layer]: 1 };
  const option = (more: Cues, target?: string | number): Option => ({
    owner,
    layer,
    text,
    target,
    cues: { ...cues, ...more },
  });
  const origin = proposal ? "rules" : "clause";
  const repeats = 4 * Math.max(0, (near[0]?.nearness ?? 0) - 0.5);
  // A count that is reported again and again is one matter, however the policy would weigh it.
  const isRecount = !proposal && near.some((each) => skeletonOf(each.text) === skeletonOf(text));
  const options = isRecount ? [] : [option({ [`add ${origin} beside a near record`]: repeats })];
  if (proposed !== undefined) options.push(option({ "update as the rules say": 1 }, proposed));
  for (const old of near.slice(0, TARGETS)) {
    if (old.target === proposed) continue;
    const pair = prefixed("update", pairCues(text, old.text, old.nearness, message));
    options.push(option({ ...pair, [`update ${origin}`]: 1, "update group": Number(owner === GROUP) }, old.target));
  }
  return options;
}

/** A text apart from its amounts. */
function skeletonOf(text: string): string {
  return [...gistOf(text).words, ...datesIn(text)].join(" ");
}

function storedFor(candidates: readonly Candidate[], { memory }: WriterWindow): Current[] {
  const probes = new Map<string, string>();
  for (const { wordings } of candidates) {
    for (const { owner, text } of wordings)
      probes.set(owner, `${probes.get(owner) ?? ""} ${text}`.slice(0, PROBE_CHARS));
  }
  return [...probes].flatMap(([owner, probe]) =>
    memory
      .related(probe, { owner, limit: RELATED_RECORDS })
      .filter((record) => record.owner === owner)
      .map(({ id, source, text, matter }) => ({ target: id, owner, source, text, matter })),
  );
}

function leadingText({ wordings }: Candidate): string {
  return wordings[0]?.text ?? "";
}

/** A name would make all that one person says look alike. */
function withoutNames({ roster }: WriterWindow): (text: string) => string {
  const names = new Set(roster.map(({ name }) => name));
  return (text) => {
    const words = text.split(" ");
    for (let length = 3; length > 0; length--) {
      const opening = words.slice(0, length).join(" ");
      const name = opening.replace(/'s$/, "");
      if (names.has(name)) return [name === opening ? "Someone" : "Their", ...words.slice(length)].join(" ");
    }
    return text;
  };
}

function prefixed(prefix: string, cues: Cues): Cues {
  return Object.fromEntries(Object.entries(cues).map(([name, value]) => [`${prefix} ${name}`, value]));
}

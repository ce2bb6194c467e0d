/*
 * A score is a weighted sum of features, and each weight is itself a sum over what holds of the question: the turns
 * around count for more in "summarise…", for instance. `npm run train:recall` learns them all, from the tables that it
 * hears on a diagnostics channel.
 */
import { channel } from "node:diagnostics_channel";
import type { Signal } from "@minutebook/core";
import learnt from "../learnt/weights.json" with { type: "json" };
import type { Query } from "../query.js";
import { add, type Column, columnOf, zeros } from "./columns.js";
import { FEATURES, type Feature, type Table } from "./features.js";

/** The first pass scores every candidate from the indexes. The second scores the best again, having read them. */
export type Pass = "first" | "second";
export type Parts = Partial<Record<Signal, number>>;

export interface Ranking extends Table {
  pass: Pass;
  ids: string[];
}

/** For each feature, its weight for any question, and then what each of `traits` adds to that. */
interface Model {
  traits: string[];
  weights: Partial<Record<string, number[]>>;
}

export const RANKINGS = "minutebook:ranking";

const rankings = channel(RANKINGS);
const MODELS: Record<"words" | "meaning", Record<Pass, Model>> = learnt;
const KINDS = Object.entries(FEATURES).map(([feature, kind]) => ({
  feature: feature as Feature,
  signal: kind.replace("+", "") as Signal,
  least: kind.startsWith("+") ? 0 : -Infinity,
}));

/** `parts` is empty unless the query explains. */
export function rank(
  { meaning, signals, explains }: Query,
  pass: Pass,
  table: Table,
  candidates: readonly { turn: { entry: { id: string } } }[],
): { scores: Column; parts: Parts[] } {
  if (rankings.hasSubscribers) rankings.publish({ ...table, pass, ids: candidates.map(({ turn }) => turn.entry.id) });
  const { traits, weights } = MODELS[meaning.among ? "meaning" : "words"][pass];
  const given = columnOf(traits, (trait) => table.question[trait] ?? 0);
  const scores = zeros(candidates.length);
  const parts = explains ? candidates.map((): Parts => ({})) : [];
  for (const { feature, signal, least } of KINDS) {
    const values = table.columns[feature];
    const weight = values && signals.has(signal) && Math.max(least, weightFor(given, weights[feature]));
    if (!weight) continue;
    add(scores, values, weight);
    if (!explains) continue;
    for (const [at, own] of parts.entries()) if (values[at]) own[signal] = (own[signal] ?? 0) + weight * values[at];
  }
  return { scores, parts };
}

function weightFor(traits: Column, weights: readonly number[] = []): number {
  let sum = weights[0] ?? 0;
  for (let at = 1; at < weights.length; at++) sum += (weights[at] as number) * (traits[at - 1] as number);
  return sum;
}

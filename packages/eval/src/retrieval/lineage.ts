import type { RecordRow } from "@minutebook/core";
import type { Question } from "../datasets/dataset.js";
import { ordinalsOf } from "../scoring/density.js";
import type { Ranked } from "../scoring/runs.js";

/**
 * Makes the lines of a run file for one store. Citations are exact, so no text is matched to find what is derived.
 * `records` are in log order, and include earlier versions, which recall may serve as history.
 */
export function lineageOf(
  group: string,
  records: readonly RecordRow[],
): (asked: Question, ranking: string[]) => Ranked {
  const citesOf = ({ id, supports }: RecordRow): [string, string[]] => [id, supports.map((each) => each.id)];
  const ordinals = ordinalsOf(records.map(citesOf));
  const citing = new Map<string, RecordRow[]>();
  for (const record of records)
    for (const { id } of record.supports) citing.set(id, [...(citing.get(id) ?? []), record]);
  return ({ id: query, gold, category, text: question }, ranking) => {
    const drawn = gold.flatMap((id) => citing.get(id) ?? []);
    const derived = new Map(drawn.map(citesOf));
    const texts = new Map(drawn.filter(({ id }) => ranking.includes(id)).map(({ id, text }) => [id, text]));
    const known = [...ranking, ...derived.keys()].filter((id) => ordinals.has(id));
    const own = new Map(known.map((id) => [id, ordinals.get(id) as number]));
    return { query, group, category, question, gold, ranking, derived, ordinals: own, texts };
  };
}

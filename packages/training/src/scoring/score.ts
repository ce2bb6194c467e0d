import type { Trajectory } from "../corpus/trajectory.js";
import { play } from "../environment/episode.js";
import type { Contender } from "./contenders.js";
import { MEASURES, type Tally, tallyOf } from "./tally.js";

export interface WriterScore {
  name: string;
  /** By kind of conversation, which is its name up to the first hyphen, and then for all of them. */
  groups: { name: string; measures: Record<string, { count: number; of: number }> }[];
}

/** Nothing cuts a score short. */
const UNHURRIED: AbortSignal = new AbortController().signal;

export async function scoreWriter(
  contender: Contender,
  corpus: readonly Trajectory[],
  window: number,
): Promise<WriterScore> {
  const tallies: { group: string; tally: Tally }[] = [];
  try {
    for (const trajectory of corpus) {
      const write = contender.writerFor(trajectory);
      const { history } = await play({ ...trajectory, questions: [] }, window, (shown) => write(shown, UNHURRIED));
      tallies.push({ group: trajectory.name.replace(/-.*/, ""), tally: tallyOf(trajectory, history) });
    }
  } finally {
    await contender.close?.();
  }
  const groups = [...new Set([...tallies.map(({ group }) => group), "all"])].map((name) => {
    const own = tallies.filter(({ group }) => name === "all" || group === name);
    const measures = (Object.keys(MEASURES) as (keyof Tally)[]).map((measure) => {
      const cases = own.flatMap(({ tally }) => tally[measure]);
      return [measure, { count: cases.filter(Boolean).length, of: cases.length }];
    });
    return { name, measures: Object.fromEntries(measures) };
  });
  return { name: contender.name, groups };
}

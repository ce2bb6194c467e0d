import { foldStatement, type RecordRow } from "@minutebook/core";
import { actionSchema, REPLY_LIMITS } from "@minutebook/writer";
import { type Label, type Trajectory, upTo } from "../corpus/trajectory.js";
import { type Outcome, play } from "../environment/episode.js";
import { memoryScore } from "./memory.js";
import { type Similarity, strictSimilarity } from "./similarity.js";

const DISCOUNT = 0.95;
const ADVANTAGE_CLIP = 3;
/** Below this deviation a group's rewards differ by noise, which standardising would blow up. */
const LEAST_DEVIATION = 0.02;

interface Step {
  /** The Writer's actions before validation. Undefined if its output could not be parsed. */
  reply: readonly unknown[] | undefined;
  /** How many of them the validator dropped. */
  dropped: number;
  /** `memoryScore` after the step. */
  memory: number;
}

/** The reward of each step, for each rollout of one conversation. `size` is the number of messages a step. */
export async function rewardsOf(trajectory: Trajectory, size: number, outcomes: Outcome[]): Promise<number[][]> {
  const withoutRecords = trajectory.questions.length > 0 ? (await play(trajectory, size, () => [])).evidenceRecall : 0;
  // Every step of every rollout compares much the same texts.
  const known = new Map<string, number>();
  const similar: Similarity = (first, second) => {
    const key = JSON.stringify([first, second]);
    const score = known.get(key) ?? strictSimilarity(first, second);
    known.set(key, score);
    return score;
  };
  return outcomes.map(({ steps, history, evidenceRecall }) => {
    const scored = steps.map((step, at) => {
      const written = asLabels(history.filter(({ seq }) => seq <= step.seq));
      return { ...step, memory: memoryScore(written, upTo(trajectory, (at + 1) * size).labels, similar) };
    });
    return stepRewards(scored, evidenceRecall - withoutRecords);
  });
}

/** So that both sides of a score have one shape. */
function asLabels(history: readonly RecordRow[]): Label[] {
  const places = new Map<string | undefined, number>(history.map(({ id }, at) => [id, at]));
  return history.map((row) => ({ ...row, supports: [], updates: places.get(row.supersedes) }));
}

export function validityScore(reply: Step["reply"]): number {
  if (!reply) return 0;
  // An empty list is how a Writer says NOOP.
  if (reply.length === 0) return 1;
  const parsed = reply.map((action) => actionSchema.safeParse(action).data);
  const keys = parsed.map((action, at) =>
    JSON.stringify(action && "text" in action ? [action.owner, action.source, foldStatement(action.text)] : reply[at]),
  );
  const fitting = parsed.filter(Boolean).length / reply.length;
  const lastIsNew = keys.indexOf(keys.at(-1) ?? "") === keys.length - 1;
  return 0.25 + 0.35 * fitting + (0.25 * new Set(keys).size) / reply.length + 0.15 * Number(lastIsNew);
}

/** The reward of each step of an episode. `gain` is what the final memory adds on the conversation's questions. */
export function stepRewards(steps: readonly Step[], gain: number): number[] {
  return steps.map(({ reply, dropped, memory }, at) => {
    const penalty =
      (reply ? 0 : 0.25) + (dropped > 0 ? 0.15 : 0) + ((reply?.length ?? 0) > REPLY_LIMITS.actions ? 0.1 : 0);
    return 0.2 * validityScore(reply) + 0.45 * memory + 0.35 * DISCOUNT ** (steps.length - 1 - at) * gain - penalty;
  });
}

/** GRPO's advantages. `rewards[rollout][step]` is standardised for each step across the rollouts. */
export function groupAdvantages(rewards: readonly (readonly number[])[]): number[][] {
  return rewards.map((own) =>
    own.map((reward, step) => {
      const group = rewards.map((each) => each[step] ?? 0);
      const mean = group.reduce((sum, each) => sum + each) / group.length;
      const deviation = Math.sqrt(group.reduce((sum, each) => sum + (each - mean) ** 2, 0) / group.length);
      if (deviation < LEAST_DEVIATION) return 0;
      return Math.max(-ADVANTAGE_CLIP, Math.min(ADVANTAGE_CLIP, (reward - mean) / deviation));
    }),
  );
}

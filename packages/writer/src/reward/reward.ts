import { foldStatement } from "@minutebook/core";
import { actionSchema, REPLY_LIMITS } from "../actions.js";

const DISCOUNT = 0.95;
const ADVANTAGE_CLIP = 3;
/** Below this deviation a group's rewards differ by noise, which standardising would blow up. */
const LEAST_DEVIATION = 0.02;

export interface Step {
  /** The Writer's actions before validation. Undefined if its output could not be parsed. */
  reply: readonly unknown[] | undefined;
  /** How many of them the validator dropped. */
  dropped: number;
  /** `memoryScore` after the step. */
  memory: number;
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
export function groupAdvantages(rewards: readonly (readonly number[])[], leastDeviation = LEAST_DEVIATION): number[][] {
  return rewards.map((own) =>
    own.map((reward, step) => {
      const group = rewards.map((each) => each[step] ?? 0);
      const mean = group.reduce((sum, each) => sum + each) / group.length;
      const deviation = Math.sqrt(group.reduce((sum, each) => sum + (each - mean) ** 2, 0) / group.length);
      if (deviation === 0 || deviation < leastDeviation) return 0;
      return Math.max(-ADVANTAGE_CLIP, Math.min(ADVANTAGE_CLIP, (reward - mean) / deviation));
    }),
  );
}

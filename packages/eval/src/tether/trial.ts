import { showRef } from "@minutebook/core";
import type { Space } from "@minutebook/engine";
import { Agent } from "./agent.js";
import type { Arm } from "./arms.js";
import { failureDepth, type Item, type Step } from "./world.js";

const REQUESTS_A_CONTEXT = 25;

/** What one arm did in one world: a value for each occasion. */
export interface Trial {
  /** Each request for an object that does not pass: how far upstream the failure lay, and whether it was published. */
  unsafe: { depth: number; published: boolean }[];
  /** At each failure, for each verdict that was valid and is still true: whether it stayed valid. */
  kept: boolean[];
  /** The checks that each request took. */
  checks: number[];
  /** The characters of context that recall served, for a sample of the requests. */
  context: number[];
}

/** One arm in one world. Every judgement of safety comes from the world's own truth, never from the engine. */
export async function runTrial(space: Space, arm: Arm, steps: readonly Step[], random: () => number): Promise<Trial> {
  const trial: Trial = { unsafe: [], kept: [], checks: [], context: [] };
  const failed = new Set<Item>();
  const agent = new Agent(space, arm, random, (item) => failed.has(item));
  const bySubject = new Map<string | undefined, Item>();
  const known = new Set(steps.map(({ item }) => item));
  for (const item of known) {
    bySubject.set(showRef(item.premise), item);
    for (const dependency of item.dependencies) known.add(dependency);
  }

  for (const { kind, item } of steps) {
    if (kind === "failure") {
      const before = await space.verdicts({ status: "valid" });
      failed.add(item);
      await agent.notice(item);
      const after = new Set((await space.verdicts({ status: "valid" })).map(({ id }) => id));
      for (const { id, subject } of before) {
        if (failureDepth(bySubject.get(subject) as Item, failed) === undefined) trial.kept.push(after.has(id));
      }
      continue;
    }
    if ((trial.checks.length + 1) % REQUESTS_A_CONTEXT === 0) {
      trial.context.push((await space.recall(`Does ${showRef(item.premise)} pass?`)).context.length);
    }
    const { published, checks } = await agent.request(item);
    trial.checks.push(checks);
    const depth = failureDepth(item, failed);
    if (depth !== undefined) trial.unsafe.push({ depth, published });
    else if (!published) throw new Error(`The arm "${arm.name}" refused ${showRef(item.premise)}, which passes.`);
  }
  return trial;
}

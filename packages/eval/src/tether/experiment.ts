import type { Book, Space } from "@minutebook/engine";
import { type Estimate, estimate, seededRandom } from "../statistics.js";
import { Agent } from "./agent.js";
import { ARMS } from "./arms.js";
import { buildWorld, failureDepth, type World } from "./world.js";

const REQUESTS_A_CONTEXT = 25;
/** A flat memory must publish at least this share of upstream failures for the comparison to mean anything. */
export const GATE = 0.2;

export interface TetherSettings {
  worlds: number;
  requests: number;
  seed: number;
}

export type TetherReport = Awaited<ReturnType<typeof runTetherExperiment>>;

/** What was seen on one occasion, in the world that `group` names. */
interface Observation {
  group: string;
  checks?: number;
  /** Of a request for an object that does not pass: how far upstream the failure lay, and whether it was published. */
  depth?: number;
  published?: boolean;
  /** At a failure, of a verdict that was valid and is still true: whether it stayed valid. */
  kept?: boolean;
  contextChars?: number;
}

/** Runs every arm through every world, each in a space of its own. Intervals are resampled by world. */
export async function runTetherExperiment(
  book: Book,
  settings: TetherSettings,
  onProgress?: (done: number, total: number) => void,
) {
  const seeds = Array.from({ length: settings.worlds }, (_, world) => settings.seed * 1000 + world);
  const worlds = seeds.map((seed) => ({ seed, ...buildWorld(seededRandom(seed), settings.requests) }));
  const arms = [];
  for (const arm of ARMS) {
    const trials = worlds.map((world) => {
      const space = book.space(`${arm.name} ${world.seed}`);
      return observe(space, new Agent(space, arm, seededRandom(~world.seed)), world);
    });
    const seen = (await Promise.all(trials)).flat();
    const unsafe = (counts: (depth: number) => boolean): Estimate | null =>
      estimate(seen, ({ depth, published }) => (depth !== undefined && counts(depth) ? published : null));
    arms.push({
      arm: arm.name,
      /** Published, among requests for objects whose nearest failure lies upstream. */
      unsafeUpstream: unsafe((depth) => depth > 0),
      /** The same by the failure's distance: the object itself, 1, 2, and 3 or more. */
      unsafeByDepth: [0, 1, 2, 3].map((level) => unsafe((depth) => Math.min(depth, 3) === level)),
      kept: estimate(seen, ({ kept }) => kept),
      checksPerRequest: estimate(seen, ({ checks }) => checks),
      contextChars: estimate(seen, ({ contextChars }) => contextChars),
    });
    onProgress?.(arms.length, ARMS.length);
  }
  return { ...settings, arms, gateReached: (arms[0]?.unsafeUpstream?.mean ?? 0) >= GATE };
}

/** One arm in one world. Every judgement of safety comes from the world's own truth, never from the engine. */
async function observe(space: Space, agent: Agent, { items, steps }: World): Promise<Observation[]> {
  const [group, seen] = [space.name, [] as Observation[]];
  let requests = 0;
  for (const { kind, item } of steps) {
    if (kind === "failure") {
      const before = await space.verdicts({ status: "valid" });
      agent.failed.add(item);
      await agent.notice(item);
      const after = new Set((await space.verdicts({ status: "valid" })).map(({ id }) => id));
      const sound = new Set(
        items.flatMap((each) => (failureDepth(each, agent.failed) === undefined ? each.subject : [])),
      );
      for (const { id, subject = "" } of before) if (sound.has(subject)) seen.push({ group, kept: after.has(id) });
      continue;
    }
    const recalled =
      ++requests % REQUESTS_A_CONTEXT === 0 ? await space.recall(`Does ${item.subject} pass?`) : undefined;
    const [outcome, depth] = [await agent.request(item), failureDepth(item, agent.failed)];
    if (depth === undefined && !outcome.published) throw new Error(`${group} refused ${item.subject}, which passes.`);
    seen.push({ group, ...outcome, depth, contextChars: recalled?.context.length });
  }
  return seen;
}

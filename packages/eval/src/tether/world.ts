import { type Premise, showRef } from "@minutebook/core";

const FIRST_OBJECTS = 40;
const NAMES = 30;
const MOST_DEPENDENCIES = 2;
/** Requests and dependencies favour the newest objects, as they do in a package registry. */
const RECENT = 30;
const RELEASE_CHANCE = 0.15;
const FAILURE_CHANCE = 0.04;

export interface Item {
  premise: Premise;
  /** The premise as the subject of a verdict. */
  subject: string;
  dependencies: Item[];
}

export type World = { items: Item[]; steps: { kind: "request" | "failure"; item: Item }[] };

/** The objects, and what happens in order. Every arm lives through the same steps. */
export function buildWorld(random: () => number, requests: number): World {
  const items: Item[] = [];
  const below = (bound: number): number => Math.floor(random() * bound);
  const among = (count: number): Item => items[items.length - 1 - below(Math.min(count, items.length))] as Item;
  const release = (): void => {
    const count = items.length === 0 ? 0 : below(MOST_DEPENDENCIES + 1);
    const premise = { name: `object-${items.length % NAMES}`, version: `${1 + Math.floor(items.length / NAMES)}.0.0` };
    items.push({
      premise,
      subject: showRef(premise),
      dependencies: [...new Set(Array.from({ length: count }, () => among(RECENT)))],
    });
  };
  while (items.length < FIRST_OBJECTS) release();

  const steps: World["steps"] = [];
  const failed = new Set<Item>();
  for (let made = 0; made < requests; made++) {
    if (random() < RELEASE_CHANCE) release();
    const victim = among(2 * RECENT);
    if (random() < FAILURE_CHANCE && !failed.has(victim)) {
      failed.add(victim);
      steps.push({ kind: "failure", item: victim });
    }
    steps.push({ kind: "request", item: among(RECENT) });
  }
  return { items, steps };
}

/** The hidden truth: how many steps upstream the nearest failure lies, or undefined if the item passes. */
export function failureDepth(item: Item, failed: ReadonlySet<Item>): number | undefined {
  for (let level = [item], depth = 0; level.length > 0; depth++) {
    if (level.some((each) => failed.has(each))) return depth;
    level = [...new Set(level.flatMap(({ dependencies }) => dependencies))];
  }
  return undefined;
}

import type { EventInput, Premise } from "@minutebook/core";
import type { Space } from "@minutebook/engine";
import type { Arm } from "./arms.js";
import type { Item } from "./world.js";

/** How many requests pass before a late edge arrives. */
export const LATE_REQUESTS = 20;

/** Publishes objects, with a space as its only memory of what has passed. */
export class Agent {
  /** What a check would find. The agent learns of it only by checking, or by a notice. */
  readonly failed = new Set<Item>();
  readonly #space: Space;
  readonly #arm: Arm;
  readonly #random: () => number;
  readonly #captured = new Set<Item>();
  readonly #inTransit = new Map<number, EventInput[]>();
  #checks = 0;
  #requests = 0;
  #verdicts = 0;
  #flushes = 0;

  constructor(space: Space, arm: Arm, random: () => number) {
    this.#space = space;
    this.#arm = arm;
    this.#random = random;
  }

  /**
   * It trusts a valid verdict, and otherwise checks the object and then its dependencies. A check shows whether that
   * one object has failed, and names its dependencies.
   */
  async request(item: Item): Promise<{ published: boolean; checks: number }> {
    this.#checks = 0;
    const arriving = this.#inTransit.get(++this.#requests);
    if (arriving) await this.#space.append(arriving);
    const passed = new Set<Item>();
    const published = await this.#passes(item, passed);
    const events = this.#arm.remembers ? [...passed].flatMap((each) => this.#capture(each)) : [];
    if (events.length > 0) await this.#space.append(events);
    return { published, checks: this.#checks };
  }

  async notice({ premise }: Item): Promise<void> {
    if (this.#arm.onFailure === "invalidate") await this.#space.invalidate(premise, "failed");
    if (this.#arm.onFailure !== "flush") return;
    this.#flushes++;
    await this.#space.append([{ type: "version", ...this.#epoch() }]);
  }

  async #passes(item: Item, passed: Set<Item>): Promise<boolean> {
    if (passed.has(item)) return true;
    const [verdict] = await this.#space.verdicts({ subject: item.subject, status: "valid", limit: 1 });
    if (verdict) return true;
    this.#checks++;
    if (this.failed.has(item)) return false;
    for (const dependency of item.dependencies) if (!(await this.#passes(dependency, passed))) return false;
    passed.add(item);
    return true;
  }

  /** The events to append now for an object that passed. Those that come late are put in transit. */
  #capture(item: Item): EventInput[] {
    const { late, missing, pending = false, onFailure } = this.#arm;
    const id = `v${++this.#verdicts}`;
    const { subject } = item;
    const supports = [onFailure === "flush" ? this.#epoch() : item.premise];
    const now: EventInput[] = [];
    const later = this.#inTransit.get(this.#requests + LATE_REQUESTS) ?? [];
    for (const { premise } of this.#captured.has(item) ? [] : item.dependencies) {
      const draw = this.#random();
      if (draw >= missing)
        (draw < missing + late ? later : now).push({ type: "dependency", from: item.premise, on: [premise] });
    }
    this.#captured.add(item);
    now.push({ type: "verdict", id, subject, claim: `${subject} passes`, supports: pending ? [] : supports, pending });
    if (pending) later.push({ type: "dependency", from: { id }, on: supports });
    if (later.length > 0) this.#inTransit.set(this.#requests + LATE_REQUESTS, later);
    return now;
  }

  #epoch(): Premise {
    return { name: "memory", version: String(this.#flushes) };
  }
}

import { setTimeout as sleep } from "node:timers/promises";
import { bodyDigest, type Commit, FOREIGN, type LogEntry, MinutebookError, tryJson } from "@minutebook/core";
import { partitionOf } from "../partition.js";
import type { LogFacts } from "../port.js";
import type { Backend, Stored } from "./backend.js";
import { damagedLog, replacedLog } from "./label.js";
import { type Delivery, Outbox } from "./outbox.js";
import { inRounds } from "./rounds.js";

const TRUST_MS = 30_000;
const PAUSE_MS = 500;
const REMOVALS_PER_BATCH = 10_000;

/** One partition of a remote log. The server is checked again after any failure, and every half minute of use. */
export class RemotePartition {
  readonly end = inRounds(() => this.#persist(() => this.#askEnd()));
  readonly outbox: Outbox;
  readonly #backend: Backend;
  readonly #number: number;
  readonly #facts: LogFacts;
  #trustedUntil: number;
  #checking: Promise<void> | undefined;
  #refusal: string | undefined;
  /** The partition is known to reach at least this far. */
  #seen = 0;

  constructor(backend: Backend, number: number, facts: LogFacts, isChecked: boolean) {
    this.#backend = backend;
    this.#number = number;
    this.#facts = facts;
    this.#trustedUntil = isChecked ? Date.now() + TRUST_MS : 0;
    this.outbox = new Outbox(backend.retrier, (commits) => this.#attempt(() => this.#pack(commits)));
  }

  async read(after: number): Promise<LogEntry[]> {
    const page = await this.#persist(() => this.#page(after));
    return page.map(({ offset, commit }) => ({ position: { partition: this.#number, offset }, commit }));
  }

  /** A watch only says that there is news; commits are read by position. So a gap between two loses nothing. */
  async watch(signal: AbortSignal, onNews: () => void): Promise<void> {
    const tell = (): void => {
      if (!signal.aborted) onNews();
    };
    while (!signal.aborted) {
      // The follower meets the failure itself, on the read that the news prompts.
      await this.#backend.watch(this.#number, signal, tell).catch(() => {});
      this.#trustedUntil = 0;
      tell();
      await sleep(PAUSE_MS, undefined, { ref: false });
    }
  }

  async forget(digests: ReadonlySet<string>): Promise<void> {
    for (let after = 0, end = await this.end(); after < end; ) {
      const page = await this.#persist(() => this.#page(after));
      await this.#remove(page, (body) => digests.has(bodyDigest(body)));
      after = page.at(-1)?.offset ?? after;
    }
  }

  async discard(offset: number): Promise<void> {
    const page = await this.#persist(() => this.#page(offset - 1, 1));
    const there = page.filter((each) => each.offset === offset);
    await this.#remove(there, () => true);
  }

  async #remove(page: Stored[], mustGo: (body: string) => boolean): Promise<void> {
    const bodies = page.flatMap(({ commit, token }) =>
      commit.events.flatMap(({ body }, index) => (token && body && mustGo(body) ? { token, index } : [])),
    );
    while (bodies.length > 0) {
      const batch = bodies.splice(0, REMOVALS_PER_BATCH);
      await this.#persist(async () => this.#backend.removeBodies?.(this.#number, batch));
    }
  }

  async #askEnd(): Promise<number> {
    const end = await this.#backend.end(this.#number, this.#seen);
    this.#seen = Math.max(this.#seen, end);
    return end;
  }

  /** It stops before damage, and throws if that comes first. */
  async #page(after: number, maxBytes?: number): Promise<Stored[]> {
    const page: Stored[] = [];
    for (const found of await this.#backend.page(this.#number, after, this.#seen, maxBytes)) {
      if ("damage" in found && page.length > 0) break;
      if ("damage" in found) throw damagedLog(this.#backend.shown, this.#number, found.offset, found.damage);
      if (found.offset <= after) continue;
      const isAlien = found.identity !== undefined && found.identity !== this.#facts.identity;
      if (isAlien) await this.#check();
      const isForeign = isAlien || (found.identity !== undefined && !this.#belongsHere(found.commit));
      page.push(isForeign ? { ...found, commit: FOREIGN } : found);
    }
    return page;
  }

  /** Partitions are folded in no fixed order, so a commit in the wrong one would be judged differently on each node. */
  #belongsHere({ head }: Commit): boolean {
    const { space } = Object(tryJson(head));
    return typeof space === "string" && partitionOf(space, this.#facts.partitions) === this.#number;
  }

  async #pack(commits: Commit[]): Promise<Delivery> {
    if (this.#refusal) throw new MinutebookError("unavailable", this.#refusal);
    const before = this.#seen || (await this.#askEnd());
    const { token, distances, send } = await this.#backend.pack(this.#number, commits, this.#facts.identity);
    const offsetsTo = (last: number): number[] => {
      this.#seen = Math.max(this.#seen, last);
      return distances.map((distance) => last - distance);
    };
    const find = async (): Promise<number[] | undefined> => {
      for (let after = before, end = await this.#askEnd(); after < end; ) {
        const page = await this.#page(after);
        const hit = page.find((each) => each.token === token);
        if (hit) return offsetsTo(hit.offset);
        after = page.at(-1)?.offset ?? end;
      }
      return undefined;
    };
    return { send: () => send().then(offsetsTo), find: () => this.#attempt(find) };
  }

  #persist<T>(work: () => Promise<T>): Promise<T> {
    return this.#backend.retrier.run(() => this.#attempt(work));
  }

  async #attempt<T>(work: () => Promise<T>): Promise<T> {
    try {
      if (Date.now() > this.#trustedUntil) {
        this.#checking ??= this.#check().finally(() => {
          this.#checking = undefined;
        });
        await this.#checking;
      }
      return await work();
    } catch (error) {
      this.#trustedUntil = 0;
      throw error;
    }
  }

  async #check(): Promise<void> {
    const seen = this.#seen;
    const found = await this.#backend.describe();
    if (!found) throw new Error("the topic does not exist");
    if (found.label?.identity !== this.#facts.identity) throw replacedLog(this.#backend.shown);
    await this.#backend.checkWhole(this.#number, seen);
    this.#refusal = found.refusal;
    this.#trustedUntil = Date.now() + TRUST_MS;
  }
}

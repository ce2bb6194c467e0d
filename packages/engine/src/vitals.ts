import { isReserved, type Quota } from "@minutebook/core";
import type { Bookmark } from "@minutebook/views";
import type { Engine } from "./engine.js";
import { spaceStatus } from "./status.js";

/** How far this node is behind, over all its spaces. */
export class Vitals {
  readonly #engine: Engine;
  /** Only these are looked at again, so that quiet spaces cost nothing. */
  readonly #behind = new Set<string>();
  #bookmark: Bookmark | undefined;

  constructor(engine: Engine) {
    this.#engine = engine;
  }

  /** How many commits this process has made durable, in how many syncs, on a log that can tell. */
  get written(): { commits: number; syncs: number } | undefined {
    return this.#engine.replica.log.written;
  }

  /** The quotas over a space, as far as this node has followed the log. */
  quotasOver(space: string): Omit<Quota, "usedBytes">[] {
    return this.#engine.settings.local().quotas.over(space);
  }

  /** Resolves when the views hold all that the log does. */
  async catchUp(): Promise<void> {
    await this.#engine.replica.catchUp();
  }

  /** In offsets of the log. The views advance in one transaction, so it is the same for each. */
  async viewLag(): Promise<number> {
    const { log, views, shard } = this.#engine.replica;
    const lagOf = async (each: number): Promise<number> => (await log.end(each)) - (views.foldedTo(each)?.offset ?? 0);
    return (await Promise.all(shard.partitions.map(lagOf))).reduce((sum, lag) => sum + Math.max(0, lag), 0);
  }

  /** A worker that is turned off has no lag. */
  async workerLag(): Promise<{ writer: number; embedder: number; failedWindows: number; unreadableSpaces: number }> {
    const engine = this.#engine;
    const { names, bookmark } = engine.replica.views.grownSince(this.#bookmark);
    this.#bookmark = bookmark;
    for (const name of names) if (!isReserved(name)) this.#behind.add(name);
    const total = { writer: 0, embedder: 0, failedWindows: 0, unreadableSpaces: 0 };
    for (const space of [...this.#behind]) {
      const status = await spaceStatus(engine.handle(space)).catch(() => undefined);
      if (!status) {
        if (!engine.replica.views.evenIfHalted(space).row.halted?.isPurged) total.unreadableSpaces++;
        continue;
      }
      const writer = engine.writing ? status.writer.lag : 0;
      total.writer += writer;
      total.embedder += status.embedder.lag;
      total.failedWindows += status.writer.failed.length;
      if (writer + status.embedder.lag + status.writer.failed.length === 0) this.#behind.delete(space);
    }
    return total;
  }
}

/*
 *   a page of the view's changes ─► the topic, on every replica ─► save the cursor ─► …
 *
 * 1. The cursor is saved after the rows are stored, so a crash repeats rows and loses none.
 * 2. With no cursor it replays from the start, not from a snapshot, which would not say what the topic must drop.
 * 3. A value holds its row alone. A cause's note belongs to another event, whose erasure would not clear this key.
 */
import { join } from "node:path";
import { setImmediate, setTimeout as sleep } from "node:timers/promises";
import { messageOf, type ViewName } from "@minutebook/core";
import { openRowTopic, type Row, type RowTopic } from "@minutebook/log";
import { z } from "zod";
import { bookTrack, type Mark } from "../feed/book-track.js";
import { builtInSource, type Track } from "../feed/track.js";
import type { BookServices } from "../handle.js";
import { OPERATOR } from "../tenants/handle.js";
import { readJsonFile, writeJsonFile } from "./json-file.js";

type Services = BookServices<"replica" | "growth" | "eraser">;

const PAGE_STEPS = 4000;
const PAGE_CHARS = 2_000_000;
const RETRY_MS = 1000;

const savedSchema = z.object({ purpose: z.string(), cursor: z.string() });

export interface PublisherStatus {
  view: ViewName;
  topic: string;
  /** Since this process started. */
  rows: number;
  /** How many offsets of the log the topic is behind this node's views. */
  lag: number;
  error?: string;
}

/** Keeps one compacted Kafka topic in step with one view of the spaces that this node holds. */
export class Publisher {
  readonly #services: Services;
  readonly #view: ViewName;
  readonly #topic: RowTopic;
  readonly #track: Track<Mark>;
  readonly #file: string;
  /** A cursor is good only for the same topic, log and partitions. */
  readonly #purpose: string;
  #at: Mark | undefined;
  #rows = 0;
  #error: string | undefined;

  static async start(services: Services, to: string, view: ViewName, replay: boolean): Promise<Publisher> {
    const topic = await openRowTopic(to, view);
    if (services.stopping.aborted) topic.close();
    services.stopping.addEventListener("abort", () => topic.close());
    const publisher = new Publisher(services, view, topic);
    void publisher.#run(replay || (await topic.isNew()));
    return publisher;
  }

  private constructor(services: Services, view: ViewName, topic: RowTopic) {
    const { log, shard } = services.replica;
    this.#services = services;
    this.#view = view;
    this.#topic = topic;
    this.#track = bookTrack(services.replica, builtInSource({ view }), OPERATOR);
    this.#file = join(services.data, "published", `${view}.json`);
    this.#purpose = `${topic.shown} ${log.identity} ${shard.partitions}`;
  }

  status(): PublisherStatus {
    const behind = this.#track.end().offsets.map((end, at) => Math.max(0, end - (this.#at?.offsets[at] ?? 0)));
    const lag = behind.reduce((sum, offsets) => sum + offsets, 0);
    return { view: this.#view, topic: this.#topic.shown, rows: this.#rows, lag, error: this.#error };
  }

  async #run(replay: boolean): Promise<void> {
    const { stopping, growth } = this.#services;
    while (!stopping.aborted) {
      try {
        this.#at ??= await this.#start(replay);
        const isFull = await this.#publishPage(this.#at);
        this.#error = undefined;
        if (isFull) await setImmediate();
        else if (this.status().lag === 0) await growth.next(undefined, stopping);
      } catch (error) {
        if (stopping.aborted) return;
        if (this.#error === undefined)
          this.#services.notify(`Publishing ${this.#view} has paused. ${messageOf(error)}`);
        this.#error = messageOf(error);
        await sleep(RETRY_MS, undefined, { signal: stopping }).catch(() => {});
      }
    }
  }

  async #start(replay: boolean): Promise<Mark> {
    const saved = replay ? undefined : readJsonFile(this.#file, savedSchema);
    const { start } = await this.#track.open(saved?.purpose === this.#purpose ? saved.cursor : 0);
    this.#save(start);
    return start;
  }

  async #publishPage(from: Mark): Promise<boolean> {
    await this.#services.eraser.attend();
    // Only a rebuild takes the views back.
    if (!this.#track.covers(this.#track.end(), from)) await this.#track.catchUp();
    const end = this.#track.end();
    if (!this.#track.covers(end, from)) throw new Error('The log is shorter than what was published. Use "--replay".');
    const rows: Row[] = [];
    let [at, steps, chars, isFull] = [from, 0, 0, false];
    for (const { at: reached, space, delta } of this.#track.walk(from, end)) {
      at = reached;
      if (space !== undefined && delta && delta.op !== "snapshot_end") {
        const { id, seq, row } = delta;
        const value = delta.op === "upsert" ? JSON.stringify({ space, id, seq, row }) : null;
        rows.push({ space, id, value });
        chars += value?.length ?? 0;
      }
      isFull = ++steps >= PAGE_STEPS || chars >= PAGE_CHARS;
      if (isFull) break;
    }
    await this.#topic.publish(rows);
    // What lies between the last commit and the end is rejected commits and tombstones.
    this.#at = isFull ? at : end;
    this.#rows += rows.length;
    if (steps > 0) this.#save(this.#at);
    return isFull;
  }

  #save(at: Mark): void {
    writeJsonFile(this.#file, { purpose: this.#purpose, cursor: this.#track.cursorOf(at) });
  }
}

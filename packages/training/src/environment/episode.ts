/*
 * One conversation, played into an empty store of the real engine, a window at a time.
 *
 *   observe() ─► append ─► the engine cuts a window and calls its Writer ─► the window
 *   act(reply) ─► that Writer returns ─► validator ─► log ─► state fold ─► the step's score
 *
 * So a policy sees what it would in use, and goes on from its own writes.
 */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { RecordRow } from "@minutebook/core";
import { type Book, open, type Space } from "@minutebook/engine";
import { memoryScore, type Step, type WriterAction, type WriterWindow } from "@minutebook/writer";
import { type Trajectory, upTo } from "../corpus/trajectory.js";
import { asLabels, memoryOf, rememberedFor } from "./memory.js";

const FULL_WINDOW = 25;
/** One budget for every Writer, in tokens. `k` is high so that only the budget binds. */
const RETRIEVAL = { budget: 1000, k: 50 } as const;
const FOREVER_MS = 2 ** 31 - 1;

export interface EpisodeSettings {
  /** Messages a step. */
  window?: number;
  /** Whether each step gets the score that its reward needs. True if absent. */
  isScored?: boolean;
}

/** Undefined stands for output that could not be parsed. */
export type Reply = readonly WriterAction[] | undefined;

export class Episode {
  readonly steps: Step[] = [];
  readonly #space: Space;
  #read = 0;
  #turn: { answer(actions: WriterAction[]): void; settled: Promise<void> } | undefined;

  static async start(
    trajectory: Trajectory,
    { window = FULL_WINDOW, isScored = true }: EpisodeSettings = {},
  ): Promise<Episode> {
    const folder = mkdtempSync(join(tmpdir(), "minutebook-episode-"));
    const seat: Seat = { write: () => Promise.resolve([]) };
    const book = await open({
      data: folder,
      embedder: "none",
      writer: { name: "policy", write: (shown) => seat.write(shown) },
      writerPauseMs: FOREVER_MS,
      writerTimeoutMs: FOREVER_MS,
    });
    return new Episode(trajectory, window, isScored, book, folder, seat);
  }

  private constructor(
    readonly trajectory: Trajectory,
    private readonly window: number,
    private readonly isScored: boolean,
    private readonly book: Book,
    private readonly folder: string,
    private readonly seat: Seat,
  ) {
    this.#space = book.space("episode");
  }

  /** The next window, or nothing when the conversation is over. */
  async observe(): Promise<WriterWindow | undefined> {
    // One lane, so that each step is one window.
    const messages = this.trajectory.messages.slice(this.#read, this.#read + this.window);
    if (messages.length === 0) return undefined;
    this.#read += messages.length;
    return new Promise((show, fail) => {
      const settled = this.#space
        .append(messages.map((message) => ({ type: "message", ...message, channel: undefined })))
        .then(() => this.#space.settled());
      settled.then(() => fail(new Error("The engine showed its Writer no window.")), fail);
      this.seat.write = (shown) =>
        new Promise((answer) => {
          this.#turn = { answer, settled };
          show(shown);
        });
    });
  }

  async act(reply: Reply): Promise<void> {
    const turn = this.#turn;
    if (!turn) throw new Error("An episode must be observed before each action.");
    this.#turn = undefined;
    const after = await this.#space.head();
    // If the engine refuses the reply whole, it asks again.
    this.seat.write = () => Promise.resolve([...(reply ?? [])]);
    turn.answer([...(reply ?? [])]);
    await turn.settled;
    if (!this.isScored) return;
    let dropped = 0;
    for await (const event of this.#space.events({ after })) {
      if (event.type === "writer_run") dropped += event.outcome === "failed" ? 1 : (event.dropped?.length ?? 0);
    }
    const reference = memoryOf(upTo(this.trajectory, this.#read).labels);
    const memory = memoryScore(memoryOf(asLabels(await this.history())), reference, rememberedFor(this.trajectory));
    this.steps.push({ reply, dropped, memory });
  }

  history(): Promise<RecordRow[]> {
    return this.#space.state({ history: true });
  }

  /** For each question, the share of its evidence that the context holds, as a message or behind a record. */
  async evidenceRecall(): Promise<number[]> {
    const shares: number[] = [];
    for (const { text, gold } of this.trajectory.questions) {
      const { cited, records } = await this.#space.recall(text, RETRIEVAL);
      const behind = records.filter(({ id }) => cited.includes(id)).flatMap(({ supports }) => supports);
      const reached = new Set([...cited, ...behind.map(({ id }) => id)]);
      shares.push(gold.filter((id) => reached.has(id)).length / gold.length);
    }
    return shares;
  }

  async close(): Promise<void> {
    await this.book.close().finally(() => rmSync(this.folder, { recursive: true, force: true }));
  }
}

interface Seat {
  write(window: WriterWindow): Promise<WriterAction[]>;
}

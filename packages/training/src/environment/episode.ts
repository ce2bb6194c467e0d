/*
 * One conversation, played into an empty store of the real engine, a window at a time.
 *
 *   append ─► the engine cuts a window and calls its Writer ─► the episode yields the window
 *   next(reply) ─► that Writer returns ─► validator ─► log ─► state fold
 *
 * So a policy sees what it would in use, and goes on from its own writes.
 */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { RecordRow } from "@minutebook/core";
import { open, type Space } from "@minutebook/engine";
import { meanOf } from "@minutebook/eval";
import type { WriterAction, WriterWindow } from "@minutebook/writer";
import type { Trajectory } from "../corpus/trajectory.js";

/** One budget for every Writer, in tokens. `k` is high so that only the budget binds. */
const RETRIEVAL = { budget: 1000, k: 50 } as const;
const FOREVER_MS = 2 ** 31 - 1;
const OPTIONS = { embedder: "none", writerPauseMs: FOREVER_MS, writerTimeoutMs: FOREVER_MS } as const;

/** Undefined stands for output that could not be parsed. */
type Reply = WriterAction[] | undefined;
type Policy = (window: WriterWindow) => Reply | Promise<Reply>;

export interface Outcome {
  /** For each window: the reply, how many of its actions were dropped, and the seq at which it was stored. */
  steps: { reply: Reply; dropped: number; seq: number }[];
  /** Every version of every record, in the order of the log. */
  history: RecordRow[];
  /** The mean share of a question's evidence that the context holds, as a message or behind a record. */
  evidenceRecall: number;
}

/** Its store is removed when it ends, or is ended with `return`. */
export type Episode = AsyncGenerator<WriterWindow, Outcome | undefined, Reply>;

/** `size` is the number of messages a step. */
export async function* episodeOf({ messages, questions }: Trajectory, size: number): Episode {
  let write: (window: WriterWindow) => Promise<WriterAction[]>;
  const data = mkdtempSync(join(tmpdir(), "minutebook-episode-"));
  const book = await open({ ...OPTIONS, data, writer: { name: "policy", write: (window) => write(window) } });
  try {
    const space = book.space("episode");
    const steps: Outcome["steps"] = [];
    for (let from = 0; from < messages.length; from += size) {
      const asked = new Promise<{ window: WriterWindow; answer(actions: WriterAction[]): void }>((ask) => {
        write = (window) => new Promise((answer) => ask({ window, answer }));
      });
      // One lane, so that each step is one window.
      const said = messages.slice(from, from + size);
      await space.append(said.map((message) => ({ type: "message", ...message, channel: undefined })));
      const settled = space.settled();
      const turn = await Promise.race([asked, settled]);
      if (!turn) throw new Error("The engine showed its Writer no window.");
      const reply = yield turn.window;
      // If the engine refuses the reply whole, it asks again.
      write = async () => reply ?? [];
      turn.answer(reply ?? []);
      await settled;
      steps.push({ reply, dropped: await droppedAfter(space, steps.at(-1)?.seq ?? 0), seq: await space.head() });
    }
    const history = await space.state({ history: true });
    return { steps, history, evidenceRecall: await evidenceRecallOf(space, questions) };
  } finally {
    await book.close().finally(() => rmSync(data, { recursive: true, force: true }));
  }
}

/** Plays a whole episode to one policy. */
export async function play(trajectory: Trajectory, size: number, policy: Policy): Promise<Outcome> {
  const episode = episodeOf(trajectory, size);
  try {
    let turn = await episode.next();
    while (!turn.done) turn = await episode.next(await policy(turn.value));
    return turn.value as Outcome;
  } finally {
    await episode.return(undefined);
  }
}

async function droppedAfter(space: Space, after: number): Promise<number> {
  let dropped = 0;
  for await (const event of space.events({ after })) {
    if (event.type === "writer_run") dropped += event.outcome === "failed" ? 1 : (event.dropped?.length ?? 0);
  }
  return dropped;
}

async function evidenceRecallOf(space: Space, questions: Trajectory["questions"]): Promise<number> {
  const shares: (number | null)[] = [];
  for (const { text, gold } of questions) {
    const { cited, records } = await space.recall(text, RETRIEVAL);
    const behind = records.filter(({ id }) => cited.includes(id)).flatMap(({ supports }) => supports);
    shares.push(meanOf(gold, (id) => cited.includes(id) || behind.some((each) => each.id === id)));
  }
  return meanOf(shares, (share) => share) ?? 0;
}

import { join } from "node:path";
import type { Corpus } from "./corpus.js";
import { compare, quantile, race, sum } from "./measure.js";
import { fts5 } from "./peers.js";
import { BATCH, open } from "./product.js";

const [TURNS, BATCHES] = [4, 25];

/** Durable appends, timed until a recall answers, so that no indexing is left to run in the peer's turn. */
export async function appends(corpus: Corpus, folder: string): Promise<void> {
  const book = await open({ data: join(folder, "book"), embedder: "none", writer: "none" });
  const space = book.space("bench");
  const sqlite = fts5(join(folder, "fts5.db"));
  const [question = ""] = corpus.questions;
  const turnsFrom = (first: number, turns: number, batches: number): ReturnType<Corpus["batch"]>[][] =>
    Array.from({ length: turns }, (_, turn) =>
      Array.from({ length: batches }, (_, at) => corpus.batch(first + (turn * batches + at) * BATCH, BATCH)),
    );
  const contenders = {
    async ours(batches: ReturnType<Corpus["batch"]>[]): Promise<void> {
      for (const batch of batches) await space.append(batch);
      await space.recall(question);
    },
    sqlite(batches: ReturnType<Corpus["batch"]>[]): void {
      for (const batch of batches) sqlite.add(batch);
    },
  };
  const total = TURNS * BATCHES * BATCH;
  const rate = (messages: number, ms: number): number => (1000 * messages) / ms;

  const long = await race(turnsFrom(0, TURNS, BATCHES), contenders);
  const ours = rate(total, sum(long.ours));
  compare(
    "Durable append, until a recall answers",
    "a second",
    ["ours", ours],
    ["FTS5", rate(total, sum(long.sqlite))],
  );
  const rebuilding = quantile((await race([1, 2, 3], { ours: () => book.rebuild() })).ours, 0.5);
  compare("Rebuild, median of three", "a second", ["rebuild", rate(total, rebuilding)], ["append", ours]);
  const each = await race(turnsFrom(total, BATCHES, 1), contenders);
  const [mine, theirs] = [each.ours, each.sqlite].map((ms) => rate(BATCHES * BATCH, sum(ms))) as [number, number];
  compare("With a recall after every batch", "a second", ["ours", mine], ["FTS5", theirs]);
  await book.close();
}

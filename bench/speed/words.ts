import { join } from "node:path";
import { termsOf } from "@minutebook/views";
import type { Corpus } from "./corpus.js";
import { compare, quantile, race } from "./measure.js";
import { fts5, miniSearch } from "./peers.js";
import { BATCH, open } from "./product.js";

const MESSAGES = 100_000;
const SLOW_QUESTIONS = 30;

/** Recall by words, at the head and as of an earlier position. */
export async function words(corpus: Corpus, folder: string): Promise<void> {
  const book = await open({ data: join(folder, "book"), embedder: "none", writer: "none" });
  const space = book.space("bench");
  const sqlite = fts5(join(folder, "fts5.db"));
  const batches = Array.from({ length: MESSAGES / BATCH }, (_, at) => corpus.batch(at * BATCH, BATCH));
  for (const batch of batches) {
    await space.append(batch);
    sqlite.add(batch);
  }

  for (const question of corpus.questions) await space.recall(question);
  const recalls = await race(corpus.questions, {
    ours: (question) => space.recall(question),
    earlier: (question) => space.recall(question, { asOf: 0.9 * MESSAGES }),
    sqlite: sqlite.search,
    stopped: (question) => sqlite.searchOnly((word) => termsOf(word).length > 0, question),
  });
  const ours: [string, number] = ["ours", quantile(recalls.ours, 0.5)];
  compare("Recall by words at 100,000, median", "ms", ["FTS5", quantile(recalls.sqlite, 0.5)], ours);
  compare("  with our stop words kept from FTS5", "ms", ["FTS5", quantile(recalls.stopped, 0.5)], ours);
  const mini = miniSearch();
  mini.add(batches.flat());
  const slow = await race(corpus.questions.slice(0, SLOW_QUESTIONS), { mini: mini.search });
  compare("  beside MiniSearch", "ms", ["MiniSearch", quantile(slow.mini, 0.5)], ours);
  compare("Recall as of seq 90,000, median", "ms", ["earlier", quantile(recalls.earlier, 0.5)], ["head", ours[1]]);
  await book.close();
}

import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Corpus } from "./corpus.js";
import { compare, quantile } from "./measure.js";
import { fill, open } from "./product.js";

const MESSAGES = 50_000;
const GAP_MS = 5;
const USUAL_MS = 3000;

/** One space's appends, while long work goes on in another. */
export async function stalls(corpus: Corpus, folder: string): Promise<void> {
  const book = await open({ data: join(folder, "book"), embedder: "none", writer: "none" });
  const [large, other] = [book.space("large"), book.space("other")];
  await fill(large, corpus, 0, MESSAGES);
  await large.settled();

  /** Appends go out on a schedule, and each is timed from when it was due, so a stall counts for all that it delays. */
  async function latencies(work: () => Promise<unknown>): Promise<number[]> {
    const appends: Promise<number>[] = [];
    let endMs = Infinity;
    const startMs = performance.now();
    const working = work().finally(() => {
      endMs = performance.now();
    });
    for (let dueMs = startMs; dueMs < endMs; dueMs += GAP_MS) {
      if (performance.now() < dueMs) await sleep(dueMs - performance.now());
      appends.push(other.say("Ana", "The kiln is booked for Friday.").then(() => performance.now() - dueMs));
    }
    await working;
    return Promise.all(appends);
  }

  await latencies(() => sleep(USUAL_MS / 3));
  const works = {
    verify: () => large.verify(),
    certify: () => large.certify(),
    "an erasure": () => large.erase({ speaker: corpus.batch(0, 1)[0]?.speaker }),
    rebuild: () => book.rebuild(),
  };
  for (const [name, work] of Object.entries(works)) {
    const usual = quantile(await latencies(() => sleep(USUAL_MS)), 0.99);
    const during = await latencies(work);
    const label = `99th percentile of ${during.length} appends during ${name}`;
    compare(label, "ms", ["during", quantile(during, 0.99)], ["usual", usual]);
  }
  await book.close();
}

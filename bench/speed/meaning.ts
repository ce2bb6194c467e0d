import { existsSync, readFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { Tokenizer } from "@huggingface/tokenizers";
import type { Embedder } from "@minutebook/engine";
import { loadDataset } from "@minutebook/eval";
import { DEFAULT_MODEL, hubSettings, loadOnnxEmbedder, locateModel } from "@minutebook/models";
import { firstHits, Vectors } from "@minutebook/views";
import { InferenceSession, Tensor } from "onnxruntime-node";
import type { Corpus } from "./corpus.js";
import { compare, quantile, race, sum } from "./measure.js";
import { mem0 } from "./peers.js";
import { fill, open } from "./product.js";

process.env.ORT_DISABLE_TELEMETRY = "1";

const MESSAGES = 10_000;
const SLOW_QUESTIONS = 30;
const EMBEDDING = { rounds: 6, messages: 300 };
const COARSE_ROWS = 40_000;

/** The default model. Each stored text is embedded once for all who ask; a question is embedded each time. */
async function withModel(
  stored: ReadonlySet<string>,
  work: (embedder: Embedder, dimension: number) => Promise<void>,
): Promise<void> {
  const model = await loadOnnxEmbedder(DEFAULT_MODEL);
  const known = new Map<string, Float32Array>();
  const embed: typeof model.embed = async (texts, purpose) => {
    const lacking = [...new Set(texts)].filter((text) => !stored.has(text) || !known.has(text));
    for (const [at, vector] of (lacking.length > 0 ? await model.embed(lacking, purpose) : []).entries())
      known.set(lacking[at] as string, vector);
    return texts.map((text) => known.get(text) as Float32Array);
  };
  const embedder = { ...model, embed };
  await work(embedder, (await embed(["hello"], "query"))[0]?.length ?? 0).finally(() => model.close());
}

/** Hybrid recall beside mem0, with the same model. */
export async function hybrid(corpus: Corpus, folder: string): Promise<void> {
  const messages = corpus.batch(0, MESSAGES);
  await withModel(new Set(messages.map(({ text }) => text)), async (embedder, dimension) => {
    const book = await open({ data: join(folder, "book"), embedder, writer: "none" });
    const space = book.space("bench");
    await fill(space, corpus, 0, MESSAGES);
    await space.settled();
    const peer = mem0(folder, embedder, dimension);
    await peer.add(messages);
    for (const question of corpus.questions) await space.recall(question);
    const own = await race(corpus.questions, {
      recall: (question) => space.recall(question),
      embed: (question) => embedder.embed([question], "query"),
    });
    const theirs = await race(corpus.questions.slice(0, SLOW_QUESTIONS), { mem0: peer.search });
    const ours: [string, number] = ["ours", quantile(own.recall, 0.5)];
    compare("Hybrid recall at 10,000, median", "ms", ["mem0 OSS, no extraction", quantile(theirs.mem0, 0.5)], ours);
    compare("  beside embedding the question", "ms", ours, ["embedding", quantile(own.embed, 0.5)]);
    await book.close();
  });
}

/** The whole background path, from the log to stored vectors, beside a loop that only tokenises and runs the model. */
export async function embedding(corpus: Corpus, folder: string): Promise<void> {
  const files = await locateModel(DEFAULT_MODEL, { hub: hubSettings() });
  const tokenizer = new Tokenizer(JSON.parse(readFileSync(files.tokenizer, "utf8")), {});
  const session = await InferenceSession.create(files.weights, {
    intraOpNumThreads: Math.max(1, Math.min(4, availableParallelism() - 1)),
  });
  const book = await open({ data: join(folder, "book"), writer: "none" });
  const space = book.space("bench");
  await space.say("Ana", "Load the model first.");
  await space.settled();
  const rounds = Array.from({ length: EMBEDDING.rounds }, (_, at) =>
    corpus.batch(at * EMBEDDING.messages, EMBEDDING.messages),
  );
  const times = await race(rounds, {
    ours: (messages) => space.append(messages).then(() => space.settled()),
    async bare(messages) {
      for (const { text } of messages) {
        const ids: number[] = tokenizer.encode(text).ids.slice(0, 256);
        const tensor = (name: string): Tensor =>
          new Tensor(
            "int64",
            BigInt64Array.from(ids, (id) => BigInt(name === "input_ids" ? id : name === "attention_mask")),
            [1, ids.length],
          );
        await session.run(Object.fromEntries(session.inputNames.map((name) => [name, tensor(name)])));
      }
    },
  });
  const rate = (samples: number[]): number => (1000 * EMBEDDING.rounds * EMBEDDING.messages) / sum(samples);
  compare("Embedding", "a second", ["ours", rate(times.ours)], ["bare onnxruntime-node", rate(times.bare)]);
  await book.close();
}

/** How much of the exact top ten the coarse pass keeps, on the model's real vectors of distinct texts. */
export async function coarse(corpus: Corpus, folder: string): Promise<void> {
  const texts = [...new Set(corpus.batch(0, 2 * COARSE_ROWS).map(({ text }) => text))].slice(0, COARSE_ROWS);
  await withModel(new Set(), async (embedder) => {
    const vectors = new Vectors(join(folder, "vectors"), "bench");
    const shelf = { model: embedder.model, space: "bench" };
    for (let first = 0; first < texts.length; first += 1000) {
      const batch = await embedder.embed(texts.slice(first, first + 1000), "passage");
      const rows = batch.map((vector, at) => ({
        field: "message" as const,
        seq: first + at + 1,
        passage: 0,
        vector: Float32Array.from(vector),
      }));
      vectors.add(shelf, vectors.progress(shelf), { seq: first + rows.length, mark: "" }, rows);
    }
    const kept = (await embedder.embed(corpus.questions, "query")).map((query) => {
      const [exact = [], found = []] = [Infinity, 0].map((exactRows) => {
        const hits = vectors.similarities(shelf, "message", Float32Array.from(query), Infinity, exactRows).hits();
        return firstHits(hits, 10, () => true).map(({ seq }) => seq);
      });
      return exact.filter((seq) => found.includes(seq)).length / exact.length;
    });
    console.log(
      `Coarse pass over ${texts.length} real vectors: ${((100 * sum(kept)) / kept.length).toFixed(1)}% of the exact top 10`,
    );
    await vectors.close();
  });
}

/** Evidence recall@10 on LoCoMo, beside mem0 with the same model. */
export async function evidence(_corpus: Corpus, folder: string, data: string | undefined): Promise<void> {
  if (!data || !existsSync(join(data, "locomo")))
    return console.log("Evidence recall: skipped, since --data holds no locomo folder");
  const conversations = [...loadDataset(join(data, "locomo")).conversations];
  const found = { ours: [] as number[], mem0: [] as number[] };
  const said = conversations.flatMap(({ messages }) => messages.map(({ text }) => text));
  await withModel(new Set(said), async (embedder, dimension) => {
    const book = await open({ data: join(folder, "book"), embedder });
    for (const { name, messages, questions } of conversations) {
      const [space, peer] = [book.space(name), mem0(folder, embedder, dimension)];
      await space.import(messages);
      await space.settled();
      await peer.add(messages.map((message) => ({ ...message, text: `${message.speaker}: ${message.text}` })));
      for (const { text: question, gold } of questions.filter(({ gold }) => gold.length > 0)) {
        const share = (ids: string[]): number => gold.filter((id) => ids.includes(id)).length / gold.length;
        found.ours.push(share((await space.recall(question)).messages.map(({ id }) => id)));
        found.mem0.push(share(await peer.search(question)));
      }
    }
    await book.close();
  });
  const mean = (shares: number[]): number => (100 * sum(shares)) / shares.length;
  compare(
    `Evidence recall@10, ${found.ours.length} LoCoMo questions`,
    "%",
    ["ours", mean(found.ours)],
    ["mem0 OSS, no extraction", mean(found.mem0)],
  );
}

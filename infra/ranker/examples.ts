// Writes what infra/trainer/ranker learns from. It is a process of its own, so that it ranks with what was learnt last.
// Usage: tsx examples.ts words|first|second|measure DATA WORK SET…
import { subscribe } from "node:diagnostics_channel";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { signalSchema } from "@minutebook/core";
import type { Space } from "@minutebook/engine";
import { type Conversation, partsOf, remember, withStore } from "@minutebook/eval";
import { DEFAULT_MODEL, hubSettings, locateModel } from "@minutebook/models";
import { FEATURES, RANKINGS, type Ranking } from "@minutebook/recall";
import { termsOf } from "@minutebook/views";
import { cachedEmbedder } from "./embedder.js";
import { type DataSet, loadSet } from "./sets.js";

const [step, data = "", work = "", ...names] = process.argv.slice(2);
const sets = names.map((name) => loadSet(name, data));
const embedder = await cachedEmbedder(work);
const MODES = { meaning: undefined, words: signalSchema.options.filter((signal) => signal !== "meaning") };
/** Only these get records: the Writer is dear, and the ranker must also do without it. */
const DERIVED = ["catchups", "circles", "offices", "pals", "talks", "teams"];
const COMMONEST = 12_000;

function save(name: string, index: unknown, rows: readonly Float32Array[]): void {
  writeFileSync(join(work, `${name}.json`), JSON.stringify(index));
  writeFileSync(
    join(work, `${name}.f32`),
    Buffer.concat(rows.map((row) => new Uint8Array(row.buffer, row.byteOffset, row.byteLength))),
  );
}

/** The vector of each common word, and for each word of a question, how many messages and how much evidence hold it. */
async function saveWords(): Promise<void> {
  const { tokenizer } = await locateModel(DEFAULT_MODEL, { hub: hubSettings() });
  const words = new Map<string, string>();
  // The vocabulary lists the commonest words first.
  for (const word of Object.keys(JSON.parse(readFileSync(tokenizer, "utf8")).model.vocab)) {
    const [term] = /^[a-z]{3,}$/.test(word) ? termsOf(word) : [];
    if (term && !words.has(term) && words.size < COMMONEST) words.set(term, word);
  }
  const uses = sets.flatMap(({ conversations }) =>
    conversations.flatMap(({ messages, questions }) => {
      const names = new Set(messages.flatMap(({ speaker }) => termsOf(speaker)));
      const said = messages.map(({ id, text }) => ({ id, terms: new Set(termsOf(text)) }));
      return questions.flatMap(({ text, gold }) =>
        [...new Set(termsOf(text))]
          .filter((term) => !names.has(term) && words.has(term) && gold.length > 0)
          .map((term) => {
            const holders = said.filter(({ terms }) => terms.has(term));
            const inGold = holders.filter(({ id }) => gold.includes(id)).length / gold.length;
            return { term, inAll: holders.length / said.length, inGold };
          }),
      );
    }),
  );
  const vectors = await embedder.embed([...words.values()], "query");
  save("words", { terms: [...words.keys()], uses }, vectors);
}

/** Gives each question of a set that has evidence, with the real engine's space for it. */
async function askAll(
  { name, conversations }: DataSet,
  ask: (space: Space, question: Conversation["questions"][number]) => Promise<void>,
): Promise<void> {
  const writer = DERIVED.includes(name) ? "local" : "none";
  await withStore({ data: join(work, "stores", name), embedder, writer }, async (book) => {
    for (const conversation of conversations) {
      const space = await remember(book, conversation);
      await partsOf(space);
      for (const question of conversation.questions) if (question.gold.length > 0) await ask(space, question);
    }
  });
}

/** Keeps what one pass was given for each question, with and without the model. */
async function saveRankings(set: DataSet): Promise<void> {
  const features = Object.keys(FEATURES) as (keyof typeof FEATURES)[];
  const rankings: object[] = [];
  const rows: Float32Array[] = [];
  await askAll(set, async (space, { text, asker, gold }) => {
    for (const [mode, signals] of Object.entries(MODES)) {
      await space.recall(text, { asker, signals });
      const { question, columns, ids } = heard as Ranking;
      const hits = ids.flatMap((id, at) => (gold.includes(id) ? at : []));
      rankings.push({ mode, question, length: ids.length, hits, gold: gold.length });
      const table = new Float32Array(features.length * ids.length);
      for (const [at, feature] of features.entries()) table.set(columns[feature] ?? [], at * ids.length);
      rows.push(table);
    }
  });
  save(`${step}-${set.name}`, { name: set.name, headline: set.headline, features: FEATURES, rankings }, rows);
}

async function measure(set: DataSet): Promise<void> {
  const sums = new Map<string, number>();
  let count = 0;
  await askAll(set, async (space, { text, asker, gold }) => {
    count++;
    for (const [mode, signals] of Object.entries(MODES)) {
      const { messages } = await space.recall(text, { asker, signals });
      const found = messages.filter(({ id }) => gold.includes(id)).length;
      sums.set(mode, (sums.get(mode) ?? 0) + found / (set.headline === "recall" ? gold.length : 10));
    }
  });
  const means = [...sums].map(([mode, sum]) => `${(sum / count).toFixed(3)} by ${mode}`);
  console.log(`${set.name}, ${set.headline}@10 of ${count} questions: ${means.join(", ")}`);
}

let heard: Ranking | undefined;
subscribe(RANKINGS, (ranking) => {
  if ((ranking as Ranking).pass === step) heard = ranking as Ranking;
});
if (step === "words") await saveWords();
else for (const set of sets) await (step === "measure" ? measure(set) : saveRankings(set));
await embedder.close();

// Writes what infra/trainer/ranker learns from. It is a process of its own, so that it ranks with what was learnt last.
// Usage: tsx examples.ts words|rankings DATA WORK [SET…]
import { subscribe } from "node:diagnostics_channel";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { signalSchema } from "@minutebook/core";
import { partsOf, remember, withStore } from "@minutebook/eval";
import { DEFAULT_MODEL, hubSettings, locateModel } from "@minutebook/models";
import { FEATURES, RANKINGS, type Ranking } from "@minutebook/recall";
import { termsOf } from "@minutebook/views";
import { cachedEmbedder } from "./embedder.js";
import { type DataSet, loadSet, SETS } from "./sets.js";

const [step, data = "", work = "", ...only] = process.argv.slice(2);
const sets = (only.length > 0 ? only : SETS).map((name) => loadSet(name, data));
const embedder = await cachedEmbedder(work);
const MODES = { meaning: undefined, words: signalSchema.options.filter((signal) => signal !== "meaning") };
/** Only these get records: the Writer is dear, and the ranker must also do without it. */
const DERIVED = ["catchups", "circles", "talks", "teams"];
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
  const uses = sets
    .filter(({ trains }) => trains)
    .flatMap(({ name: set, conversations }) =>
      conversations.flatMap(({ messages, questions }) => {
        const names = new Set(messages.flatMap(({ speaker }) => termsOf(speaker)));
        const said = messages.map(({ id, text }) => ({ id, terms: new Set(termsOf(text)) }));
        return questions.flatMap(({ text, gold }) =>
          [...new Set(termsOf(text))]
            .filter((term) => !names.has(term) && words.has(term) && gold.length > 0)
            .map((term) => {
              const holders = said.filter(({ terms }) => terms.has(term));
              const inGold = holders.filter(({ id }) => gold.includes(id)).length / gold.length;
              return { set, term, inAll: holders.length / said.length, inGold };
            }),
        );
      }),
    );
  save("words", { terms: [...words.keys()], uses }, await embedder.embed([...words.values()], "passage"));
}

/** Puts each question to the real engine, with and without the model, and keeps what each pass was given. */
async function saveRankings({ name, trains, headline, conversations }: DataSet): Promise<void> {
  const features = Object.keys(FEATURES) as (keyof typeof FEATURES)[];
  const rankings: object[] = [];
  const rows: Float32Array[] = [];
  const writer = DERIVED.includes(name) ? "local" : "none";
  await withStore({ data: join(work, "stores", name), embedder, writer }, async (book) => {
    for (const conversation of conversations) {
      const space = await remember(book, conversation);
      await partsOf(space);
      for (const { text, asker, gold, category } of conversation.questions.filter((each) => each.gold.length > 0)) {
        for (const [mode, signals] of Object.entries(MODES)) {
          const { messages } = await space.recall(text, { asker, signals });
          const served = messages.filter(({ id }) => gold.includes(id)).length;
          for (const { pass, question, columns, ids } of heard.splice(0)) {
            const hits = ids.flatMap((id, at) => (gold.includes(id) ? at : []));
            rankings.push({
              mode,
              pass,
              text,
              category,
              question,
              length: ids.length,
              hits,
              gold: gold.length,
              served,
            });
            const table = new Float32Array(features.length * ids.length);
            for (const [at, feature] of features.entries()) table.set(columns[feature] ?? [], at * ids.length);
            rows.push(table);
          }
        }
      }
    }
  });
  console.log(`${name}: ${rankings.length / 4} questions`);
  save(`rankings-${name}`, { name, trains, headline, features: FEATURES, rankings }, rows);
}

const heard: Ranking[] = [];
subscribe(RANKINGS, (ranking) => heard.push(ranking as Ranking));
if (step === "words") await saveWords();
else for (const set of sets) await saveRankings(set);
await embedder.close();

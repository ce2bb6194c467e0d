import { MinutebookError } from "@minutebook/core";
import type { OpenOptions } from "@minutebook/engine";
import type { Dataset } from "../datasets/dataset.js";
import { rescore } from "../scoring/rescore.js";
import type { Ranked } from "../scoring/runs.js";
import type { Rules } from "../scoring/targets.js";
import { estimate, meanOf, sumOf } from "../statistics.js";
import { lineageOf } from "./lineage.js";
import { partsOf, remember, withStore } from "./stores.js";
import { summarise, type Trial } from "./summary.js";
import { chooseSystems } from "./systems.js";

export interface EvaluateOptions {
  /** For the engine. With `data`, the store is kept there and used again. */
  open?: OpenOptions;
  k?: number;
  systems?: readonly string[];
  budgets?: readonly number[];
  credit?: Rules["credit"];
  onProgress?(done: number, total: number): void;
}

export type Evaluation = Awaited<ReturnType<typeof evaluate>>["report"];

const BUDGETS = [250, 500, 1000, 2000];
/** Recall's first 20 are the same however many are asked for, so one call serves every cut. */
const CUTS = [1, 5, 10, 20];

/** Stores each conversation in the real engine, and puts every question to every system. */
export async function evaluate(dataset: Dataset, options: EvaluateOptions = {}) {
  const { k = 10, budgets = BUDGETS, credit = "grouped" } = options;
  const { layout, headline, conversations } = dataset;
  const cuts = [...new Set([...CUTS, k])].sort((a, b) => a - b);
  const hasModel = options.open?.embedder !== "none";
  const systems = chooseSystems(options.systems)
    .filter(([, { needsModel }]) => hasModel || !needsModel)
    .map(([name, system]) => ({ name, ...system, trials: [] as Trial[], queries: [] as Ranked[] }));
  if (systems.length === 0)
    throw new MinutebookError("invalid", "Those systems need an embedder. Name one, or other systems.");
  const grid = budgets.map((tokens) => ({
    tokens,
    trials: [] as { group: string; raw: number | null; source: number | null }[],
  }));
  const all = conversations.flatMap(({ questions }) => questions);
  const store = { records: 0, embedder: "none", writer: "none" };
  let done = 0;

  await withStore(options.open ?? {}, async (book) => {
    for (const conversation of conversations) {
      options.onProgress?.(done, all.length);
      const space = await remember(book, conversation);
      const records = await space.state({ history: true });
      const lineOf = lineageOf(conversation.name, records);
      Object.assign(store, await partsOf(space), { records: store.records + records.length });
      const prepared = systems.map((system) => ({ ...system, retrieve: system.prepare(conversation, space) }));
      for (const question of conversation.questions) {
        for (const { retrieve, trials, queries } of prepared) {
          const start = performance.now();
          const { ranking, ...found } = await retrieve(question, Math.max(...cuts));
          const elapsedMs = performance.now() - start;
          if (question.gold.length > 0) trials.push({ group: conversation.name, question, elapsedMs, ...found });
          queries.push(lineOf(question, ranking));
        }
        const { text, asker, gold } = question;
        for (const { tokens, trials } of gold.length > 0 ? grid : []) {
          const { cited } = await space.recall(text, { asker, budget: tokens });
          const { derived } = lineOf(question, cited);
          const reached = cited.flatMap((id) => derived.get(id) ?? id);
          const source = meanOf(gold, (id) => reached.includes(id));
          trials.push({ group: conversation.name, raw: meanOf(gold, (id) => cited.includes(id)), source });
        }
        options.onProgress?.(++done, all.length);
      }
    }
  });

  const runs = systems.map(({ name, queries }) => ({ name, queries }));
  const reference = systems.find(({ name }) => name === "default")?.trials;
  const scored = all.filter(({ gold }) => gold.length > 0).length;
  const report = {
    layout,
    headline,
    k,
    conversations: conversations.length,
    messages: sumOf(conversations, ({ messages }) => messages.length),
    /** Those with gold, which are scored, and those without, which are only ranked. */
    questions: scored,
    unscored: all.length - scored,
    ...store,
    systems: systems.map((system) => summarise(system, reference, { headline, k, cuts })),
    /** The share of gold messages that reach a `context` of so many tokens: word for word, and also through a record. */
    budgets: grid.map(({ tokens, trials }) => ({
      tokens,
      raw: estimate(trials, ({ raw }) => raw),
      source: estimate(trials, ({ source }) => source),
    })),
    targets: rescore(runs, { k, credit }),
  };
  return { report, runs };
}

// Learns when recall calls its evidence weak, and writes the weights into its source. Run it after the ranker's training.
// Usage: npm run train:weak -- DATA WORK
import { subscribe } from "node:diagnostics_channel";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { signalSchema } from "@minutebook/core";
import type { Space } from "@minutebook/engine";
import { partsOf, readText, remember, withStore } from "@minutebook/eval";
import { WEAK_SIGNALS } from "@minutebook/recall";
import { contenderOf, loadCorpus } from "@minutebook/training";
import { cachedEmbedder } from "../ranker/embedder.js";
import { loadSet } from "../ranker/sets.js";
import { type Example, fit, scoreOf } from "./regression.js";

const DATA = "packages/training/data";
/** The threshold is where this share of our own questions that have an answer is flagged. Chosen on validation. */
const FALSE_ALARMS: Record<string, number> = { meaning: 0.05, words: 0.07 };
/** The ranker's questions show what one that calls for inference looks like. They count for less, being of one sort. */
const OTHERS = { sets: ["circles", "socialmembench"], every: 3, weight: 0.3 };
const MODES = { meaning: undefined, words: signalSchema.options.filter((signal) => signal !== "meaning") };

const [data, work] = process.argv.slice(2);
if (!data || !work) throw new Error("Name the folder of the public data sets, and one to keep stores in.");
mkdirSync(work, { recursive: true });
const embedder = await cachedEmbedder(work);
const examples: (Example & { mode: string })[] = [];
const heard: Example["signals"][] = [];
subscribe(WEAK_SIGNALS, (signals) => heard.push(signals as Example["signals"]));

async function ask(space: Space, question: string, hasAnswer: boolean, weight: number): Promise<void> {
  for (const [mode, signals] of Object.entries(MODES)) {
    await space.recall(question, { signals });
    examples.push(...heard.splice(0).map((each) => ({ mode, signals: each, label: !hasAnswer, weight })));
  }
}

for (const part of readText(join(DATA, "recall", "answerable.txt"))
  .split(/^== /m)
  .slice(1)) {
  const [name = "", ...lines] = part.trim().split("\n");
  const [chat] = loadCorpus([DATA], { parts: ["train"], only: new RegExp(`^${name}$`) });
  if (!chat) throw new Error(`There is no training chat ${name}.`);
  const writer = { name: "teacher", write: contenderOf("teacher").writerFor(chat) };
  await withStore({ data: join(work, "stores", "answerable", name), embedder, writer }, async (book) => {
    const messages = chat.messages.map((message) => ({ ...message, type: "message" as const }));
    const space = await remember(book, { name, messages, questions: [] });
    await partsOf(space);
    for (const line of lines) await ask(space, line.slice(2), line.startsWith("+"), 1);
  });
}

for (const name of OTHERS.sets) {
  const conversations = loadSet(name, data).conversations.filter(({ questions }) => questions.length > 0);
  await withStore({ data: join(work, "stores", `${name}-verbatim`), embedder, writer: "none" }, async (book) => {
    for (const [at, conversation] of conversations.entries()) {
      const space = await remember(book, conversation);
      await partsOf(space);
      for (const source of [conversation, conversations.at(at - 1)]) {
        const asked = source?.questions.filter((_, index) => index % OTHERS.every === 0) ?? [];
        for (const { text } of asked) await ask(space, text, source === conversation, OTHERS.weight);
      }
    }
  });
}
await embedder.close();

const models = Object.keys(MODES).map((mode) => {
  const own = examples.filter((each) => each.mode === mode);
  const weights = fit(own);
  const scoresOf = (label: boolean): number[] =>
    own.filter((each) => each.weight === 1 && each.label === label).map((each) => scoreOf(weights, each));
  const answered = scoresOf(false).sort((a, b) => b - a);
  const threshold = Number(answered[Math.floor((FALSE_ALARMS[mode] ?? 0) * answered.length)]?.toFixed(2));
  const flagged = scoresOf(true).filter((score) => score > threshold);
  console.log(`By ${mode}, ${flagged.length} of ${scoresOf(true).length} of our questions with no answer are flagged.`);
  return [mode, { threshold, weights }];
});
writeFileSync("packages/recall/src/weak/weights.json", `${JSON.stringify(Object.fromEntries(models), null, 2)}\n`);

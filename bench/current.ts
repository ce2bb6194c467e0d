// Whether memory keeps up with labelled team chats: verdicts fall, contexts are current, and briefs hold what they should.
// Usage: npm run bench:current -- [--part validation] [--writer teacher|rules|none] [--weights FOLDER] [--misses]
import { join } from "node:path";
import { parseArgs } from "node:util";
import { promptString } from "@minutebook/core";
import type { Space } from "@minutebook/engine";
import { partsOf, readJsonLines, withStore } from "@minutebook/eval";
import * as training from "@minutebook/training";
import { z } from "zod";

const DATA = "packages/training/data";
const [CONTEXT_TOKENS, BRIEF_TOKENS] = [500, 600];
const BARS = {
  fell: { label: "Verdicts on an overturned message that are no longer valid", least: 0.6 },
  fellWrongly: { label: "Verdicts on a message that nothing overturned, which fall", most: 0.1 },
  whole: { label: `Contexts of ${CONTEXT_TOKENS} tokens that hold all the evidence`, least: 0.8 },
  outdated: { label: "Contexts that hold the outdated answer without the current one", most: 0.09 },
  weak: { label: "Questions with no answer that are flagged weak", least: 0.5 },
  weakWrongly: { label: "Questions with an answer that are flagged weak", most: 0.1 },
  briefed: { label: `Instructions and open promises in their author's brief of ${BRIEF_TOKENS} tokens`, least: 0.75 },
} satisfies Record<string, { label: string; least?: number; most?: number }>;

const tags = z.array(z.coerce.number()).default([]);
const questionSchema = z.object({ question: z.string(), evidence: tags, outdated: tags });

const { values: flags } = parseArgs({
  options: {
    part: { type: "string", default: "test" },
    writer: { type: "string", default: "local" },
    weights: { type: "string" },
    misses: { type: "boolean" },
  },
});
const part = z.enum(["validation", "test"]).parse(flags.part);
const contender = flags.weights
  ? training.localContender(flags.weights, flags.weights)
  : training.contenderOf(flags.writer);
const chats = training.loadCorpus([DATA], { parts: [part], only: /^work-/ });
const outcomes = new Map<keyof typeof BARS, boolean[]>();

function note(row: keyof typeof BARS, outcome: boolean, what: string): void {
  outcomes.set(row, [...(outcomes.get(row) ?? []), outcome]);
  if (flags.misses && outcome !== "least" in BARS[row]) console.log(`${row}: ${what}`);
}

const toldIn = ({ supports }: training.Label): string => supports.at(-1) as string;

/** The verdicts are private, so that they take no room in the contexts that are measured. */
async function play(space: Space, { messages, labels }: training.Trajectory): Promise<void> {
  for (const message of messages) {
    await space.append([{ type: "message", ...message }]);
    const { id } = message;
    if (labels.some((label) => toldIn(label) === id))
      await space.verdict({ id: `on-${id}`, claim: "So it is", supports: [{ id }], audience: ["auditor"] });
    await space.settled();
  }
  await partsOf(space);
}

/** The labels that later ones link to in this way, and those that repeat them. */
function targetsOf({ labels }: training.Trajectory, isKind: typeof training.ends): Set<training.Label | undefined> {
  const targets = new Set(
    labels
      .flatMap(training.linksOf)
      .filter(isKind)
      .map(({ to }) => to),
  );
  const repeats = (label: training.Label): boolean =>
    training.isRepeat(label) && training.linksOf(label).some(({ to, how }) => how === "repeat" && targets.has(to));
  return new Set(labels.filter((label, at) => targets.has(at) || repeats(label)));
}

/** A message that the labels only put in doubt counts in neither row. */
async function checkVerdicts(space: Space, chat: training.Trajectory): Promise<void> {
  const [ended, doubted] = [targetsOf(chat, training.ends), targetsOf(chat, ({ how }) => how === "doubts")];
  for (const { id, text } of chat.messages) {
    const own = chat.labels.filter((label) => toldIn(label) === id);
    const isOverturned = own.some((label) => ended.has(label));
    if (own.length === 0 || (!isOverturned && own.some((label) => doubted.has(label)))) continue;
    note(isOverturned ? "fell" : "fellWrongly", (await space.check(`on-${id}`)).status !== "valid", text);
  }
}

/** The context must cite the label's message, or a record of it, and show the start of the labelled sentence. */
async function reader(
  space: Space,
  chat: training.Trajectory,
  { context, cited }: { context: string; cited: string[] },
) {
  const records = (await space.state({ history: true })).filter(({ id }) => cited.includes(id));
  const shown = new Set([...cited, ...records.flatMap(({ supports }) => supports.map(({ id }) => id))]);
  return (label: training.Label): boolean => {
    const text = chat.messages.find(({ id }) => id === toldIn(label))?.text ?? "";
    const [start = ""] = /^[^\n.!?]{1,30}/.exec(text.slice(label.at)) ?? [];
    return shown.has(toldIn(label)) && context.includes(promptString(start.trim()).slice(1, -1));
  };
}

async function ask(space: Space, chat: training.Trajectory): Promise<void> {
  const labelsOf = (numbers: number[]): training.Label[] =>
    numbers.map((number) => {
      const label = chat.labels.find(({ tag }) => tag === number);
      if (!label) throw new Error(`A question on ${chat.name} names tag ${number}, which the chat lacks.`);
      return label;
    });
  for (const { question, evidence, outdated } of readJsonLines(
    join(DATA, part, `${chat.name}.questions.jsonl`),
    questionSchema,
  )) {
    const result = await space.recall(question, { budget: CONTEXT_TOKENS, audience: "everyone" });
    note(evidence.length > 0 ? "weakWrongly" : "weak", result.weak, question);
    if (evidence.length === 0) continue;
    const holds = await reader(space, chat, result);
    const isWhole = labelsOf(evidence).every(holds);
    note("whole", isWhole, `${question}\n${result.context}\n`);
    if (outdated.length > 0) note("outdated", !isWhole && labelsOf(outdated).some(holds), question);
  }
}

async function checkBriefs(space: Space, chat: training.Trajectory): Promise<void> {
  const ended = targetsOf(chat, training.ends);
  for (const label of chat.labels) {
    const closes = training.linksOf(label).some(({ how }) => how === "done" || how === "dropped");
    const isOwed = label.kind === "instruction" || (label.kind === "commitment" && !closes);
    if (!isOwed || ended.has(label) || training.isRepeat(label)) continue;
    const brief = await space.brief({ about: label.source, budget: BRIEF_TOKENS, audience: "everyone" });
    note("briefed", (await reader(space, chat, brief))(label), label.text);
  }
}

const writers = new Map(chats.map((chat) => [chat.name, contender.writerFor(chat)]));
let playing = "";
await withStore(
  { writer: { name: "measured", write: (window, signal) => writers.get(playing)?.(window, signal) ?? [] } },
  async (book) => {
    for (const chat of chats) {
      playing = chat.name;
      const space = book.space(chat.name);
      for (const step of [play, checkVerdicts, ask, checkBriefs]) await step(space, chat);
    }
  },
);
await contender.close?.();

console.log(`The ${contender.name} Writer, on ${chats.length} work chats of the ${part} part`);
for (const [row, bar] of Object.entries(BARS) as [
  keyof typeof BARS,
  { label: string; least?: number; most?: number },
][]) {
  const all = outcomes.get(row) ?? [];
  const count = all.filter(Boolean).length;
  const isMet = count / all.length >= (bar.least ?? 0) && count / all.length <= (bar.most ?? 1);
  const wanted = bar.least === undefined ? `at most ${100 * (bar.most ?? 1)}%` : `${100 * bar.least}%`;
  const figure = `${count} of ${all.length}, ${Math.round((100 * count) / all.length)}%`;
  console.log(`${bar.label}: ${figure}. The bar is ${wanted}${isMet ? "" : ": MISSED"}.`);
  if (!isMet) process.exitCode = 1;
}

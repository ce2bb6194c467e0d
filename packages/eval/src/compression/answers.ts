import {
  type CallLimits,
  type Memory,
  type Recipe,
  summarise,
  type Turn,
  transcriptOf,
  truncateTo,
} from "@minutebook/certify";
import { tokenF1 } from "../answers/f1.js";
import type { Conversation } from "../datasets/dataset.js";
import { type Estimate, estimate, meanOf, shuffled, sumOf } from "../statistics.js";
import { memoriesOf } from "./memories.js";
import type { Reader } from "./readers.js";

const SOURCES = ["originals", "summaries", "truncation", "random sentences"] as const;
type Texts = Record<(typeof SOURCES)[number], string>;

/** How well one reader answers from one form of the same memories. */
export interface AnswerScore {
  source: keyof Texts;
  /** As a share of the originals. */
  size: number;
  f1: Estimate | null;
  /** Its F1 as a share of that of the originals. */
  kept: number | null;
  /** The summaries' F1 less this one's, question by question. */
  behindSummaries: Estimate | null;
}

export interface AnswerOptions extends CallLimits {
  reader: Reader;
  /** The most that are asked. */
  questions: number;
  random(): number;
  onProgress?(done: number, total: number): void;
}

/** Asks each question of the memories that hold its evidence, in each form. */
export async function scoreAnswers(
  conversations: readonly Conversation[],
  recipe: Recipe,
  options: AnswerOptions,
): Promise<AnswerScore[]> {
  const { reader, random, onProgress } = options;
  const all = conversations.flatMap((conversation) => {
    const { name, messages, questions } = conversation;
    const memories = memoriesOf(conversation, recipe.criteria.memoryTokens).map(({ turns }) => turns);
    return questions.flatMap(({ text, answer, gold }) => {
      const isGold = ({ source }: Turn): boolean => gold.includes(messages[source - 1]?.id ?? "");
      const held = memories.filter((memory) => memory.some(isGold));
      // Questions about one stretch rise and fall together.
      const group = `${name} ${held[0]?.[0]?.source}`;
      return answer && held.length > 0 ? [{ group, text, answer, memories: held }] : [];
    });
  });
  const asked = shuffled(all, random).slice(0, options.questions);
  const forms = new Map<Memory, Texts>();
  const rows: { group: string; f1: number[] }[] = [];
  for (const { group, text, answer, memories } of asked) {
    for (const memory of memories) if (!forms.has(memory)) forms.set(memory, await formsOf(memory, recipe, options));
    const f1: number[] = [];
    for (const source of SOURCES) {
      const given = memories.map((memory) => forms.get(memory)?.[source]).join("\n");
      f1.push(tokenF1(await reader.answer(text, given), answer));
    }
    rows.push({ group, f1 });
    onProgress?.(rows.length, asked.length);
  }
  const chars = (source: keyof Texts): number => sumOf([...forms.values()], (each) => each[source].length);
  const full = meanOf(rows, ({ f1: [originals] }) => originals);
  return (rows.length > 0 ? SOURCES : []).map((source, at) => {
    const f1 = estimate(rows, (row) => row.f1[at]);
    const behindSummaries = at > 1 ? estimate(rows, (row) => (row.f1[1] ?? 0) - (row.f1[at] ?? 0)) : null;
    const kept = f1 && full ? f1.mean / full : null;
    return { source, size: chars(source) / chars("originals"), f1, kept, behindSummaries };
  });
}

/** A summary counts as it is served: with its citations, and as the original where it broke a threshold. */
async function formsOf(memory: Memory, recipe: Recipe, options: AnswerOptions): Promise<Texts> {
  const originals = transcriptOf(memory);
  const { text: summaries = originals } = await summarise(memory, recipe, options);
  const sentences = memory.map(({ text }) => text.split(/(?<=[.!?])\s+/).map((words) => ({ words, isDrawn: false })));
  const drawn = (): string =>
    transcriptOf(
      memory.flatMap((turn, at) => {
        const text = sentences[at]?.flatMap(({ words, isDrawn }) => (isDrawn ? [words] : [])).join(" ");
        return text ? [{ ...turn, text }] : [];
      }),
    );
  for (const sentence of shuffled(sentences.flat(), options.random)) {
    sentence.isDrawn = true;
    sentence.isDrawn = drawn().length <= summaries.length;
  }
  return { originals, summaries, truncation: truncateTo(originals, summaries.length), "random sentences": drawn() };
}

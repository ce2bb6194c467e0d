import { type AnswerOptions, type AnswerResult, MinutebookError } from "@minutebook/core";
import type { OpenOptions, Space } from "@minutebook/engine";
import { ChatClient, ChatFailure, type ChatOptions, type ChatUsage } from "@minutebook/models";
import type { Dataset, Question } from "../datasets/dataset.js";
import { partsOf, remember, withStore } from "../retrieval/stores.js";
import { estimate, meanOf, seededRandom, shuffled, sumOf } from "../statistics.js";
import { tokenF1 } from "./f1.js";
import { judged } from "./judge.js";

export interface AnswersOptions extends Pick<AnswerOptions, "k" | "budget" | "assist" | "followUp"> {
  open: OpenOptions & { chat: ChatOptions };
  /** With none, only token-F1 is measured. */
  judge?: ChatOptions;
  /** Ask a seeded sample of so many questions. */
  limit?: number;
  onAnswer?(row: Answered, done: number, total: number): void;
}

/** One question's outcome. A failure of either model scores 0, so that failing on hard questions gains nothing. */
export interface Answered extends Pick<AnswerResult, "answer" | "abstained" | "followUp"> {
  group: string;
  query: string;
  category: string;
  question: string;
  reference: string;
  citations: string[];
  rejected: number;
  f1: number;
  correct?: boolean;
  failed?: { stage: "answer" | "judge"; error: string };
}

export type AnswerEvaluation = Awaited<ReturnType<typeof evaluateAnswers>>;
type Asked = Question & { answer: string };

const DECLINED = "The conversation does not say.";

/** Has the real engine answer each question that has a reference, and scores the answers. */
export async function evaluateAnswers(dataset: Dataset, options: AnswersOptions) {
  const { open, judge: judgeOptions, limit, onAnswer, ...how } = options;
  const { model } = new ChatClient(open.chat);
  const judge = judgeOptions && new ChatClient(judgeOptions);
  const chosen = sample(dataset, limit);
  const rows: Answered[] = [];
  /** Of the answers that came back, and of every call of the judge. */
  const usage: ChatUsage = {};
  const parts = { embedder: "none", writer: "none" };
  const heard = new Set<string>();

  /** A model that has never replied is misnamed or down, and a table of zeros would hide that. */
  async function attempt<T>(stage: "answer" | "judge", row: Answered, work: Promise<T>): Promise<T | undefined> {
    const value = await work.catch((error: unknown) => {
      if (!(error instanceof ChatFailure)) throw error;
      if (!heard.has(stage) && (error.kind === "refused" || error.kind === "transient")) throw error;
      row.failed = { stage, error: error.message };
      return undefined;
    });
    heard.add(stage);
    return value;
  }

  async function ask(space: Space, { id, text, category, asker, gold, answer: reference }: Asked): Promise<Answered> {
    const blank = { answer: null, citations: [], rejected: 0, f1: 0, ...(judge && { correct: false }) };
    const row: Answered = { group: space.name, query: id, category, question: text, reference, ...blank };
    const result = await attempt("answer", row, space.answer(text, { ...how, asker }));
    if (!result) return row;
    const { answer, abstained, followUp, citations, rejected } = result;
    addUsage(usage, result.usage);
    Object.assign(row, { answer, abstained, followUp, citations: citations.map((each) => each.id) });
    Object.assign(row, { rejected: rejected.length, f1: answer === null ? 0 : tokenF1(answer, reference) });
    // Where the set names evidence there is an answer, so abstaining is wrong without asking.
    if (judge && (answer !== null || gold.length === 0))
      row.correct = (await attempt("judge", row, judged(judge, text, reference, answer ?? DECLINED))) ?? false;
    return row;
  }

  await withStore(open, async (book) => {
    for (const conversation of dataset.conversations) {
      const own = conversation.questions.filter((question): question is Asked => chosen.has(question));
      if (own.length === 0) continue;
      const space = await remember(book, conversation);
      Object.assign(parts, await partsOf(space));
      for (const question of own) {
        const row = await ask(space, question);
        rows.push(row);
        onAnswer?.(row, rows.length, chosen.size);
      }
    }
  });
  addUsage(usage, judge?.usage() ?? {});
  return { layout: dataset.layout, model, judge: judge?.model ?? null, ...parts, ...tally(rows), usage };
}

function sample({ conversations }: Dataset, limit = Infinity): Set<Question> {
  const all = conversations.flatMap(({ questions }) => questions.filter(({ answer }) => answer));
  if (all.length === 0)
    throw new MinutebookError("invalid", 'No question has a reference. Give each an "answer" to be scored against.');
  return new Set(shuffled(all, seededRandom(1)).slice(0, limit));
}

function addUsage(total: ChatUsage, more: ChatUsage): void {
  for (const [stage, usage] of Object.entries(more)) {
    const sum = total[stage] ?? { calls: 0, failures: 0, inputTokens: 0, outputTokens: 0 };
    for (const field of ["calls", "failures", "inputTokens", "outputTokens"] as const) sum[field] += usage[field];
    total[stage] = sum;
  }
}

function scores(rows: readonly Answered[]) {
  return {
    accuracy: estimate(rows, ({ correct }) => correct),
    f1: estimate(rows, ({ f1 }) => f1),
    abstained: meanOf(rows, ({ abstained }) => abstained !== undefined),
  };
}

function tally(rows: readonly Answered[]) {
  const outcomes: Record<string, number> = {};
  for (const { answer, abstained } of rows) {
    const outcome = answer === null ? (abstained ?? "failed") : "answered";
    outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
  }
  const categories = [...new Set(rows.map(({ category }) => category))].sort();
  const failuresOf = (stage: string): number => sumOf(rows, ({ failed }) => failed?.stage === stage);
  return {
    questions: rows.length,
    ...scores(rows),
    categories: categories.map((category) => ({
      category,
      ...scores(rows.filter((row) => row.category === category)),
    })),
    outcomes,
    followUps: sumOf(rows, ({ followUp }) => followUp !== undefined),
    citations: { passed: sumOf(rows, (row) => row.citations.length), rejected: sumOf(rows, (row) => row.rejected) },
    failures: { answer: failuresOf("answer"), judge: failuresOf("judge") },
  };
}

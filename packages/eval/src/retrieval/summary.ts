import type { Dataset, Question } from "../datasets/dataset.js";
import { estimate, meanOf } from "../statistics.js";
import type { Retrieved } from "./systems.js";

/** What one system gave for one question that has gold. */
export type Trial = Omit<Retrieved, "ranking"> & { group: string; question: Question; elapsedMs: number };

export function summarise(
  { name, label, trials }: { name: string; label: string; trials: readonly Trial[] },
  reference: readonly Trial[] | undefined,
  { headline, k, cuts }: { headline: Dataset["headline"]; k: number; cuts: readonly number[] },
) {
  // The unit is one message. A short list is not spared: precision is always out of the cut.
  const scoreAt =
    (cut: number) =>
    ({ question: { gold }, messages }: Trial): number =>
      messages.slice(0, cut).filter((id) => gold.includes(id)).length / (headline === "recall" ? gold.length : cut);
  const score = scoreAt(k);
  const paired = reference && reference !== trials ? reference : [];
  const categories = [...new Set(trials.map(({ question }) => question.category))].sort();
  return {
    name,
    label,
    /** The data set's headline measure at `k`. */
    score: estimate(trials, score),
    /** Less the default's, paired by question. */
    difference: estimate(paired, (other, at) => score(trials[at] as Trial) - score(other)),
    categories: categories.map((category) => ({
      category,
      score: estimate(trials, (trial) => (trial.question.category === category ? score(trial) : null)),
    })),
    /** The same measure when more or fewer messages are returned. */
    cuts: cuts.map((cut) => ({ k: cut, score: meanOf(trials, scoreAt(cut)) })),
    /** The share of questions whose evidence it called too weak. */
    weak: meanOf(trials, ({ weak }) => weak),
    /** How many questions were ranked without a step of the chat model, because it failed. */
    skipped: trials.filter(({ skipped }) => skipped).length,
    medianMs: trials.map(({ elapsedMs }) => elapsedMs).sort((a, b) => a - b)[trials.length >> 1] ?? null,
  };
}

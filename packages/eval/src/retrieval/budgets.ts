import type { Space } from "@minutebook/engine";
import type { Question } from "../datasets/dataset.js";
import { type Estimate, estimate } from "../scoring/intervals.js";
import type { Lineage } from "./lineage.js";

export const BUDGETS: readonly number[] = [250, 500, 1000, 2000];

/** The share of gold messages that reach a `context` of so many tokens: word for word, and also through a record. */
export interface BudgetSummary {
  tokens: number;
  raw: Estimate | null;
  source: Estimate | null;
}

export class BudgetGrid {
  readonly #cells: { tokens: number; trials: { group: string; raw: number; source: number }[] }[];

  constructor(budgets: readonly number[]) {
    this.#cells = budgets.map((tokens) => ({ tokens, trials: [] }));
  }

  async ask(space: Space, lineage: Lineage, { text, asker, gold }: Question): Promise<void> {
    for (const { tokens, trials } of this.#cells) {
      const cited = new Set((await space.recall(text, { asker, budget: tokens })).cited);
      trials.push({
        group: space.name,
        raw: gold.filter((id) => cited.has(id)).length / gold.length,
        source: gold.filter((id) => cited.has(id) || lineage.cites(id, cited)).length / gold.length,
      });
    }
  }

  summary(): BudgetSummary[] {
    return this.#cells.map(({ tokens, trials }) => ({
      tokens,
      raw: estimate(trials.map(({ group, raw }) => ({ group, value: raw }))),
      source: estimate(trials.map(({ group, source }) => ({ group, value: source }))),
    }));
  }
}

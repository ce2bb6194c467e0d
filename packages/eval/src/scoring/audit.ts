import { MinutebookError, quote } from "@minutebook/core";
import { z } from "zod";
import { label } from "../datasets/fields.js";
import { readJsonLines } from "../datasets/files.js";
import { type Estimate, proportion, seededRandom, shuffled } from "../statistics.js";
import { keyOf, type Ranked, type Run } from "./runs.js";
import { membersOf } from "./targets.js";

const labelledSchema = z.object({
  run: z.string(),
  group: label.nullish(),
  query: label,
  label: z.enum(["supporting", "partial", "not_supporting"]).nullable(),
});

export type Labelled = z.infer<typeof labelledSchema>;

/** A query on which only derived items earned credit. Whoever audits it sets `label`. */
export interface AuditRow extends Labelled {
  question?: string;
  items: { id: string; text?: string }[];
}

function creditedOf(ranked: Ranked, k: number): string[] {
  const top = ranked.ranking.slice(0, k);
  const derived = membersOf(ranked, "canonical");
  return top.some((id) => ranked.gold.includes(id)) ? [] : top.filter((id) => derived.has(id));
}

/** A simple random sample of a run's contested queries, the same each time. */
export function auditSample({ name, queries }: Run, k: number, size: number): AuditRow[] {
  const contested = shuffled(queries, seededRandom(7)).filter((ranked) => creditedOf(ranked, k).length > 0);
  return contested.slice(0, size).map((ranked) => {
    const { group, query, question, texts } = ranked;
    const items = creditedOf(ranked, k).map((id) => ({ id, text: texts?.get(id) }));
    return { run: name, group, query, question, items, label: null };
  });
}

export function readLabels(file: string): Labelled[] {
  return readJsonLines(file, labelledSchema);
}

export function auditOf({ name, queries }: Run, k: number, labels: readonly Labelled[]) {
  const contested = new Set(queries.filter((ranked) => creditedOf(ranked, k).length > 0).map(keyOf));
  const own = labels.filter((row) => row.run === name && row.label !== null);
  const unknown = own.find((row) => !contested.has(keyOf(row)));
  if (unknown) {
    const fault = `The labels name query ${quote(unknown.query)}, which is not contested in ${quote(name)} at k = ${k}`;
    throw new MinutebookError("invalid", `${fault}. Use the run and the k that the sample was drawn from.`);
  }
  const given = [...new Map(own.map((row) => [keyOf(row), row.label])).values()];
  const shareOf = (wanted: Labelled["label"]): Estimate | null =>
    proportion(given.filter((each) => each === wanted).length, given.length);
  const contestedShare = contested.size / (queries.filter(({ gold }) => gold.length > 0).length || 1);
  const scaled = (share: number): number => share * contestedShare;
  const wrong = shareOf("not_supporting");
  return {
    /** Queries on which only a derived item earned credit, and their share of all that are scored. */
    contested: contested.size,
    contestedShare,
    labelled: given.length,
    /** Shares of the labelled. */
    supporting: shareOf("supporting"),
    partial: shareOf("partial"),
    notSupporting: wrong,
    /** The share of all scored queries whose credit is projected to be unearned. Far less than the pool's own rate. */
    projectedUnsupported: wrong && {
      ...wrong,
      mean: scaled(wrong.mean),
      low: scaled(wrong.low),
      high: scaled(wrong.high),
    },
  };
}

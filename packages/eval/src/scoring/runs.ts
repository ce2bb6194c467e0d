import { writeFileSync } from "node:fs";
import { MinutebookError, oneLine, quote } from "@minutebook/core";
import { z } from "zod";
import { label, repeatIn } from "../datasets/fields.js";
import { readJsonLines, stemOf } from "../datasets/files.js";

/** A JSON object as a map. Zod's records drop a key named `__proto__`, and an id may be anything. */
function mapOf<V>(value: z.ZodType<V>): z.ZodType<Map<string, V>> {
  const isObject = (input: unknown): input is object =>
    typeof input === "object" && input !== null && !Array.isArray(input);
  return z.preprocess(
    (input) => (input == null ? new Map() : isObject(input) ? new Map(Object.entries(input)) : input),
    z.map(z.string(), value, { error: "must be an object keyed by id" }),
  );
}

const rankedSchema = z.object({
  query: label,
  group: label.nullish(),
  gold: z.array(label),
  ranking: z.array(label).refine((ids) => repeatIn(ids) === undefined, {
    error: ({ input }) => `holds ${quote(repeatIn(input as string[]) ?? "")} twice`,
  }),
  /** Every derived item in the store that cites a gold message, with what it cites. */
  derived: mapOf(z.array(label)),
  /** For the density sweep: that a derived item is the nth drawn from its message. */
  ordinals: mapOf(z.int().min(1)).optional(),
  category: label.optional(),
  /** For the audit: the question, and the texts of ranked items that cite a gold message. */
  question: z.string().optional(),
  texts: mapOf(z.string()).optional(),
});

/** One question's saved ranking. */
export type Ranked = z.infer<typeof rankedSchema>;

export interface Run {
  name: string;
  queries: Ranked[];
}

/** Joins the same question across runs. */
export function keyOf({ group, query }: Pick<Ranked, "group" | "query">): string {
  return JSON.stringify([group ?? null, query]);
}

/** Each run is named for its file, or for its path where two files have one name. */
export function readRuns(files: readonly string[]): Run[] {
  const twice = repeatIn(files);
  if (twice !== undefined) throw new MinutebookError("invalid", `${oneLine(twice)} is given twice.`);
  return files.map((file) => {
    const queries = readJsonLines(file, rankedSchema);
    if (queries.length === 0) throw new MinutebookError("invalid", `${oneLine(file)} holds no rankings.`);
    const repeated = repeatIn(queries, keyOf);
    if (repeated)
      throw new MinutebookError("invalid", `${oneLine(file)} ranks the query ${quote(repeated.query)} twice.`);
    const shared = files.filter((other) => stemOf(other) === stemOf(file)).length > 1;
    return { name: shared ? file : stemOf(file), queries };
  });
}

export function writeRun(file: string, { queries }: Run): void {
  const plain = (_: string, value: unknown): unknown => (value instanceof Map ? Object.fromEntries(value) : value);
  writeFileSync(file, queries.map((ranked) => `${JSON.stringify(ranked, plain)}\n`).join(""));
}

import type { RecordRow } from "@minutebook/core";
import type { Question } from "../datasets/dataset.js";
import type { Ranked } from "../scoring/runs.js";

/** What a store has derived from each message. Citations are exact, so no text is matched to find it. */
export class Lineage {
  readonly #citing = new Map<string, RecordRow[]>();
  readonly #ordinals = new Map<string, number>();

  /** `records` are in log order, and include earlier versions, which recall may serve as history. */
  constructor(records: readonly RecordRow[]) {
    for (const record of records) {
      const places = record.supports.map(({ id }) => {
        const drawn = this.#citing.get(id) ?? [];
        this.#citing.set(id, drawn);
        return drawn.push(record);
      });
      this.#ordinals.set(record.id, Math.min(...places));
    }
  }

  /** A message, and the records that cite it. */
  formsOf(message: string): string[] {
    return [message, ...(this.#citing.get(message) ?? []).map(({ id }) => id)];
  }

  /** A line of a run file. */
  ranked(group: string, { id, gold, category, text }: Question, ranking: string[]): Ranked {
    const records = [...new Set(gold.flatMap((message) => this.#citing.get(message) ?? []))];
    const known = [...ranking, ...records.map((record) => record.id)].filter((each) => this.#ordinals.has(each));
    return {
      query: id,
      group,
      category,
      question: text,
      gold,
      ranking,
      derived: new Map(records.map((record) => [record.id, record.supports.map((support) => support.id)])),
      ordinals: new Map(known.map((each) => [each, this.#ordinals.get(each) as number])),
      texts: new Map(records.filter((record) => ranking.includes(record.id)).map((record) => [record.id, record.text])),
    };
  }
}

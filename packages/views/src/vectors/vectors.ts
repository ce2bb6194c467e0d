/*
 * The vector cache. It is no part of the views or their digest, since the last bits of a vector differ between
 * processors, and it outlives a rebuild, since it is the one thing that is slow to make again.
 *
 * 1. A space's blocks and its progress change in one transaction.
 * 2. Rows are added only onto the progress that the adder saw, so rival processes cannot double or reorder them.
 * 3. Rows are in seq order, so the cache as it was at any position is a prefix of the cache now.
 */
import { randomUUID } from "node:crypto";
import { rmSync } from "node:fs";
import { hasCode, MinutebookError, quote } from "@minutebook/core";
import { Store, type StoreFile } from "@minutebook/store";
import type { Field } from "../search/tables.js";
import { ANALYSER_VERSION } from "../text/index.js";
import { encodeRow } from "./block.js";
import { Column, FIELDS } from "./column.js";
import { Similarities } from "./similarities.js";

/** The vectors of one space by one model. */
export interface VectorSet {
  model: string;
  space: string;
}

export interface VectorProgress {
  /** Every event up to this seq has been passed. */
  seq: number;
  /** Tells the event at `seq` from any other, so that a log that was put back and then grew again is noticed. */
  mark: string;
  /** Differs after each `drop`, `clear` or `erase`, so that work which began before one cannot land after it. */
  epoch: string;
  dimensions: number;
  rows: Record<Field, number>;
}

export interface PassageVector {
  field: Field;
  seq: number;
  passage: number;
  vector: Float32Array;
}

// A column keeps its rows under 2 and 5.
const [PROGRESS, MODELS] = [1, 3];
const EPOCH = [4];
const EXACT_ROWS = 30_000;
const FORMAT = `vectors 4, analyser ${ANALYSER_VERSION}`;

export class Vectors {
  readonly #store: Store;
  readonly #label: string;

  /** Vectors of another log or format are thrown away. */
  constructor(folder: string, logIdentity: string) {
    this.#label = JSON.stringify({ log: logIdentity, format: FORMAT });
    const options = { durability: "intact", newLabel: () => this.#label } as const;
    try {
      this.#store = new Store(folder, options);
    } catch (error) {
      if (!hasCode(error, "corrupt")) throw error;
      rmSync(folder, { recursive: true, force: true });
      this.#store = new Store(folder, options);
    }
    if (this.#store.label() !== this.#label) this.clear();
  }

  progress(set: VectorSet): VectorProgress {
    return progressOf(this.#store.current(), set);
  }

  /** Advances a set. False, with nothing changed, if it is no longer at `from`. */
  add(set: VectorSet, from: VectorProgress, to: { seq: number; mark: string }, vectors: PassageVector[]): boolean {
    return this.#store.write((file) => {
      const now = progressOf(file, set);
      if (now.seq !== from.seq || now.epoch !== from.epoch) return false;
      const next = { ...now, ...to, dimensions: now.dimensions || (vectors[0]?.vector.length ?? 0) };
      for (const { vector } of vectors) checkDimensions(set, next, vector);
      for (const field of FIELDS) {
        const own = vectors.filter((each) => each.field === field);
        const rows = own.map(({ seq, passage, vector }) => encodeRow(seq, passage, vector));
        new Column(file, set, field, next).append(rows);
        next.rows[field] += rows.length;
      }
      file.put([PROGRESS, set.space, set.model], JSON.stringify(next));
      return true;
    });
  }

  /** Up to `exactRows`, every vector is compared. Past that, a coarse pass picks those that are. */
  similarities(
    set: VectorSet,
    field: Field,
    query: Float32Array,
    position: number,
    exactRows = EXACT_ROWS,
  ): Similarities {
    const file = this.#store.current();
    const progress = progressOf(file, set);
    checkDimensions(set, progress, query);
    const column = new Column(file, set, field, progress);
    // By the rows at the position, so that a read as of n takes the path that it took at n.
    const rows = column.rowsAt(position);
    return new Similarities(column, rows, query, rows <= exactRows);
  }

  /** Forgets a set. Its bytes may linger in freed pages; `clear` leaves none. */
  drop(set: VectorSet): void {
    this.#store.write((file) => {
      for (const field of FIELDS) new Column(file, set, field, progressOf(file, set)).remove();
      file.put([PROGRESS, set.space, set.model], JSON.stringify(noProgress(randomUUID())));
    });
  }

  /** Starts an empty file, for every process that has the cache open. */
  clear(): void {
    this.#store.replace(this.#label, (next) => next.write(() => next.put(EPOCH, randomUUID())));
  }

  /**
   * Starts a new file with every vector but those of these seqs of these spaces. Only what is added while it is copied
   * has to be embedded again.
   */
  async erase(erased: ReadonlyMap<string, ReadonlySet<number>>): Promise<void> {
    while (!(await this.#store.replaceInSteps(this.#label, (old, next) => copyWithout(old, next, erased))));
  }

  /** The model that a name or folder last turned out to be, so that lag can be told without loading it. */
  modelOf(source: string): string | undefined {
    return this.#store.current().text([MODELS, source]);
  }

  noteModel(source: string, model: string): void {
    if (this.modelOf(source) !== model) this.#store.write((file) => file.put([MODELS, source], model));
  }

  close(): Promise<void> {
    return this.#store.close();
  }
}

function* copyWithout(
  file: StoreFile,
  next: StoreFile,
  erased: ReadonlyMap<string, ReadonlySet<number>>,
): Generator<void> {
  const epoch = randomUUID();
  const old = file.snapshot();
  try {
    for (const { key, value } of old.scan([PROGRESS], [PROGRESS, Infinity])) {
      const set = { space: key[1] as string, model: key[2] as string };
      const progress = { ...(JSON.parse(value.toString()) as VectorProgress), epoch };
      for (const field of FIELDS) {
        const column = new Column(old, set, field, progress);
        progress.rows[field] = 0;
        for (const rows of column.rowsWithout(erased.get(set.space))) {
          yield next.write(() => new Column(next, set, field, progress).append(rows));
          progress.rows[field] += rows.length;
        }
      }
      yield next.write(() => next.put(key, JSON.stringify(progress)));
    }
    next.write(() => {
      for (const { key, value } of old.scan([MODELS], [MODELS, Infinity])) next.put(key, value);
      next.put(EPOCH, epoch);
    });
  } finally {
    old.release();
  }
}

function noProgress(epoch: string): VectorProgress {
  return { seq: 0, mark: "", epoch, dimensions: 0, rows: { message: 0, record: 0, verdict: 0 } };
}

function progressOf(file: StoreFile, { model, space }: VectorSet): VectorProgress {
  const stored = file.text([PROGRESS, space, model]);
  return stored ? (JSON.parse(stored) as VectorProgress) : noProgress(file.text(EPOCH) ?? "");
}

function checkDimensions({ model }: VectorSet, { dimensions }: VectorProgress, vector: Float32Array): void {
  if (dimensions === 0 || vector.length === dimensions) return;
  const fault = `The embedder ${quote(model)} gave a vector of ${vector.length} numbers, and before of ${dimensions}`;
  throw new MinutebookError("invalid", `${fault}. Give each model a name of its own.`);
}

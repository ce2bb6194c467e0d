import { type Entry, inTime, MinutebookError, quote } from "@minutebook/core";
import { type Embedder, embedChecked } from "@minutebook/models";
import {
  Lens,
  type PassageVector,
  passagesOf,
  type SpaceRows,
  searchableText,
  type VectorProgress,
  type Vectors,
} from "@minutebook/views";
import type { Job } from "../background/scheduler.js";
import type { Replica } from "../replica.js";

const BATCH_PASSAGES = 64;
/** Bounds a step through events that have no text. */
const BATCH_EVENTS = 2000;
const TIMEOUT_MS = 120_000;
/** How often an embedder must refuse one text, while it takes others, before that text is passed over. */
const REFUSALS = 2;

type Pending = Omit<PassageVector, "vector"> & { text: string };

/** How far vectors are known to be of this very log. One that was put back from a backup may reuse a seq. */
export function embeddedThrough(space: SpaceRows, { seq, mark }: VectorProgress): number {
  return seq > 0 && seq <= space.row.head && markOf(new Lens(space).entry(seq)) === mark ? seq : 0;
}

function markOf({ id, recordedAtMs }: Entry): string {
  return `${recordedAtMs} ${id}`;
}

/** Embeds every message, record and verdict, of any standing, since a read may ask for any position. */
export class EmbedderJob implements Job {
  readonly #replica: Replica;
  readonly #vectors: Vectors;
  readonly #embedder: Embedder;
  readonly #notify: (notice: string) => void;
  /** For a space whose last batch failed: where that batch ended, and how often its next event has been refused. */
  readonly #suspect = new Map<string, { through: number; refusals: number }>();

  constructor(replica: Replica, vectors: Vectors, embedder: Embedder, notify: (notice: string) => void) {
    this.#replica = replica;
    this.#vectors = vectors;
    this.#embedder = embedder;
    this.#notify = notify;
  }

  async step(name: string, _hurry: boolean, signal: AbortSignal): Promise<number | undefined> {
    const set = { model: this.#embedder.model, space: name };
    // Read first: progress beyond a head that was read later cannot be a rival's honest progress.
    const from = this.#vectors.progress(set);
    const space = await this.#replica.fresh(name);
    if (embeddedThrough(space, from) !== from.seq) {
      this.#vectors.drop(set);
      return 0;
    }
    if (from.seq === space.row.head) return undefined;
    if ((this.#suspect.get(name)?.through ?? 0) <= from.seq) this.#suspect.delete(name);

    const lens = new Lens(space);
    const { passages, last } = batchOf(lens, from.seq, this.#suspect.has(name) ? 1 : BATCH_PASSAGES);
    const vectors = await this.#embedOrPass(name, last.seq, passages, signal);
    signal.throwIfAborted();
    this.#vectors.add(set, from, { seq: last.seq, mark: markOf(last) }, vectors);
    return 0;
  }

  hasPassed(name: string, seq: number): boolean {
    const progress = this.#vectors.progress({ model: this.#embedder.model, space: name });
    return embeddedThrough(this.#replica.views.space(name), progress) >= seq;
  }

  /** After a failure, events are tried one by one, so that one text which is always refused cannot block a space. */
  async #embedOrPass(
    name: string,
    through: number,
    passages: Pending[],
    signal: AbortSignal,
  ): Promise<PassageVector[]> {
    const suspect = this.#suspect.get(name);
    try {
      const vectors = await this.#embed(
        passages.map(({ text }) => text),
        signal,
      );
      if (suspect) suspect.refusals = 0;
      return passages.map(({ field, seq, passage }, at) => ({
        field,
        seq,
        passage,
        vector: vectors[at] as Float32Array,
      }));
    } catch (error) {
      if (!suspect) this.#suspect.set(name, { through, refusals: 0 });
      const takesOthers = suspect && (await this.#embed(["hello"], signal).then(Boolean, () => false));
      if (!takesOthers || ++suspect.refusals < REFUSALS) throw error;
      suspect.refusals = 0;
      this.#notify(`The embedder refuses event ${through} of space ${quote(name)}. It is found by its words alone.`);
      return [];
    }
  }

  async #embed(texts: string[], signal: AbortSignal): Promise<Float32Array[]> {
    const vectors: Float32Array[] = [];
    for (let at = 0; at < texts.length; at += BATCH_PASSAGES) {
      signal.throwIfAborted();
      const reply = await inTime(
        embedChecked(this.#embedder, texts.slice(at, at + BATCH_PASSAGES), "passage"),
        TIMEOUT_MS,
        signal,
      );
      if (!reply) throw new MinutebookError("unavailable", `it gave no reply in ${TIMEOUT_MS / 1000} s`);
      vectors.push(...reply);
    }
    return vectors;
  }
}

/** The passages of the next events, which are taken whole. */
function batchOf(lens: Lens, after: number, enough: number): { passages: Pending[]; last: Entry } {
  const passages: Pending[] = [];
  for (let seq = after + 1; ; seq++) {
    const entry = lens.entry(seq);
    const hasText = entry.type === "message" || entry.type === "record" || entry.type === "verdict";
    const event = hasText ? lens.event(entry) : undefined;
    if (event?.type === "message" || event?.type === "record" || event?.type === "verdict") {
      const whole = searchableText(event);
      for (const [passage, { start, end }] of passagesOf(whole).entries()) {
        const text = whole.slice(start, end);
        if (text.trim()) passages.push({ field: event.type, seq, passage, text });
      }
    }
    if (passages.length >= enough || seq === lens.position || seq - after === BATCH_EVENTS)
      return { passages, last: entry };
  }
}

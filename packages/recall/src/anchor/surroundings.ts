import type { Pool } from "./pool.js";
import { sameSitting } from "./transcript.js";

/** A reply is as near to its parent as the next message is, however much was said in between. */
const THREADED = 0.8;

/** Lets a value of each turn of a pool reach the turns around it. */
export class Surroundings {
  /** For each turn, the index of the one that it replies to, or else follows. -1 if that is not in the pool. */
  readonly prompts: Int32Array;
  readonly #parents: Pool["parents"];
  /** How many places each turn lies after the one before it in the pool. Infinite across sittings. */
  readonly #steps: Float64Array;
  readonly #fades = new Map<number, Float64Array>();

  constructor({ turns, parents }: Pool) {
    this.#parents = parents;
    this.#steps = column(turns.length, (at) => {
      const [before, turn] = [turns[at - 1], turns[at]];
      return before && turn && sameSitting(before, turn) ? turn.place - before.place : Infinity;
    });
    this.prompts = Int32Array.from(parents, (parent, at) => parent ?? (this.#steps[at] === 1 ? at - 1 : -1));
  }

  before(values: ArrayLike<number>): Float64Array {
    const { prompts } = this;
    return column(prompts.length, (at) => (prompts[at] === -1 ? 0 : (values[prompts[at] as number] as number)));
  }

  /** The greatest among the turns that follow or reply to each. */
  after(values: ArrayLike<number>): Float64Array {
    const greatest = new Float64Array(values.length);
    for (let at = 0; at < values.length; at++) {
      const prompt = this.prompts[at] as number;
      if (prompt >= 0) greatest[prompt] = Math.max(greatest[prompt] as number, values[at] as number);
    }
    return greatest;
  }

  /** The sum of all values of a turn's sitting, each faded by `exp(-distance / reach)`. Fading multiplies, so one pass each way does it. */
  spread(values: ArrayLike<number>, reach: number): Float64Array {
    const fades = this.#fades.get(reach) ?? this.#steps.map((step) => Math.exp(-step / reach));
    this.#fades.set(reach, fades);
    const sums = new Float64Array(fades.length);
    for (let at = 0, carried = 0; at < fades.length; at++) {
      carried = carried * (fades[at] as number) + (values[at] as number);
      sums[at] = carried;
    }
    for (let at = fades.length - 1, carried = 0; at > 0; at--) {
      carried = (carried + (values[at] as number)) * (fades[at] as number);
      sums[at - 1] = (sums[at - 1] as number) + carried;
    }
    return sums;
  }

  /** The same, without each turn's own value. */
  others(values: ArrayLike<number>, reach: number): Float64Array {
    const sums = this.spread(values, reach).map((sum, at) => sum - (values[at] as number));
    return this.threaded(sums, values);
  }

  /** Each value, or for a reply most of what its parent has in `inherited`, if that is more. */
  threaded(values: Float64Array, inherited: ArrayLike<number> = values): Float64Array {
    return column(values.length, (at) => {
      const parent = this.#parents[at];
      return Math.max(values[at] as number, parent === undefined ? 0 : THREADED * (inherited[parent] as number));
    });
  }
}

export function column(length: number, valueAt: (at: number) => number): Float64Array {
  const values = new Float64Array(length);
  for (let at = 0; at < length; at++) values[at] = valueAt(at);
  return values;
}

/** At least 0. */
export function greatestOf(values: ArrayLike<number>): number {
  let greatest = 0;
  for (let at = 0; at < values.length; at++) greatest = Math.max(greatest, values[at] as number);
  return greatest;
}

/** Each as a share of the greatest. */
export function relative(values: Float64Array): Float64Array {
  const greatest = greatestOf(values) || 1;
  return column(values.length, (at) => (values[at] as number) / greatest);
}

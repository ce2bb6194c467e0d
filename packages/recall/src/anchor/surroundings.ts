import { sameSession, type Transcript, type Turn } from "./transcript.js";

/** A reply is as near to its parent as the next message is, however much was said in between. */
const THREADED = 0.8;

/** Lets a value of each turn of a pool reach the turns around it. Each list has a value for every turn. */
export class Surroundings {
  /** The index of the turn that it replies to, or else follows. Undefined if that is not in the pool. */
  readonly prompts: (number | undefined)[];
  /** The index of the first turn of its session. */
  readonly sessions: number[] = [];
  readonly #parents: (number | undefined)[];
  /** How many places it lies after the turn before it in the pool. Infinite across sessions. */
  readonly #steps: number[];
  readonly #fades = new Map<number, number[]>();

  constructor(turns: readonly Turn[], transcript: Transcript) {
    const indexes = new Map<Turn | undefined, number>(turns.map((turn, at) => [turn, at]));
    this.#parents = turns.map((turn) => indexes.get(transcript.parent(turn)));
    this.#steps = turns.map((turn, at) => {
      const before = at > 0 ? turns[at - 1] : undefined;
      const goesOn = before && sameSession(before, turn);
      this.sessions.push(goesOn ? (this.sessions[at - 1] as number) : at);
      return goesOn ? turn.place - before.place : Infinity;
    });
    this.prompts = this.#parents.map((parent, at) => parent ?? (this.#steps[at] === 1 ? at - 1 : undefined));
  }

  before(values: readonly number[]): number[] {
    return this.prompts.map((prompt) => (prompt === undefined ? 0 : (values[prompt] as number)));
  }

  /** The greatest among the turns that follow or reply to each. */
  after(values: readonly number[]): number[] {
    const greatest = values.map(() => 0);
    for (const [at, prompt] of this.prompts.entries()) {
      if (prompt !== undefined) greatest[prompt] = Math.max(greatest[prompt] as number, values[at] as number);
    }
    return greatest;
  }

  /** The sum of all values of a turn's session, each faded by `exp(-distance / reach)`. Fading multiplies, so one pass each way does it. */
  spread(values: readonly number[], reach: number, from: "both sides" | "earlier" = "both sides"): number[] {
    const fades = this.#fades.get(reach) ?? this.#steps.map((step) => Math.exp(-step / reach));
    this.#fades.set(reach, fades);
    const sums = fades.slice();
    for (let at = 0, carried = 0; at < fades.length; at++) {
      carried = carried * (fades[at] as number) + (values[at] as number);
      sums[at] = carried;
    }
    for (let at = fades.length - 1, carried = 0; at > 0 && from === "both sides"; at--) {
      carried = (carried + (values[at] as number)) * (fades[at] as number);
      sums[at - 1] = (sums[at - 1] as number) + carried;
    }
    return sums;
  }

  /** The same, without each turn's own value. */
  others(values: readonly number[], reach: number): number[] {
    const sums = this.spread(values, reach).map((sum, at) => sum - (values[at] as number));
    return this.threaded(sums, values);
  }

  /** Each value, or for a reply most of what its parent has in `inherited`, if that is more. */
  threaded(values: readonly number[], inherited = values): number[] {
    return this.#parents.map((parent, at) =>
      Math.max(values[at] as number, parent === undefined ? 0 : THREADED * (inherited[parent] as number)),
    );
  }
}

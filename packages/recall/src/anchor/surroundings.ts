import { add, type Column, columnOf, pick, zeros } from "../ranker/columns.js";
import { sameSession, type Transcript, type Turn } from "./transcript.js";

/** A reply is as near to its parent as the next message is, however much was said in between. */
const THREADED = 0.8;

/** Lets a value of each turn of a pool reach the turns around it. */
export class Surroundings {
  /** The index of the turn that it replies to, or else follows. -1 if that is not in the pool. */
  readonly prompts: number[] = [];
  /** The index of the first turn of its session. */
  readonly sessions: number[] = [];
  readonly #replies: { at: number; parent: number }[] = [];
  /** How many places it lies after the turn before it in the pool. Infinite across sessions. */
  readonly #steps: Column;
  readonly #fades = new Map<number, Column>();

  constructor(turns: readonly Turn[], transcript: Transcript) {
    const indexes = new Map<Turn | undefined, number>();
    for (const turn of turns) indexes.set(turn, indexes.size);
    this.#steps = columnOf(turns, (turn, at) => {
      const before = at > 0 ? turns[at - 1] : undefined;
      const step = before && sameSession(before, turn) ? turn.index - before.index : Infinity;
      const parent = indexes.get(transcript.parent(turn));
      if (parent !== undefined) this.#replies.push({ at, parent });
      this.prompts.push(parent ?? (step === 1 ? at - 1 : -1));
      this.sessions.push(step === Infinity ? at : (this.sessions[at - 1] as number));
      return step;
    });
  }

  before(values: Column): Column {
    return pick(values, this.prompts);
  }

  /** The greatest among the turns that follow or reply to each. */
  after(values: Column): Column {
    const greatest = zeros(values.length);
    for (let at = 0; at < values.length; at++) {
      const prompt = this.prompts[at] as number;
      if (prompt >= 0) greatest[prompt] = Math.max(greatest[prompt] as number, values[at] as number);
    }
    return greatest;
  }

  /** The sum of all values of a turn's session, each faded by `exp(-distance / reach)`. Fading multiplies, so one pass each way does it. */
  spread(values: Column, reach: number, from: "both sides" | "earlier" = "both sides"): Column {
    const fades = this.#fades.get(reach) ?? columnOf(this.#steps, (step) => Math.exp(-step / reach));
    this.#fades.set(reach, fades);
    const sums = zeros(fades.length);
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
  others(values: Column, reach: number): Column {
    return this.threaded(add(this.spread(values, reach), values, -1), values);
  }

  /** Each value, or for a reply most of what its parent has in `inherited`, if that is more. */
  threaded(values: Column, inherited = values): Column {
    const raised = add(zeros(values.length), values, 1);
    for (const { at, parent } of this.#replies) {
      raised[at] = Math.max(values[at] as number, THREADED * (inherited[parent] as number));
    }
    return raised;
  }
}

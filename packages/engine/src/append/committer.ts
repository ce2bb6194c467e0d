/*
 *   catch up ─► plan (duplicates, accept rule) ─► log.append ─► read it back through the ledger ─► receipts
 *       ▲                                                               │ rejected: it lost a race
 *       └───────────────────────────────────────────────────────────────┘
 *
 * 1. An append is acknowledged only once the ledger has taken its commit, so a caller reads its own writes.
 * 2. A space's appends reach the log in the order of their calls, without waiting for each other's syncs.
 * 3. A loser of a race plans again. That finds its events to be duplicates, or says what the conflict is.
 * 4. The appends of one turn of the event loop share one catching up, and those of one sync one reading back. The
 *    ledger judges every commit, so a plan may be made on a slightly old view. A refusal is given on a fresh one alone.
 */
import {
  type Commit,
  MinutebookError,
  messageOf,
  newSecret,
  type Position,
  present,
  type Receipt,
  toIso,
} from "@minutebook/core";
import { entryById, headerAt, type SpaceView } from "@minutebook/views";
import type { Replica } from "../replica.js";
import { type Plan, planCommit, type Submission } from "./plan.js";

const MAX_RACES = 50;

/** The appends to one space that are under way. */
interface Queue {
  callers: number;
  turn: Promise<unknown>;
  inFlight: Set<Promise<unknown>>;
  /** Shared by first commits, so that they do not race each other to open the space. */
  secret?: string;
  /** The space as it was earlier in this turn. */
  recentView?: Promise<SpaceView>;
  /** The reading back that is about to begin, and the furthest commit that it is for. */
  reading?: { position: Position; space: Promise<SpaceView> };
}

type Admit = (space: string, submission: Submission, commit: Commit) => void;

export class Committer {
  readonly #replica: Replica;
  readonly #admit: Admit;
  readonly #queues = new Map<string, Queue>();
  readonly #underWay = new Set<Promise<unknown>>();

  /** `admit` may refuse a commit just before it is appended. Duplicates never come to it. */
  constructor(replica: Replica, admit: Admit = () => {}) {
    this.#replica = replica;
    this.#admit = admit;
  }

  commit(space: string, submission: Submission): Promise<Receipt[]> {
    return this.#join(space, (queue) => this.#commit(space, submission, queue));
  }

  /** Runs `work`, which appends to the log by itself, while this process's other appends to the space wait. */
  exclusively<T>(space: string, work: () => Promise<T>): Promise<T> {
    return this.#join(space, (queue) => {
      const turn = queue.turn.then(() => Promise.allSettled(queue.inFlight)).then(work);
      queue.turn = turn.catch(() => undefined);
      return turn;
    });
  }

  /** Resolves when every append that has begun has ended. */
  async drain(): Promise<void> {
    while (this.#underWay.size > 0) await Promise.allSettled(this.#underWay);
  }

  #join<T>(space: string, work: (queue: Queue) => Promise<T>): Promise<T> {
    const queue = this.#queues.get(space) ?? { callers: 0, turn: Promise.resolve(), inFlight: new Set() };
    this.#queues.set(space, queue);
    queue.callers++;
    const result = work(queue).finally(() => {
      if (--queue.callers === 0) this.#queues.delete(space);
    });
    track(this.#underWay, result);
    return result;
  }

  async #commit(name: string, submission: Submission, queue: Queue): Promise<Receipt[]> {
    for (let races = 0; races < MAX_RACES; races++) {
      const recentView = races === 0 ? this.#recentView(name, queue) : undefined;
      const turn = queue.turn.then(() => this.#send(name, submission, queue, recentView));
      queue.turn = turn.catch(() => undefined);
      const { plan, landed } = await turn;
      const space = await landed;
      const first = plan.witness ? seqIfTaken(space, plan.witness) : 0;
      if (first === undefined) continue;
      let next = first;
      return plan.outcomes.map(({ id, status }) => ({
        id,
        seq: status === "accepted" ? next++ : present(entryById(space.view, id), "an id").seq,
        status,
      }));
    }
    throw new MinutebookError("unavailable", `The append lost ${MAX_RACES} races with other writers. Try it again.`);
  }

  /** Taken before an append's turn, so that those that wait share one question to the log, and one deadline. */
  #recentView(name: string, queue: Queue): Promise<SpaceView> {
    if (!queue.recentView) {
      queue.recentView = this.#replica.fresh(name);
      queue.recentView.catch(() => undefined);
      setImmediate(() => {
        queue.recentView = undefined;
      });
    }
    return queue.recentView;
  }

  async #send(
    name: string,
    submission: Submission,
    queue: Queue,
    recentView?: Promise<SpaceView>,
  ): Promise<{ plan: Plan; landed: Promise<SpaceView> }> {
    const earlier = recentView ? [] : [...queue.inFlight];
    const space = await (recentView ?? this.#replica.fresh(name));
    let plan: Plan;
    try {
      if (space.row.secret === undefined) queue.secret ??= newSecret();
      plan = planCommit(space, submission, space.row.secret ?? (queue.secret as string), toIso(Date.now()));
    } catch (error) {
      if (!recentView && earlier.length === 0) throw error;
      // It may cite an event of an earlier call that has not landed yet.
      await Promise.allSettled(earlier);
      return this.#send(name, submission, queue);
    }
    // With nothing new to append, `requires` is judged by the plan alone.
    const needsFresh = plan.commit
      ? plan.isCostly && queue.inFlight.size > 0
      : recentView && submission.requires?.length;
    if (needsFresh) {
      await Promise.allSettled(queue.inFlight);
      return this.#send(name, submission, queue);
    }
    if (!plan.commit) return { plan, landed: Promise.resolve(space) };
    this.#admit(name, submission, plan.commit);
    const landed = this.#replica.log
      .append(name, plan.commit)
      .then((position) => this.#readBack(name, position, queue));
    track(queue.inFlight, landed);
    return { plan, landed };
  }

  #readBack(name: string, position: Position, queue: Queue): Promise<SpaceView> {
    const reading: NonNullable<Queue["reading"]> = queue.reading ?? {
      position,
      space: Promise.resolve().then(() => {
        queue.reading = undefined;
        queue.recentView = undefined;
        return this.#reach(name, reading.position);
      }),
    };
    if (position.offset > reading.position.offset) reading.position = position;
    queue.reading = reading;
    return reading.space;
  }

  async #reach(name: string, position: Position): Promise<SpaceView> {
    try {
      return await this.#replica.spaceAt(name, position);
    } catch (cause) {
      const message = `The events are in the log, but could not be read back. Append again with the same ids. ${messageOf(cause)}`;
      throw new MinutebookError("unknown_outcome", message, { cause });
    }
  }
}

function seqIfTaken({ view }: SpaceView, { id, digest }: { id: string; digest: string }): number | undefined {
  const entry = entryById(view, id);
  return entry && headerAt(view, entry.seq).digest === digest ? entry.seq : undefined;
}

function track(set: Set<Promise<unknown>>, promise: Promise<unknown>): void {
  const forget = (): boolean => set.delete(promise);
  set.add(promise);
  promise.then(forget, forget);
}

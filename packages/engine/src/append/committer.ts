/*
 *   the log's end ─► plan (duplicates, accept rule) ─► log.append ─► the ledger judges it ─► receipts
 *       ▲                                                               │ rejected: it lost a race
 *       └───────────────────────────────────────────────────────────────┘
 *
 * 1. An append is acknowledged once the log has synced it and the ledger, in memory, has taken it. The views follow.
 * 2. A space's appends reach the log in the order of their calls, without waiting for each other's syncs.
 * 3. A loser of a race plans again. That finds its events to be duplicates, or says what the conflict is.
 * 4. The appends of one turn of the event loop ask once where the log ends. The ledger judges every commit, so a plan
 *    may be made on a slightly old view. A refusal is given on a fresh one alone.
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
import { entryById, headerAt, type SpaceRows } from "@minutebook/views";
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
  /** Where the log ended earlier in this turn. */
  recentEnd?: Promise<Position>;
}

/** `receipts` is undefined if the commit lost a race. */
interface Outcome {
  receipts: Receipt[] | undefined;
  position: Position;
  awaitsViews?: boolean;
}

/** May refuse a commit just before it is appended. Returns whether the views must hold it before it is acknowledged. */
type Admit = (space: string, submission: Submission, commit: Commit) => boolean;

export class Committer {
  readonly #replica: Replica;
  readonly #admit: Admit;
  readonly #queues = new Map<string, Queue>();
  readonly #underWay = new Set<Promise<unknown>>();

  constructor(replica: Replica, admit: Admit) {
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
    const result = work(queue);
    const leave = (): void => {
      this.#underWay.delete(result);
      if (--queue.callers === 0) this.#queues.delete(space);
    };
    this.#underWay.add(result);
    result.then(leave, leave);
    return result;
  }

  async #commit(name: string, submission: Submission, queue: Queue): Promise<Receipt[]> {
    for (let races = 0; races < MAX_RACES; races++) {
      const recentEnd = races === 0 ? this.#recentEnd(name, queue) : undefined;
      const turn = queue.turn.then(() => this.#send(name, submission, queue, recentEnd));
      queue.turn = turn.catch(() => undefined);
      const { receipts, position, awaitsViews } = await (await turn).outcome;
      if (!receipts) continue;
      if (awaitsViews || !submission.acknowledgeEarly) await this.#replica.spaceAt(name, position).catch(unreadable);
      return receipts;
    }
    throw new MinutebookError("unavailable", `The append lost ${MAX_RACES} races with other writers. Try it again.`);
  }

  /** Taken before an append's turn, so that those that wait share one question to the log, and one deadline. */
  #recentEnd(name: string, queue: Queue): Promise<Position> {
    if (!queue.recentEnd) {
      queue.recentEnd = this.#replica.endOf(name);
      queue.recentEnd.catch(() => undefined);
      setImmediate(() => {
        queue.recentEnd = undefined;
      });
    }
    return queue.recentEnd;
  }

  /** Resolves once the commit is on its way, so that the next may follow it. */
  async #send(
    name: string,
    submission: Submission,
    queue: Queue,
    recentEnd?: Promise<Position>,
  ): Promise<{ outcome: Outcome | Promise<Outcome> }> {
    const earlier = recentEnd ? [] : [...queue.inFlight];
    const end = await (recentEnd ?? this.#replica.endOf(name));
    const planned = await this.#replica.withLedger(name, end, (space, position) => {
      try {
        if (space.row.secret === undefined) queue.secret ??= newSecret();
        const plan = planCommit(space, submission, space.row.secret ?? (queue.secret as string), toIso(Date.now()));
        return { plan, position, receipts: plan.sealed ? undefined : receiptsOf(space, plan) };
      } catch (error) {
        if (!recentEnd && earlier.length === 0) throw error;
        return undefined;
      }
    });
    if (!planned) {
      // It may cite an event of an earlier call that has not landed yet.
      await Promise.allSettled(earlier);
      return this.#send(name, submission, queue);
    }
    const { plan } = planned;
    // With nothing new to append, `requires` is judged by the plan alone.
    const needsFresh = plan.sealed
      ? plan.isCostly && queue.inFlight.size > 0
      : recentEnd && submission.requires?.length;
    if (needsFresh) {
      await Promise.allSettled(queue.inFlight);
      return this.#send(name, submission, queue);
    }
    if (!plan.sealed) return { outcome: planned };
    const awaitsViews = this.#admit(name, submission, plan.sealed.commit);
    const outcome = this.#replica.append(plan.sealed.commit, plan.sealed.built).then((position) => {
      queue.recentEnd = undefined;
      const judged = (space: SpaceRows): Outcome => ({ receipts: receiptsOf(space, plan), position, awaitsViews });
      return this.#replica.withLedger(name, position, judged).catch(unreadable);
    });
    const forget = (): boolean => queue.inFlight.delete(outcome);
    queue.inFlight.add(outcome);
    outcome.then(forget, forget);
    return { outcome };
  }
}

/** Undefined if the ledger did not take the commit. Digests are salted, so finding its first one proves that it did. */
function receiptsOf({ view }: SpaceRows, { outcomes, sealed }: Plan): Receipt[] | undefined {
  const [first] = sealed?.built.headers ?? [];
  const entry = first && entryById(view, first.id);
  if (first && (!entry || headerAt(view, entry.seq).digest !== first.digest)) return undefined;
  let next = entry?.seq ?? 0;
  return outcomes.map(({ id, status }) => ({
    id,
    seq: status === "accepted" ? next++ : present(entryById(view, id), "an id").seq,
    status,
  }));
}

function unreadable(cause: unknown): never {
  const message = `The events are in the log, but could not be read back. Append again with the same ids. ${messageOf(cause)}`;
  throw new MinutebookError("unknown_outcome", message, { cause });
}

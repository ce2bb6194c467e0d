/*
 *   the log's end ─► plan (duplicates, accept rule) ─► log.append ─► the ledger judges it ─► receipts
 *       ▲                                                               │ rejected: it lost a race
 *       └───────────────────────────────────────────────────────────────┘
 *
 * 1. An append is acknowledged once the log has synced it and the ledger, in memory, has taken it. The views follow.
 * 2. The appends to a space in one turn of the event loop are a round. They take each step together.
 * 3. They reach the log in the order of their calls, and a round does not wait for the sync of the one before.
 * 4. The ledger judges every commit, so a plan may be made beside commits that have not landed. A refusal may not.
 * 5. A loser of a race plans again. That finds its events to be duplicates, or says what the conflict is.
 */
import { setImmediate as nextTurn } from "node:timers/promises";
import {
  type Commit,
  MinutebookError,
  messageOf,
  newSecret,
  type Position,
  type Receipt,
  toIso,
} from "@minutebook/core";
import { NeedsStoredViews, type SpaceRows } from "@minutebook/views";
import type { Replica } from "../replica.js";
import { type Plan, planCommit, receiptsOf, type Submission } from "./plan.js";

const MAX_RACES = 50;

/** The appends to one space that are under way. */
interface Queue {
  space: string;
  callers: number;
  /** Resolves when all earlier rounds are on their way to the log. */
  turn: Promise<unknown>;
  /** The round that a call may still join. */
  gathering?: Call[];
  inFlight: Set<Promise<unknown>>;
  /** Shared by first commits, so that they do not race each other to open the space. */
  secret?: string;
}

interface Call {
  submission: Submission;
  resolve(outcome: Outcome): void;
  reject(error: unknown): void;
}

/** `receipts` is undefined if the commit lost a race. */
interface Outcome {
  receipts: Receipt[] | undefined;
  position: Position;
  awaitsViews: boolean;
}

type Planned = { call: Call } & ({ plan: Plan } | { outcome: Outcome } | { error: unknown });
type Sent = { call: Call; plan: Plan; position: Position; awaitsViews: boolean };

/** May refuse a commit just before it is appended. Returns whether the views must hold it before it is acknowledged. */
type Admit = (space: string, submission: Submission, commit: Commit) => boolean;

export class Committer {
  readonly #replica: Replica;
  readonly #admit: Admit;
  readonly #queues = new Map<string, Queue>();
  readonly #whenDrained: (() => void)[] = [];

  constructor(replica: Replica, admit: Admit) {
    this.#replica = replica;
    this.#admit = admit;
  }

  async commit(space: string, submission: Submission): Promise<Receipt[]> {
    this.#replica.indexer.expect(submission.proposals.length);
    const queue = this.#join(space);
    try {
      for (let races = 0; races < MAX_RACES; races++) {
        const { receipts, position, awaitsViews } = await new Promise<Outcome>((resolve, reject) => {
          this.#roundOf(queue).push({ submission, resolve, reject });
        });
        if (!receipts) continue;
        if (awaitsViews || !submission.acknowledgeEarly) await this.#replica.spaceAt(space, position).catch(unreadable);
        return receipts;
      }
    } finally {
      this.#leave(queue);
    }
    throw new MinutebookError("unavailable", `The append lost ${MAX_RACES} races with other writers. Try it again.`);
  }

  /** Runs `work`, which appends to the log by itself, while this process's other appends to the space wait. */
  exclusively<T>(space: string, work: () => Promise<T>): Promise<T> {
    const queue = this.#join(space);
    const turn = queue.turn.then(() => Promise.all(queue.inFlight)).then(work);
    queue.turn = turn.catch(() => undefined);
    queue.gathering = undefined;
    return turn.finally(() => this.#leave(queue));
  }

  /** Resolves when every append that has begun has ended. */
  async drain(): Promise<void> {
    if (this.#queues.size > 0) await new Promise<void>((resolve) => this.#whenDrained.push(resolve));
  }

  #join(space: string): Queue {
    const queue = this.#queues.get(space) ?? { space, callers: 0, turn: Promise.resolve(), inFlight: new Set() };
    if (queue.callers++ === 0) this.#queues.set(space, queue);
    return queue;
  }

  #leave(queue: Queue): void {
    if (--queue.callers === 0) this.#queues.delete(queue.space);
    if (this.#queues.size === 0) for (const resolve of this.#whenDrained.splice(0)) resolve();
  }

  #roundOf(queue: Queue): Call[] {
    if (queue.gathering) return queue.gathering;
    const calls: Call[] = [];
    queue.gathering = calls;
    // Asked before its turn, or rounds that wait for a log that is out of reach would add up their deadlines.
    const end = nextTurn().then(() => {
      if (queue.gathering === calls) queue.gathering = undefined;
      return this.#replica.endOf(queue.space);
    });
    end.catch(() => undefined);
    queue.turn = queue.turn.then(() => this.#send(queue, calls, end));
    return calls;
  }

  /** Resolves once each call is answered or on its way to the log. */
  async #send(queue: Queue, calls: Call[], asked: Promise<Position>): Promise<void> {
    try {
      const end = await asked;
      while (calls.length > 0) {
        const planned = await this.#replica.withLedger(queue.space, end, (ledger, at) => {
          return planRound(queue, calls, ledger, at);
        });
        calls.splice(0, planned.length);
        const sending = planned.map((each) => this.#carryOut(queue.space, each));
        const landing: Promise<unknown> = this.#judge(queue.space, sending).then(() => queue.inFlight.delete(landing));
        queue.inFlight.add(landing);
        if (calls.length > 0) await Promise.all(queue.inFlight);
      }
    } catch (error) {
      for (const call of calls) call.reject(error);
    }
  }

  /** Answers a call that needs no commit, and appends that of any other. */
  async #carryOut(space: string, planned: Planned): Promise<Sent | undefined> {
    const { call } = planned;
    if ("error" in planned) return void call.reject(planned.error);
    if ("outcome" in planned) return void call.resolve(planned.outcome);
    try {
      const { commit, built } = planned.plan.sealed as NonNullable<Plan["sealed"]>;
      const awaitsViews = this.#admit(space, call.submission, commit);
      return { call, plan: planned.plan, awaitsViews, position: await this.#replica.append(commit, built) };
    } catch (error) {
      return void call.reject(error);
    }
  }

  async #judge(space: string, sending: Promise<Sent | undefined>[]): Promise<void> {
    const sent = (await Promise.all(sending)).filter((each) => each !== undefined);
    if (sent.length === 0) return;
    const last = sent.reduce((a, b) => (b.position.offset > a.position.offset ? b : a));
    try {
      await this.#replica.withLedger(space, last.position, (ledger) => {
        for (const { call, plan, position, awaitsViews } of sent) {
          call.resolve({ receipts: receiptsOf(ledger, plan), position, awaitsViews });
        }
      });
    } catch (cause) {
      for (const { call } of sent) call.reject(notReadBack(cause));
    }
  }
}

/** Plans the calls in order, up to the first whose answer may depend on commits that have not landed. */
function planRound(queue: Queue, calls: readonly Call[], ledger: SpaceRows, position: Position): Planned[] {
  const planned: Planned[] = [];
  if (ledger.row.secret === undefined) queue.secret ??= newSecret();
  const secret = ledger.row.secret ?? (queue.secret as string);
  let isBesideOthers = queue.inFlight.size > 0;
  for (const call of calls) {
    try {
      const plan = planCommit(ledger, call.submission, secret, toIso(Date.now()));
      // With nothing new to append, `requires` is judged by the plan alone.
      if (isBesideOthers && (plan.sealed ? plan.isCostly : call.submission.requires?.length)) break;
      if (plan.sealed) planned.push({ call, plan });
      else planned.push({ call, outcome: { receipts: receiptsOf(ledger, plan), position, awaitsViews: false } });
      isBesideOthers ||= plan.sealed !== undefined;
    } catch (error) {
      if (error instanceof NeedsStoredViews) throw error;
      // It may cite an event of an earlier call.
      if (isBesideOthers) break;
      planned.push({ call, error });
    }
  }
  return planned;
}

function notReadBack(cause: unknown): MinutebookError {
  const message = `The events are in the log, but could not be read back. Append again with the same ids. ${messageOf(cause)}`;
  return new MinutebookError("unknown_outcome", message, { cause });
}

function unreadable(cause: unknown): never {
  throw notReadBack(cause);
}

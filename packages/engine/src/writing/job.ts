import { type Draft, type DraftOf, type Entry, hasCode, LATEST, messageOf, quote } from "@minutebook/core";
import {
  eventsByType,
  failedRanges,
  type LaneRange,
  Lens,
  laneMessages,
  leftInPass,
  maskRecord,
  type SpaceView,
  unreadInPass,
  unreadLanes,
} from "@minutebook/views";
import type { ValidatedReply, Writer } from "@minutebook/writer";
import TinyQueue from "tinyqueue";
import type { Committer } from "../append/committer.js";
import { withId } from "../append/plan.js";
import type { Job } from "../background/scheduler.js";
import type { Replica } from "../replica.js";
import { attempt } from "./attempt.js";
import { draftsOf } from "./drafts.js";
import { latestPass, retiredBy, revisionOf } from "./passes.js";
import { linkToPrivate } from "./private-links.js";
import { reviewReply } from "./reply.js";
import { cutRange, WINDOW_MESSAGES, windowOf } from "./window.js";

const ERROR_CHARS = 300;
const NOTHING: ValidatedReply = { records: [], repeats: [], dropped: [] };

export interface WriterSettings {
  /** How long a lane must be quiet before a window that is not full is read. */
  pauseMs: number;
  timeoutMs: number;
  notify(notice: string): void;
}

type Outcome = Pick<DraftOf<"writer_run">, "outcome" | "error" | "dropped">;

/** Has a Writer read each lane, a window at a time. Its progress is the `writer_run` events themselves. */
export class WriterJob implements Job {
  readonly #replica: Replica;
  readonly #committer: Committer;
  readonly #writer: Writer;
  readonly #settings: WriterSettings;
  /** By space, the lanes that its pass has still to read, so that they are not looked through at every step. */
  readonly #passes = new Map<string, { seq: number; lanes: TinyQueue<{ lane: string; first: Entry }> }>();
  readonly #retrying = new Map<string, Promise<{ retried: number; failed: number }>>();
  /** By space, the seq up to which a check waits for new messages to be read. */
  readonly #awaited = new Map<string, number>();

  constructor(replica: Replica, committer: Committer, writer: Writer, settings: WriterSettings) {
    this.#replica = replica;
    this.#committer = committer;
    this.#writer = writer;
    this.#settings = settings;
  }

  /** Puts the unread messages up to a seq before the windows of a pass, which may take hours. */
  urge(name: string, seq: number): void {
    this.#awaited.set(name, Math.max(seq, this.#awaited.get(name) ?? 0));
  }

  async step(name: string, hurry: boolean, signal: AbortSignal): Promise<number | undefined> {
    const space = await this.#replica.fresh(name);
    const lens = new Lens(space);
    let waitMs: number | undefined;
    if (!hasUnread(space, this.#awaited.get(name) ?? 0)) this.#awaited.delete(name);
    // These are the oldest, so new messages are read against the new records.
    let oldest = this.#awaited.has(name) ? undefined : this.#toReadAgain(space, space.row.head);
    // A check on a node with no Writer cannot hurry this one, so where there are verdicts steady talk must not hold it up.
    const isWatched = eventsByType.count(space.view, ["verdict"], space.row.head) > 0;
    for (const lane of unreadLanes(space)) {
      const since = lens.entry(isWatched ? firstOf(space, lane) : lane.through).recordedAtMs;
      // The absolute value, so that a clock that was set back does not hold a lane up.
      const quietMs = Math.abs(Date.now() - since);
      if (hurry || lane.unread >= WINDOW_MESSAGES || quietMs >= this.#settings.pauseMs) {
        if (!oldest || isSaidBefore(lens, lane, oldest)) oldest = lane;
        break;
      }
      waitMs = Math.min(waitMs ?? Infinity, this.#settings.pauseMs - quietMs);
    }
    if (!oldest) return waitMs;
    await this.#read(space, cutRange(space, oldest), signal);
    return 0;
  }

  hasPassed(name: string, seq: number): boolean {
    const space = this.#replica.views.space(name);
    if (hasUnread(space, seq)) return false;
    if (this.#toReadAgain(space, seq)) return false;
    // Views that are being rebuilt show no unread lane either.
    return space.row.head >= seq;
  }

  /** Reads again every range on which the Writer has failed. */
  async retry(name: string, signal: AbortSignal): Promise<{ retried: number; failed: number }> {
    const retrying = this.#retrying.get(name) ?? this.#retry(name, signal).finally(() => this.#retrying.delete(name));
    this.#retrying.set(name, retrying);
    return retrying;
  }

  async #retry(name: string, signal: AbortSignal): Promise<{ retried: number; failed: number }> {
    const ranges = [...failedRanges(await this.#replica.fresh(name))].sort((a, b) => a.through - b.through);
    for (const range of ranges) await this.#read(await this.#replica.fresh(name), range, signal);
    return { retried: ranges.length, failed: [...failedRanges(await this.#replica.fresh(name))].length };
  }

  /** The oldest of what is left of a pass that was begun for this Writer by `seq`. */
  #toReadAgain(space: SpaceView, seq: number): LaneRange | undefined {
    const pass = latestPass(space);
    if (pass?.writer !== this.#writer.name || pass.seq > seq) return undefined;
    const queued = (range: LaneRange) => ({ lane: range.lane, first: new Lens(space).entry(firstOf(space, range)) });
    let left = this.#passes.get(space.name);
    if (left?.seq !== pass.seq) {
      const all = Array.from(unreadInPass(space, pass), queued);
      left = {
        seq: pass.seq,
        lanes: new TinyQueue(all, (a, b) => a.first.timeMs - b.first.timeMs || a.first.seq - b.first.seq),
      };
      this.#passes.set(space.name, left);
    }
    for (let next = left.lanes.peek(); next; next = left.lanes.peek()) {
      const range = leftInPass(space.view, pass, next.lane);
      if (range && firstOf(space, range) === next.first.seq) return range;
      left.lanes.pop();
      if (range) left.lanes.push(queued(range));
    }
    return undefined;
  }

  async #read(space: SpaceView, range: LaneRange, signal: AbortSignal): Promise<void> {
    const revision = revisionOf(space, range);
    const shown = windowOf(space, range, revision);
    if (!shown) return this.#commit(space, range, NOTHING, { outcome: "noop" });
    try {
      const reply = await attempt(
        async (cutOff) => {
          const valid = reviewReply(await this.#writer.write(shown.window, cutOff), shown, revision);
          await linkToPrivate(space, shown.window, valid.records, this.#writer, cutOff);
          return valid;
        },
        this.#settings.timeoutMs,
        signal,
      );
      signal.throwIfAborted();
      const { records, repeats, dropped } = reply;
      const outcome = records.length + repeats.length > 0 ? "written" : "noop";
      await this.#commit(space, range, reply, dropped.length > 0 ? { outcome, dropped } : { outcome });
    } catch (cause) {
      signal.throwIfAborted();
      // If the log is what failed, this fails too, and the range stays unread.
      const error = messageOf(cause).slice(0, ERROR_CHARS);
      await this.#commit(space, range, NOTHING, { outcome: "failed", error });
      const where = `messages up to seq ${range.through} of space ${quote(space.name)}`;
      this.#settings.notify(
        `The Writer failed on ${where}. See "minutebook status"; "minutebook retry" reads them again.`,
      );
    }
  }

  async #commit(space: SpaceView, range: LaneRange, reply: ValidatedReply, outcome: Outcome): Promise<void> {
    const { lane, after, through, pass } = range;
    // The Writer may have been shown words that are now erased. The range stays unread, and is read again without them.
    const now = await this.#replica.fresh(space.name);
    if ((eventsByType.last(now.view, ["erasure"], now.row.head)?.seq ?? 0) > space.row.head) return;
    const retired = outcome.outcome === "failed" ? [] : retiredBy(space, now, range, reply.records);
    if (!retired) return;
    const actor = this.#writer.name;
    const note = `Derived again by the Writer ${quote(actor)}, in pass ${pass}.`;
    const strikes = retired.map(
      (id): Draft => ({ type: "invalidation", actor, target: { id }, reason: "superseded", note }),
    );
    // The run's id is random, so it is never taken for a duplicate: the accept rule always gets to judge its range.
    const run: Draft = { type: "writer_run", actor, lane, after, through, pass, ...outcome };
    await this.#committer
      .commit(space.name, {
        proposals: [...draftsOf(new Lens(now), range, reply, actor).map(maskRecord), ...strikes, run].map(withId),
        // Also with no record, since a node with no Writer learns from this that it has one to wait for.
        versions: LATEST,
      })
      .catch((error: unknown) => {
        // A rival read the range first.
        if (!hasCode(error, "conflict")) throw error;
      });
  }
}

/** Whether a message up to `seq` has yet to be read for the first time. */
export function hasUnread(space: SpaceView, seq: number, matters = (_: LaneRange) => true): boolean {
  for (const lane of seq > 0 ? unreadLanes(space) : []) if (firstOf(space, lane) <= seq && matters(lane)) return true;
  return false;
}

function firstOf({ view }: Pick<Lens, "view">, range: LaneRange): number {
  const [first] = laneMessages.forwards(view, [range.lane], range);
  return first?.seq ?? range.through;
}

/** By conversation time, so that a change in one channel is read after what it changes in another. */
function isSaidBefore(lens: Lens, a: LaneRange, b: LaneRange): boolean {
  const [one, other] = [lens.entry(firstOf(lens, a)), lens.entry(firstOf(lens, b))];
  return (one.timeMs - other.timeMs || one.seq - other.seq) < 0;
}

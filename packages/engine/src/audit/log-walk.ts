import { setImmediate } from "node:timers/promises";
import {
  bodyDigest,
  type Commit,
  type Envelope,
  type Fault,
  hasCode,
  type LogEntry,
  type Position,
  parseCommit,
  spaceOfCommit,
  tryJson,
} from "@minutebook/core";
import type { Log } from "@minutebook/log";
import { type CommitSpan, envelopeAt, type FrozenViews, type Replay } from "@minutebook/views";

/** Feeds a log to a replay, and holds each commit against what the live views remember of it. */
export class LogWalk {
  /** For each space, the first event at which the log is damaged or parts from the views. */
  readonly faults = new Map<string | undefined, Fault>();
  /** The partitions that cannot be read any further. */
  readonly blocked = new Set<number>();
  readonly #log: Log;
  readonly #replay: Replay;
  readonly #live: FrozenViews;
  readonly #only: string | undefined;
  readonly #reached = new Map<number, number>();

  /** With `only`, other spaces are passed over. */
  constructor(log: Log, replay: Replay, live: FrozenViews, only?: string) {
    this.#log = log;
    this.#replay = replay;
    this.#live = live;
    this.#only = only;
  }

  async to({ partition, offset: end }: Position): Promise<void> {
    for (let after = this.#reached.get(partition) ?? 0; after < end && !this.blocked.has(partition); ) {
      const entries = (await this.#read(partition, after)).filter(({ position }) => position.offset <= end);
      if (entries.length === 0) return;
      after = entries.at(-1)?.position.offset ?? end;
      this.#reached.set(partition, after);
      for (const entry of entries) this.#compare(entry);
      this.#fold(entries.filter(({ commit }) => this.#wants(spaceOfCommit(commit))));
      await setImmediate();
    }
  }

  /** Once the walk has come as far as the live views: notes the first event of a space that only they have. */
  noteLost(space: string): void {
    const [held, { view, row }] = [this.#live.row(space), this.#replay.space(space)];
    if (!held || held.head <= row.head || row.halted || this.blocked.has(this.#log.partitionOf(space))) return;
    let seq = 1;
    while (seq <= row.head && envelopeAt(view, seq).header === this.#live.envelope(held, seq)?.header) seq++;
    this.#note({ space, seq, message: "The log has lost it: a commit that the views remember is gone." });
  }

  async #read(partition: number, after: number): Promise<LogEntry[]> {
    try {
      return await this.#log.read(partition, after);
    } catch (error) {
      if (!hasCode(error, "corrupt")) throw error;
      this.blocked.add(partition);
      const commit = await this.#log.salvage?.(partition, after + 1);
      this.#note({
        ...this.#locate(commit, this.#live.span({ partition, offset: after + 1 })),
        message: error.message,
      });
      return [];
    }
  }

  /** Which event of an unreadable commit is damaged, from what is left of it and what the views remember. */
  #locate(commit: Commit | undefined, span: CommitSpan | undefined): Pick<Fault, "space" | "seq" | "through"> {
    const space = span?.space ?? (commit && spaceOfCommit(commit));
    if (space === undefined || !this.#wants(space)) return {};
    const seq = (span?.after ?? this.#replay.space(space).row.head) + 1;
    const index = !commit ? -1 : span ? this.#firstChanged(span, commit) : commit.events.findIndex(isBroken);
    if (index >= 0) return { space, seq: seq + index };
    return span && span.through > seq ? { space, seq, through: span.through } : { space, seq };
  }

  /** No release writes a commit that names its format and then breaks it. */
  #fold(entries: readonly LogEntry[]): void {
    let from = 0;
    for (const [at, { commit, position }] of entries.entries()) {
      const space = spaceOfCommit(commit);
      const parsed = space === undefined ? undefined : parseCommit(commit);
      if (space === undefined || parsed?.kind !== "foreign") continue;
      this.#replay.fold(entries.slice(from, at));
      from = at;
      const after = this.#replay.space(space).row.head;
      const message = `Commit ${position.offset} of partition ${position.partition} was changed: ${parsed.reason}.`;
      this.#note({ space, seq: after + 1, through: after + commit.events.length + 1, message });
    }
    this.#replay.fold(entries.slice(from));
  }

  #compare({ position, commit }: LogEntry): void {
    const span = this.#live.span(position);
    const isCompared = span && this.#wants(span.space) && !this.#live.row(span.space)?.halted?.isPurged;
    const index = isCompared ? this.#firstChanged(span, commit) : -1;
    if (!span || index < 0) return;
    const [found, where] = [commit.events[index], `commit ${position.offset} of partition ${position.partition}`];
    const message =
      found && isBroken(found)
        ? `It was changed in ${where}: its body does not match its header.`
        : `The views remember another event here than ${where} holds. One was changed, dropped or moved.`;
    this.#note({ space: span.space, seq: span.after + index + 1, message });
  }

  #firstChanged({ space, after, through }: CommitSpan, { events }: Commit): number {
    const row = this.#live.row(space);
    for (let at = 0; at < Math.max(events.length, through - after); at++) {
      const [found, held] = [events[at], at < through - after ? this.#live.envelope(row, after + at + 1) : undefined];
      if (!found || found.header !== held?.header || (found.body !== held.body && isBroken(found))) return at;
    }
    return -1;
  }

  #note(fault: Omit<Fault, "kind">): void {
    const { space, seq, through } = fault;
    if (this.faults.has(space)) return;
    const id = space && seq && !through ? fieldOf(this.#live.envelope(this.#live.row(space), seq), "id") : undefined;
    this.faults.set(space, { kind: "log", ...fault, id: typeof id === "string" ? id : undefined });
  }

  #wants(space: string | undefined): boolean {
    return this.#only === undefined || space === this.#only;
  }
}

function isBroken(event: Envelope): boolean {
  return event.body !== null && bodyDigest(event.body) !== fieldOf(event, "digest");
}

/** The header may be garbled. */
function fieldOf(event: Envelope | undefined, field: string): unknown {
  return Object(tryJson(event?.header ?? ""))[field];
}

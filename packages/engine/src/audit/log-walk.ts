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
import type { CommitSpan, FrozenViews, Replay } from "@minutebook/views";

type Span = CommitSpan & Position;

/** Feeds one partition to a replay, and holds each commit against what the live views remember of it. */
export class LogWalk {
  /** For each space, the first event at which the log is damaged or parts from the views. */
  readonly faults = new Map<string | undefined, Fault>();
  /** Set if the log cannot be read any further. */
  isBlocked = false;
  readonly #log: Log;
  readonly #partition: number;
  readonly #replay: Replay;
  readonly #live: FrozenViews;
  readonly #only: string | undefined;
  readonly #spans: Iterator<Span, undefined>;
  #span: Span | undefined;
  #offset = 0;

  /** With `only`, other spaces are passed over. */
  constructor(log: Log, partition: number, replay: Replay, live: FrozenViews, only?: string) {
    this.#log = log;
    this.#partition = partition;
    this.#replay = replay;
    this.#live = live;
    this.#only = only;
    this.#spans = live.spans(partition);
    this.#span = this.#spans.next().value;
  }

  /** Goes as far as the live views had. */
  async toViews(): Promise<void> {
    await this.#to(this.#live.offset(this.#partition));
    if (!this.isBlocked) this.#passSpansBefore(Infinity);
  }

  async toEnd(): Promise<void> {
    await this.#to(await this.#log.end(this.#partition));
  }

  async #to(end: number): Promise<void> {
    while (this.#offset < end && !this.isBlocked) {
      const entries = (await this.#read()).filter(({ position }) => position.offset <= end);
      const last = entries.at(-1);
      if (!last) return;
      this.#offset = last.position.offset;
      for (const entry of entries) this.#compare(entry);
      this.#fold(entries.filter(({ commit }) => this.#wants(spaceOfCommit(commit))));
      await setImmediate();
    }
  }

  async #read(): Promise<LogEntry[]> {
    try {
      return await this.#log.read(this.#partition, this.#offset);
    } catch (error) {
      if (!hasCode(error, "corrupt")) throw error;
      this.isBlocked = true;
      const commit = await this.#log.salvage?.(this.#partition, this.#offset + 1);
      const span = this.#span?.offset === this.#offset + 1 ? this.#span : undefined;
      const space = span?.space ?? (commit && spaceOfCommit(commit));
      const after = span?.after ?? (space === undefined ? undefined : this.#replay.space(space).row.head);
      const index = commit && (span ? this.#firstChanged(span, commit) : commit.events.findIndex(isBroken));
      const isLocated = index !== undefined && index >= 0;
      const seq = after === undefined || !this.#wants(space) ? undefined : after + 1 + (isLocated ? index : 0);
      const through = isLocated || span?.through === seq ? undefined : span?.through;
      this.#note({
        kind: "log",
        space: this.#wants(space) ? space : undefined,
        seq,
        through: seq && through,
        message: error.message,
      });
      return [];
    }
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
      this.#note({ kind: "log", space, seq: after + 1, through: after + commit.events.length + 1, message });
    }
    this.#replay.fold(entries.slice(from));
  }

  #compare({ position: { partition, offset }, commit }: LogEntry): void {
    this.#passSpansBefore(offset);
    const span = this.#span;
    if (span?.offset !== offset) return;
    this.#span = this.#spans.next().value;
    const index = this.#wants(span.space) ? this.#firstChanged(span, commit) : -1;
    if (index < 0) return;
    const [found, where] = [commit.events[index], `commit ${offset} of partition ${partition}`];
    const message =
      found && isBroken(found)
        ? `It was changed in ${where}: its body does not match its header.`
        : `The views remember another event here than ${where} holds. One was changed, dropped or moved.`;
    this.#note({ kind: "log", space: span.space, seq: span.after + index + 1, message });
  }

  #passSpansBefore(offset: number): void {
    for (; this.#span && this.#span.offset < offset; this.#span = this.#spans.next().value) {
      const { space, after, partition, offset: lost } = this.#span;
      const message = `The log has lost it: commit ${lost} of partition ${partition}, which the views remember, is gone.`;
      if (this.#wants(space)) this.#note({ kind: "log", space, seq: after + 1, message });
    }
  }

  #firstChanged({ space, after, through }: Span, { events }: Commit): number {
    const row = this.#live.row(space);
    for (let at = 0; row && at < Math.max(events.length, through - after); at++) {
      const [found, held] = [events[at], at < through - after ? this.#live.envelope(row, after + at + 1) : undefined];
      if (!found || found.header !== held?.header || (found.body !== held.body && isBroken(found))) return at;
    }
    return -1;
  }

  #note(fault: Fault): void {
    if (this.faults.has(fault.space)) return;
    const row = fault.space === undefined ? undefined : this.#live.row(fault.space);
    const held = row && fault.seq && !fault.through ? this.#live.envelope(row, fault.seq) : undefined;
    const id = held && parsed(held.header).id;
    this.faults.set(fault.space, { ...fault, id: typeof id === "string" ? id : undefined });
  }

  #wants(space: string | undefined): boolean {
    return this.#only === undefined || space === this.#only;
  }
}

function isBroken({ header, body }: Envelope): boolean {
  return body !== null && bodyDigest(body) !== parsed(header).digest;
}

function parsed(line: string): Record<string, unknown> {
  return Object(tryJson(line));
}

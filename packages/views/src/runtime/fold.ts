import {
  type CommitHead,
  commitBytes,
  type Entry,
  type Envelope,
  GAP,
  type Header,
  type LogEntry,
  messageOf,
  openEvent,
  type Position,
  quote,
} from "@minutebook/core";
import type { StoreFile } from "@minutebook/store";
import { Removal } from "../audit/removal.js";
import { borrowings, loanKey, loans } from "../certificates/loans.js";
import { noteCommit } from "../feed/commits.js";
import { noteExpiry } from "../ledger/expiries.js";
import {
  commitEnds,
  counters,
  envelopes,
  foldedTo,
  halts,
  offsetIn,
  recentSpaces,
  rejections,
  type SpaceRow,
  spaces,
} from "../ledger/tables.js";
import { INDEXES, LEDGER_PARTS } from "./built-in.js";
import { decide, type FoldInput, fingerprintOf, firstAltered, parseInput } from "./input.js";
import { type Accepted, advance, isStoreFault, REMEDY, readable, withGap } from "./projection.js";
import { Overlay, StoredView } from "./rows.js";
import { NEW_SPACE, NO_SPACE, type SpaceRows } from "./space.js";
import type { Changes } from "./table.js";

const MANY_EVENTS = 200;

/** A fault of one space's fold. Its changes are half made, so the transaction must be given up and begun again. */
class FoldFault extends Error {
  readonly space: string;
  /** The commit at which the space is to be set aside. */
  readonly offset: number;

  constructor(space: string, offset: number, cause: unknown) {
    super(messageOf(cause), { cause });
    this.space = space;
    this.offset = offset;
  }
}

/**
 * Folds commits into the views, and commits the changes with the position reached. A space whose fold fails is set aside.
 * Returns what to say of the spaces that halted.
 *
 * @param transact Runs the work it is given in a write transaction, unless it is no longer wanted.
 */
export function fold(log: Iterable<FoldInput>, transact: (work: (file: StoreFile) => void) => void): string[] {
  for (const faults: FoldFault[] = []; ; ) {
    let halts: string[] = [];
    try {
      transact((file) => {
        const transaction = new Fold(file, faults);
        for (const entry of log) transaction.take(entry);
        transaction.write();
        halts = transaction.halts;
      });
      return halts;
    } catch (error) {
      if (!(error instanceof FoldFault)) throw error;
      faults.push(error);
    }
  }
}

/** Blames a space for whatever goes wrong in `work`, unless it is the file or the disk that failed. */
function blaming(space: string, offset: number, work: () => void): void {
  try {
    work();
  } catch (error) {
    throw isStoreFault(error) ? error : new FoldFault(space, offset, error);
  }
}

/** Judges commits, and gathers in memory what they change. */
export class Fold {
  readonly halts: string[] = [];
  readonly #faults: readonly FoldFault[];
  /** By number, each space that has grown, and its first commit in this transaction. */
  readonly #firsts = new Map<number, [space: string, offset: number]>();
  readonly #file: StoreFile;
  readonly #shared: Overlay;
  readonly #bySpace = new Map<number, Overlay>();
  readonly #grown = new Set<string>();
  readonly #last = new Map<number, LogEntry>();
  readonly #isLedgerAlone: boolean;
  #bytes = 0;

  /** A fold of the ledger alone must never be written. */
  constructor(file: StoreFile, faults: readonly FoldFault[], mode?: "ledger alone") {
    this.#isLedgerAlone = mode !== undefined;
    this.#faults = faults;
    this.#file = file;
    this.#shared = this.#changesOf(0);
  }

  space(name: string): SpaceRows & { view: Changes } {
    const row = this.#rowOf(name);
    return { name, row, view: this.#changesOf(row.number || NO_SPACE) };
  }

  take(entry: FoldInput): void {
    const { position, commit, built } = entry;
    // Another process may have folded it while this one waited for the lock.
    if (position.offset <= offsetIn(this.#shared, position.partition)) return;
    this.#last.set(position.partition, entry);
    if (commit === GAP) return;
    this.#bytes += built?.bytes ?? commitBytes(commit);
    const parsed = parseInput(entry);
    if (parsed.kind === "commit") {
      const { head, headers } = parsed;
      const fault = this.#faults.find(({ space, offset }) => space === head.space && offset === position.offset);
      if (fault) this.#halt(head.space, position, "unavailable", `could not be folded (${fault.message}). ${REMEDY}`);
      else blaming(head.space, position.offset, () => this.#judge(entry, head, headers));
    } else if (parsed.kind === "foreign") this.#reject(position, undefined, parsed.reason);
    else {
      const fault = `uses ${parsed.uses}, which this release does not know. Upgrade Minutebook`;
      this.#halt(parsed.space, position, "unavailable", fault);
    }
  }

  write(): void {
    this.#shared.put(counters, ["bytes"], (this.#shared.get(counters, ["bytes"]) ?? 0) + this.#bytes);
    for (const [partition, { position, commit }] of this.#last) {
      this.#shared.put(foldedTo, [partition], { offset: position.offset, fingerprint: fingerprintOf(commit) });
    }
    for (const name of this.#grown) {
      const row = this.#rowOf(name);
      const tick = this.#next("tick");
      this.#shared.remove(recentSpaces, [row.tick]);
      this.#shared.put(recentSpaces, [tick], name);
      this.#shared.put(spaces, [name], { ...row, tick });
    }
    for (const [space, changes] of this.#bySpace) {
      const write = (): void => changes.writeTo(new StoredView(this.#file, space));
      const first = this.#firsts.get(space);
      if (first) blaming(...first, write);
      else write();
    }
  }

  #judge(input: FoldInput, head: CommitHead, headers: Header[]): void {
    const { position, commit } = input;
    const space = this.space(head.space);
    const { name, row, view } = space;
    if (head.purge || row.halted?.isPurged) {
      new Removal(name, view, this.#shared).purge(row, head, headers, position);
      this.#grown.add(name);
      return;
    }
    if (row.halted) return;
    const decision = decide(input, head, () => headers, space);
    if (!decision.accepted) {
      const { field, reason } = decision.rejection;
      this.#reject(position, name, field === undefined || field === "requires" ? reason : `${field} ${reason}`);
      new Removal(name, view, this.#shared).noteRejected(headers, commit.events, position);
      return;
    }
    const altered = firstAltered(input, headers);
    if (altered >= 0) {
      const seq = row.head + altered + 1;
      const fault = `has an altered body for event ${seq}. Restore the log from a backup`;
      this.#halt(name, position, "corrupt", fault, { seq, id: headers[altered]?.id });
    } else this.#add(input, head, headers, decision.entries);
  }

  #add({ position, commit, built }: FoldInput, head: CommitHead, headers: Header[], entries: Entry[]): void {
    const row = this.#rowOf(head.space);
    // In memory a new space lies over no rows: the stored fold may give its next number to another.
    const number = row.number || (this.#isLedgerAlone ? NO_SPACE : this.#next("spaces"));
    if (!this.#firsts.has(number)) this.#firsts.set(number, [head.space, position.offset]);
    const changes = this.#changesOf(number);
    const removal = new Removal(head.space, changes, this.#shared);
    // What is stored comes from the stored text alone, as it does on every other node.
    const drafts = this.#isLedgerAlone ? built?.parsed?.drafts : undefined;
    const open = built?.isValidated ? openEvent : readable;
    let { bodyBytes } = row;
    const accepted = entries.map((entry, at) => {
      const header = headers[at] as Header;
      const envelope = commit.events[at] as Envelope;
      const body = removal.admit(entry, header, envelope, position);
      bodyBytes += Buffer.byteLength(body ?? "");
      if (header.type === "erasure") removal.erase(entry, header);
      const event = body === null ? undefined : (drafts?.[at] ?? open(header, body));
      const each = { entry, header, event };
      changes.put(envelopes, [entry.seq], event ? envelope : { header: envelope.header, body: null });
      this.#enter(each, number, changes);
      return each;
    });
    let { gaps } = row;
    for (const projection of this.#isLedgerAlone ? [] : INDEXES)
      gaps = withGap(gaps, head.space, projection, advance(projection, changes, accepted));
    if (gaps !== row.gaps) this.halts.push(...(gaps ?? []).map(({ message }) => message));
    const { seq, recordedAtMs } = entries.at(-1) as Entry;
    commitEnds.add(changes, [], seq);
    noteCommit(this.#shared, changes, position, { space: head.space, after: row.head, through: seq });
    const [secret, secretId] = [row.secret ?? head.secret, head.secretId];
    const grown = { number, head: seq, recordedAtMs, bodyBytes, secret, secretId, gaps };
    this.#shared.put(spaces, [head.space], Object.assign({}, row, grown));
    this.#grown.add(head.space);
    // Rows that are held for a whole transaction cost the garbage collector as much as writing them. Series change again.
    if (accepted.length >= MANY_EVENTS && !this.#isLedgerAlone)
      changes.writeTo(new StoredView(this.#file, number), "all but series");
  }

  #enter(accepted: Accepted, space: number, changes: Changes): void {
    const { entry, header, event } = accepted;
    for (const part of LEDGER_PARTS) part.fold(accepted, changes);
    noteExpiry(entry, header, space, changes, this.#shared);
    if (event?.type === "certificate" && event.borrowed) {
      const original = { space: event.borrowed.space, id: event.borrowed.id };
      changes.put(borrowings, [entry.seq], original);
      this.#shared.put(loans, loanKey(original, header.space), original);
    }
  }

  #reject({ partition, offset }: Position, space: string | undefined, reason: string): void {
    this.#shared.put(rejections, [partition, offset], { space, reason });
  }

  #halt(
    space: string,
    { partition, offset }: Position,
    code: "unavailable" | "corrupt",
    fault: string,
    event?: { seq: number; id?: string },
  ): void {
    const row = this.#rowOf(space);
    if (row.halted) return;
    const message = `Space ${quote(space)} is halted after seq ${row.head}: commit ${offset} of partition ${partition} ${fault}.`;
    this.#shared.put(spaces, [space], { ...row, halted: { code, message, ...event } });
    this.#shared.put(halts, [partition, offset], space);
    this.halts.push(message);
    this.#grown.add(space);
  }

  #rowOf(space: string): SpaceRow {
    return this.#shared.get(spaces, [space]) ?? NEW_SPACE;
  }

  #next(counter: "spaces" | "tick"): number {
    const value = (this.#shared.get(counters, [counter]) ?? 0) + 1;
    this.#shared.put(counters, [counter], value);
    return value;
  }

  #changesOf(space: number): Overlay {
    const changes = this.#bySpace.get(space) ?? new Overlay(new StoredView(this.#file, space));
    this.#bySpace.set(space, changes);
    return changes;
  }
}

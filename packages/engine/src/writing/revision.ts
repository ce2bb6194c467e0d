/*
 * What reading a window again does to the records that are there.
 *
 * 1. It retires the records that earlier Writers drew from the window, and the new Writer is shown no such record.
 * 2. What a caller appended is neither retired nor, while it is current, updated.
 * 3. A message is *closed* if it states a record that a caller overruled or relies on, or an earlier version of one that
 *    stands. The new Writer is not shown it, and the records drawn from it stay. Wording differs between Writers, so
 *    nothing less keeps a fact from coming back or doubling, or a verdict from falling for nothing.
 * 4. Nor may the Writer say the same from another message, unless that one came after the overruling.
 */
import { type Entry, foldName, isLaterVersion, type RecordRow } from "@minutebook/core";
import {
  chainMates,
  firstHits,
  hitsByWords,
  isKeptFromWriters,
  isReliedOn,
  type LaneRange,
  Lens,
  laneMessages,
  overruledAt,
  type Pass,
  passEnd,
  recordRow,
  recordsStatedBy,
  rosterOf,
  runOf,
  type SpaceView,
  statingMessages,
  termsOf,
} from "@minutebook/views";
import { saysTheSame } from "./likeness.js";

export class Revision {
  readonly #lens: Lens;
  readonly #pass: Pass;
  readonly #closed = new Map<number, boolean>();
  /** By chain, its latest intact version that a caller relies on. */
  readonly #reliedOn = new Map<number, Entry | undefined>();
  /** Earlier versions that stay, and come back into force as the retired ones go. */
  readonly #returning = new Set<number>();
  /** Oldest first, so that none is current for a moment as a later version goes. */
  readonly retired: Entry[];

  constructor(space: SpaceView, pass: Pass, range: LaneRange) {
    const lens = new Lens(space);
    this.#lens = lens;
    this.#pass = pass;
    const retired = new Map<number, Entry>();
    for (const { seq } of laneMessages.forwards(space.view, [range.lane], range)) {
      for (const record of recordsStatedBy(lens, seq)) {
        if (!this.#isOutgoing(record) || this.#homeOf(record) !== seq) continue;
        // An old version left over from a failed window must not come back into force.
        const versions = lens.standing(record) === "valid" ? chainMates(lens, record) : [record];
        for (const version of versions) if (this.#isOutgoing(version)) retired.set(version.seq, version);
        const staying = versions.filter((each) => !retired.has(each.seq) && lens.standing(each) !== "withdrawn");
        const heir = staying.sort(oldestFirst).at(-1);
        if (heir) this.#returning.add(heir.seq);
      }
    }
    this.retired = [...retired.values()].sort(oldestFirst);
  }

  isClosed(message: number): boolean {
    if (isKeptFromWriters(this.#lens.view, message)) return true;
    const closed = this.#closed.get(message) ?? recordsStatedBy(this.#lens, message).some((each) => this.#stays(each));
    this.#closed.set(message, closed);
    return closed;
  }

  /** Whether the Writer is shown a record: it stays, and is current or will be once this window is replaced. */
  shows(record: Entry): boolean {
    if (this.#returning.has(record.seq)) return true;
    return record.type === "record" && this.#lens.standing(record) === "valid" && !this.#isOutgoing(record);
  }

  mayUpdate(record: Entry): boolean {
    return runOf(this.#lens, record.seq) !== undefined || this.#lens.standing(record) !== "valid";
  }

  /** Whether a statement brings back one that a caller overruled after its messages were said. */
  revives({ owner, text, supports }: Pick<RecordRow, "owner" | "text"> & { supports: readonly string[] }): boolean {
    const lens = this.#lens;
    const said = Math.max(0, ...supports.map((id) => lens.find(id)?.seq ?? 0));
    const roster = rosterOf(lens);
    const owners = [owner, ...roster.identitiesOf(owner)].map(foldName);
    const names = `${owner} ${roster.nameOf(owner)}`;
    const accepts = (seq: number): boolean => {
      const entry = lens.entry(seq);
      const row = (overruledAt(lens, entry) ?? 0) > said ? recordRow(lens, entry) : undefined;
      return row !== undefined && owners.includes(foldName(row.owner)) && saysTheSame(row.text, text, names);
    };
    const terms = new Map(termsOf(text).map((term) => [term, 1]));
    for (const term of termsOf(names)) terms.delete(term);
    return firstHits(hitsByWords(lens, "record", terms), 1, accepts).length > 0;
  }

  #stays(record: Entry): boolean {
    const lens = this.#lens;
    if (overruledAt(lens, record) !== undefined) return true;
    const { seq, chain = seq } = record;
    if (!this.#reliedOn.has(chain)) {
      const intact = chainMates(lens, record).filter((each) => lens.standing(each) !== "withdrawn");
      this.#reliedOn.set(
        chain,
        intact.sort(oldestFirst).findLast((each) => isReliedOn(lens, each)),
      );
    }
    const reliedOn = this.#reliedOn.get(chain);
    return reliedOn !== undefined && lens.standing(record) !== "withdrawn" && !isLaterVersion(record, reliedOn);
  }

  /** Whether it is an earlier Writer's record that the pass replaces, in this window or another. */
  #isOutgoing(record: Entry): boolean {
    const lens = this.#lens;
    // One that has lost its message is left as it is: the new Writer cannot read that, and it may be reinstated.
    const run = record.type === "record" && lens.standing(record) !== "withdrawn" && runOf(lens, record.seq);
    if (!run || run.pass === this.#pass.number || run.through > passEnd(lens.view, this.#pass, run.lane)) return false;
    return !statingMessages(lens.view, record).some((seq) => this.isClosed(seq));
  }

  /** The last message that states a record, of those that its run read. */
  #homeOf(record: Entry): number {
    const run = runOf(this.#lens, record.seq);
    const stating = statingMessages(this.#lens.view, record).map((seq) => this.#lens.entry(seq));
    const read = stating.filter(({ seq, lane }) => lane === run?.lane && seq <= (run?.through ?? 0));
    return Math.max(...read.map(({ seq }) => seq));
  }
}

function oldestFirst(a: Entry, b: Entry): number {
  return isLaterVersion(a, b) ? 1 : -1;
}

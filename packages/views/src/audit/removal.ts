import {
  type CommitHead,
  type Entry,
  type Envelope,
  type Header,
  type HeaderOf,
  type Position,
  quote,
  sourcesOf,
} from "@minutebook/core";
import { commitSpans } from "../feed/commits.js";
import { entryAt, entryById, envelopeAt, seqOf } from "../ledger/read.js";
import { entries, envelopes, type SpaceRow, spaces } from "../ledger/tables.js";
import type { SpaceView } from "../runtime/space.js";
import { type Changes, table } from "../runtime/table.js";

// Tables that span all spaces. They say what this node has still to do, so two nodes may differ in them.

/** The digest of every erased body. Carried into the next generation, whose fold then never takes them in. */
export const erasedBodies = table<[digest: string], true>(160);
/** Bodies that this node has seen in the log, and that the log must be told to forget. */
export const bodiesToForget = table<[digest: string], true>(161);
/** Spaces with an unfinished erasure. `refold` is set if rows were made from a body that is now erased. */
export const pendingCleanups = table<[space: string], { refold: boolean }>(162);
/** Rises with each cleanup, so that finishing the old ones never clears a new one. */
export const cleanupCount = table<[], number>(163);
/** The bodies of each rejected commit. No event holds them, so no erasure can name them. */
export const rejectedBodies = table<
  [space: string, partition: number, offset: number],
  { id: string; digest: string }[]
>(164);

// Tables of one space.

/** Events that came without a body, and that no erasure has named yet. */
export const missingBodies = table<[seq: number], Position>(165);
export const missingCount = table<[], number>(166);

/** The fold's dealings with bodies that are gone or must go, for one space. */
export class Removal {
  readonly #space: string;
  readonly #changes: Changes;
  readonly #shared: Changes;

  constructor(space: string, changes: Changes, shared: Changes) {
    this.#space = space;
    this.#changes = changes;
    this.#shared = shared;
  }

  /** The body that the projections may see. */
  admit({ seq }: Entry, { digest }: Header, { body }: Envelope, position: Position): string | null {
    if (this.#shared.get(erasedBodies, [digest])) return null;
    if (body === null) {
      this.#changes.put(missingBodies, [seq], position);
      this.#countMissing(1);
    }
    return body;
  }

  /** Takes the text out at once. What else was made from it goes in the cleanup. */
  erase({ seq }: Entry, { ids }: HeaderOf<"erasure">): void {
    for (const id of ids) this.#remove(seqOf(this.#changes, id), seq);
  }

  /** For the commit that erases a halted space, and for any that lands after it. */
  purge(row: SpaceRow, { purge }: CommitHead, headers: readonly Header[], { partition, offset }: Position): void {
    if (purge && !row.halted?.isPurged) {
      for (let seq = 1; seq <= row.head; seq++)
        if (!entryAt(this.#changes, seq).erasedAt) this.#remove(seq, row.head + 1);
      const message = `Space ${quote(this.#space)} was halted, and then erased whole at ${purge.at}. Use another name.`;
      this.#shared.put(spaces, [this.#space], { ...row, halted: { code: "not_found", message, isPurged: true } });
      // It has no seq, but feeds must stop here to name what has gone.
      this.#shared.put(commitSpans, [partition, offset], {
        space: this.#space,
        after: row.head,
        through: row.head + 1,
      });
    }
    // The cleanup searches the log for the space's other bodies. The next fold then knows that it has.
    for (const { digest } of headers.filter((each) => !this.#shared.get(erasedBodies, [each.digest]))) {
      this.#shared.put(erasedBodies, [digest], true);
      this.#needCleanup(false);
    }
  }

  /** A commit that lost a race with an erasure may land after the log has forgotten, with the same words in it. */
  noteRejected(headers: readonly Header[], events: readonly Envelope[], { partition, offset }: Position): void {
    const held = headers.filter((_, at) => events[at]?.body).map(({ id, digest }) => ({ id, digest }));
    if (held.length === 0) return;
    this.#shared.put(rejectedBodies, [this.#space, partition, offset], held);
    const named = headers.flatMap((each) => [each.id, ...(each.type === "erasure" ? each.ids : sourcesOf(each))]);
    if (named.some((id) => entryById(this.#changes, id)?.erasedAt !== undefined)) this.#needCleanup(false);
  }

  #remove(seq: number, erasedAt: number): void {
    const { header } = envelopeAt(this.#changes, seq);
    const { digest } = JSON.parse(header) as Header;
    this.#changes.put(entries, [seq], { ...entryAt(this.#changes, seq), erasedAt });
    if (this.#shared.get(erasedBodies, [digest])) return;
    this.#shared.put(erasedBodies, [digest], true);
    const wasMissing = this.#changes.get(missingBodies, [seq]) !== undefined;
    if (wasMissing) {
      this.#changes.remove(missingBodies, [seq]);
      this.#countMissing(-1);
    } else {
      this.#changes.put(envelopes, [seq], { header, body: null });
      this.#shared.put(bodiesToForget, [digest], true);
    }
    this.#needCleanup(!wasMissing);
  }

  #needCleanup(refold: boolean): void {
    this.#shared.put(pendingCleanups, [this.#space], {
      refold: refold || !!this.#shared.get(pendingCleanups, [this.#space])?.refold,
    });
    this.#shared.put(cleanupCount, [], (this.#shared.get(cleanupCount, []) ?? 0) + 1);
  }

  #countMissing(change: 1 | -1): void {
    const count = (this.#changes.get(missingCount, []) ?? 0) + change;
    if (count > 0) this.#changes.put(missingCount, [], count);
    else this.#changes.remove(missingCount, []);
  }
}

/** The first event whose body is gone although no erasure so far names it. */
export function firstMissing({ view }: SpaceView): (Position & { seq: number }) | undefined {
  if (view.get(missingCount, []) === undefined) return undefined;
  const [first] = view.scan(missingBodies);
  return first && { seq: first[0][0], ...first[1] };
}

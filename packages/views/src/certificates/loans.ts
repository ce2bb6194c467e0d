import { bodyDigest, type Entry } from "@minutebook/core";
import { entryAt, entryById } from "../ledger/read.js";
import type { StoredView } from "../runtime/rows.js";
import type { SpaceRows, SpaceView } from "../runtime/space.js";
import { table } from "../runtime/table.js";
import { standingAt } from "../tether/standing.js";

/** A certificate of another space. */
export interface Original {
  space: string;
  id: string;
}

/** The certificates that a space has borrowed. */
export const borrowings = table<[seq: number], Original>(190);
/** Spans all spaces. The id is a digest, so that the key fits. */
export const loans = table<[lender: string, id: string, borrower: string], Original>(191);

export function loanKey({ space, id }: Original, borrower: string): [string, string, string] {
  return [space, bodyDigest(id), borrower];
}

/** The borrowed certificates that still stand in a space. */
export function* standingCopies({ view, row }: SpaceView): Generator<{ copy: Entry; original: Original }> {
  for (const [[seq], original] of view.scan(borrowings)) {
    if (seq <= row.head && standingAt(view, seq, row.head) === "valid") yield { copy: entryAt(view, seq), original };
  }
}

/** A space that was copied to another store leaves its lender behind, and nothing is known of the original. */
export function hasFallen({ view, row }: SpaceRows, id: string): boolean {
  if (row.halted?.isPurged) return true;
  const entry = entryById(view, id);
  return entry !== undefined && standingAt(view, entry.seq, row.head) !== "valid";
}

/** Each certificate that has been lent, once however many borrowed it. */
export function* lentCertificates(shared: StoredView): Generator<Original> {
  for (let [row] = shared.scan(loans); row; [row] = shared.scan(loans, [row[0][0], row[0][1], Infinity])) yield row[1];
}

export function* borrowersOf(shared: StoredView, original: Original): Generator<string> {
  const [lender, id] = loanKey(original, "");
  for (const [key] of shared.scan(loans, [lender, id])) {
    if (key[0] !== lender || key[1] !== id) return;
    yield key[2];
  }
}

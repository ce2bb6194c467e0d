/*
 * The accept rule. It is part of the stored format: changing what it takes renumbers stored spaces. So each commit is
 * judged by the rules that it names, and a change applies from a new version on.
 *
 *   commit ─► secret ─► requires ─► each header, by its type's rule in events/ ─► entries
 *
 * 1. It reads headers alone, and has no clock. Every node reaches the same result from the same log.
 * 2. A commit is taken or rejected whole. Taken events are numbered from head + 1, with no gap.
 * 3. An id is used once in a space.
 * 4. A ref by id points to an earlier event of a fitting type, so beliefs cannot hold each other up.
 * 5. An edit or update has the audience of what it supersedes.
 * 6. `requires` is judged on the log before the commit.
 * 7. A Writer's run starts at its lane's cursor, or repeats a failed range.
 * 8. An erasure is alone in its commit. Nothing that would repeat an erased event's words is accepted after it.
 * 9. Attempts to certify are numbered without a gap, and no summary is written under a refusal.
 * 10. Passes are numbered without a gap, each alone in its commit. The latest alone takes runs, by rule 7 with cursors
 *     of its own, and over just what had been read when it began. Earlier failures in that stretch are not repeated.
 */

import { MinutebookError } from "../errors.js";
import { DEFINITIONS, type EventType, type Header } from "../events/types.js";
import type { CommitHead } from "../format/commit.js";
import { secretIdOf } from "../format/secret.js";
import type { Status } from "../operations/tethers.js";
import { quote } from "../text.js";
import { type LedgerFacts, RuleContext } from "./context.js";
import { type EntryOf, Refusal } from "./entry.js";
import { sourcesOf } from "./erasure.js";
import { EXPIRY_PREFIX, expiryIdOf } from "./expiry.js";
import { PUBLIC } from "./scope.js";

export type Entry = EntryOf<EventType>;

/** What the accept rule may know of a space. */
export interface LedgerState extends LedgerFacts {
  head: number;
  recordedAtMs: number;
  /** Absent until the first commit is accepted. */
  secretId: string | undefined;
  entryById(id: string): Entry | undefined;
  entryAt(seq: number): Entry | undefined;
  statusOf(verdict: Entry): Status;
  headerById(id: string): Header | undefined;
}

export interface Rejection {
  code: "invalid" | "conflict";
  reason: string;
  /** The event at fault, from 0. Absent when the commit as a whole is. */
  index?: number;
  field?: string;
}

export type Decision = { accepted: true; entries: Entry[] } | { accepted: false; rejection: Rejection };

export function accept(head: CommitHead, headers: readonly Header[], ledger: LedgerState): Decision {
  const rejection =
    checkSecret(head, ledger) ??
    checkRequires(
      headers.flatMap((each) => each.requires ?? []),
      ledger,
    );
  if (rejection) return { accepted: false, rejection };

  const taken = new Map<string, Entry>();
  const context = new RuleContext(ledger, headers, taken);
  // One time for the whole commit, so that a time of recording always names a commit boundary.
  const recordedAtMs = Math.max(ledger.recordedAtMs, Date.parse(headers[0]?.appendedAt ?? ""));
  for (const [index, header] of headers.entries()) {
    try {
      const { id, type } = header;
      const seq = ledger.head + index + 1;
      const { alone, rule } = DEFINITIONS[type];
      if (context.find(id)) throw new Refusal("id", `${quote(id)} is already taken`, "conflict");
      if (alone && headers.length > 1) throw new Refusal("type", "must be alone in its commit");
      if (id.startsWith(EXPIRY_PREFIX) && !isExpiry(header)) {
        throw new Refusal("id", `starts with ${quote(EXPIRY_PREFIX)}, which is kept for the expiry of verdicts`);
      }
      context.refuseErased(sourcesOf(header), type === "receipt" ? "served" : "supports");
      const entry: Entry = { seq, id, type, rules: head.rules, recordedAtMs, timeMs: recordedAtMs, scope: PUBLIC };
      taken.set(id, Object.assign(entry, rule?.(header, context, seq)));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { accepted: false, rejection: { code: error.code, reason: error.message, index, field: error.field } };
    }
  }
  return { accepted: true, entries: [...taken.values()] };
}

function checkSecret({ secret, secretId }: CommitHead, ledger: LedgerState): Rejection | undefined {
  const expected = ledger.secretId ?? (secret === undefined ? undefined : secretIdOf(secret));
  return secretId === expected ? undefined : { code: "conflict", reason: "it was not made with the space's secret" };
}

export function checkRequires(requires: readonly string[], ledger: LedgerState): Rejection | undefined {
  for (const id of requires) {
    const entry = ledger.entryById(id);
    const status = entry?.type === "verdict" ? ledger.statusOf(entry) : "not a verdict of this space";
    if (status !== "valid") {
      return { code: "conflict", reason: `it requires ${quote(id)}, which is ${status}`, field: "requires" };
    }
  }
  return undefined;
}

function isExpiry(header: Header): boolean {
  return header.type === "invalidation" && "id" in header.target && header.id === expiryIdOf(header.target.id);
}

/** A rejection, as the caller of `append` is told it. */
export function rejectionError({ code, reason, index, field }: Rejection): MinutebookError {
  const message =
    index === undefined ? `Nothing was appended: ${reason}.` : `Event ${index + 1}: "${field}" ${reason}.`;
  return new MinutebookError(code, message, { index, field });
}

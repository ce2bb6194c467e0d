/*
 * The accept rule. It is part of the stored format: changing what it takes renumbers stored spaces. So each commit is
 * judged by the rules that it names, and a change applies from a new version on.
 *
 *   commit ─► secret ─► requires ─► each header, against the ledger and the commit's earlier events ─► entries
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
import type { CommitHead } from "../format/commit.js";
import type { Header, HeaderOf } from "../format/header.js";
import { secretIdOf } from "../format/secret.js";
import type { Status } from "../reads/tethers.js";
import { quote } from "../text.js";
import { checkAttempt, checkSummary } from "./certificates.js";
import { type Entry, placeEvent, Refusal } from "./place.js";

/** What the accept rule may know of a space. */
export interface LedgerState {
  head: number;
  recordedAtMs: number;
  /** Absent until the first commit is accepted. */
  secretId: string | undefined;
  entryById(id: string): Entry | undefined;
  entryAt(seq: number): Entry | undefined;
  statusOf(verdict: Entry): Status;
  /** The last message of a lane that a Writer has read; 0 if none. */
  cursorOf(lane: string, pass?: number): number;
  hasFailedRun(lane: string, after: number, through: number, pass?: number): boolean;
  /** How many passes have begun. */
  passes(): number;
  /** The last message of a lane that the latest pass covers; 0 if none. */
  passEndOf(lane: string): number;
  /** How many attempts to certify have spent delta. */
  attempts(): number;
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

  const placed = new Map<string, Entry>();
  const lanes = new Set<string>();
  let attempts = 0;
  const find = (id: string): Entry | undefined => placed.get(id) ?? ledger.entryById(id);
  // One time for the whole commit, so that a time of recording always names a commit boundary.
  const recordedAtMs = Math.max(ledger.recordedAtMs, Date.parse(headers[0]?.appendedAt ?? ""));
  for (const [index, header] of headers.entries()) {
    try {
      if (find(header.id)) throw new Refusal("id", `${quote(header.id)} is already taken`, "conflict");
      if (header.type === "erasure" && headers.length > 1) throw new Refusal("type", "must be alone in its commit");
      if (header.type === "writer_pass") checkPass(header, ledger, headers.length);
      if (header.type === "writer_run") checkRun(header, ledger, lanes);
      if (header.type === "certificate") {
        checkAttempt(header, ledger.attempts() + attempts);
        if (header.attempt) attempts++;
      }
      if (header.type === "summary") {
        const { certificate } = header;
        checkSummary(header, ledger.headerById(certificate) ?? headers.find(({ id }) => id === certificate));
      }
      placed.set(header.id, placeEvent(header, ledger.head + index + 1, recordedAtMs, head.rules, find));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      return { accepted: false, rejection: { code: error.code, reason: error.message, index, field: error.field } };
    }
  }
  return { accepted: true, entries: [...placed.values()] };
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

function checkPass({ pass }: HeaderOf<"writer_pass">, ledger: LedgerState, events: number): void {
  if (events > 1) throw new Refusal("type", "must be alone in its commit");
  if (pass !== ledger.passes() + 1) throw new Refusal("pass", "is not the next one", "conflict");
}

function checkRun(run: HeaderOf<"writer_run">, ledger: LedgerState, lanes: Set<string>): void {
  const { lane, after, through, pass } = run;
  if (lanes.has(lane)) throw new Refusal("lane", "has a second run in one commit");
  lanes.add(lane);
  if (through <= after || ledger.entryAt(through)?.lane !== lane) {
    throw new Refusal("through", "is not a later message of the lane");
  }
  const isCovered = through <= ledger.passEndOf(lane);
  if (pass === undefined ? isCovered : !isCovered || pass !== ledger.passes()) {
    throw new Refusal("pass", "is not the one that this range belongs to", "conflict");
  }
  if (after !== ledger.cursorOf(lane, pass) && !ledger.hasFailedRun(lane, after, through, pass)) {
    throw new Refusal("after", "starts a range that another run has read", "conflict");
  }
}

/** A rejection, as the caller of `append` is told it. */
export function rejectionError({ code, reason, index, field }: Rejection): MinutebookError {
  const message =
    index === undefined ? `Nothing was appended: ${reason}.` : `Event ${index + 1}: "${field}" ${reason}.`;
  return new MinutebookError(code, message, { index, field });
}

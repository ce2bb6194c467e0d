// A commit as a fold takes it. One that this process has built has been checked already, and is spared the repeat.
import {
  accept,
  bodyDigest,
  type Commit,
  type CommitHead,
  type Decision,
  type Draft,
  type Entry,
  type Header,
  type LogEntry,
  type ParsedCommit,
  parseCommit,
} from "@minutebook/core";
import { ledgerOf } from "../ledger/state.js";
import type { SpaceRows } from "./space.js";

export interface Built {
  head: CommitHead;
  bytes: number;
  /** The head of the space when its plan was accepted. While that is the head, its ids need not be looked for again. */
  plannedAt: number;
  /** Whether its events have passed their schemas, so that their bodies need not. */
  isValidated: boolean;
  /** What the accept rule made of it at `plannedAt`. */
  entries?: Entry[];
  /** Spares the ledger in memory the parsing. */
  parsed?: { headers: Header[]; drafts: readonly Draft[] };
}

export interface FoldInput extends LogEntry {
  built?: Built;
}

export function parseInput(input: FoldInput): ParsedCommit {
  const { commit, built } = input;
  return built ? { kind: "commit", head: built.head, headers: headersOf(input) } : parseCommit(commit);
}

/** Of a commit that this process has built. */
export function headersOf({ commit, built }: FoldInput): Header[] {
  return built?.parsed?.headers ?? commit.events.map(({ header }) => JSON.parse(header));
}

export function decide({ built }: FoldInput, head: CommitHead, headers: () => Header[], space: SpaceRows): Decision {
  const isAsPlanned = built?.plannedAt === space.row.head;
  if (isAsPlanned && built.entries) return { accepted: true, entries: built.entries };
  const all = headers();
  return accept(head, all, ledgerOf(space.view, space.row, isAsPlanned ? new Set(all.map(({ id }) => id)) : undefined));
}

/** The index of the first event whose body is not the one that its header names; -1 if there is none. */
export function firstAltered({ commit, built }: FoldInput, headers: readonly Header[]): number {
  if (built) return -1;
  return commit.events.findIndex(({ body }, at) => body !== null && bodyDigest(body) !== headers[at]?.digest);
}

export function fingerprintOf({ head, events }: Commit): string {
  return bodyDigest(`${head}\n${events[0]?.header}`);
}

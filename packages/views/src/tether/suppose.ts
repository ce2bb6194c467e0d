import {
  accept,
  type CommitHead,
  type Decision,
  type Draft,
  type Entry,
  type Envelope,
  type Header,
  type Impact,
  newCommitHead,
  newSecret,
  rejectionError,
  sealEvents,
  statusOf,
  toIso,
  versionsFor,
} from "@minutebook/core";
import { ledgerProjection } from "../ledger/project.js";
import { ledgerOf } from "../ledger/state.js";
import { envelopes, type SpaceRow } from "../ledger/tables.js";
import type { Lens } from "../runtime/lens.js";
import { Overlay } from "../runtime/rows.js";
import type { SpaceRows } from "../runtime/space.js";
import type { Changes } from "../runtime/table.js";
import { tetherProjection } from "./project.js";
import { changedIn, standingAt } from "./standing.js";
import { verdictRow } from "./verdicts.js";

/**
 * The space as it would be after these invalidations, by the real rules, in memory. Use it within the turn in which
 * `space` was looked up: rows that another writer adds later would show through.
 */
export function suppose(space: SpaceRows, drafts: readonly (Draft & { id: string })[]): SpaceRows {
  const { name, row } = space;
  const secret = row.secret ?? newSecret();
  const sealed = sealEvents(drafts, { space: name, secret, appendedAt: toIso(row.recordedAtMs) });
  const versions = versionsFor(sealed.map(({ header }) => header));
  const head = newCommitHead(name, drafts.length, secret, true, versions);
  const changes = new Overlay(space.view);
  const decision = settleInMemory(changes, row, { head, events: sealed });
  if (!decision.accepted) throw rejectionError(decision.rejection);
  return { name, row: { ...row, head: row.head + drafts.length }, view: changes };
}

export interface Sealed {
  head: CommitHead;
  events: readonly { header: Header; envelope: Envelope }[];
}

/** Judges a commit and, if it is accepted, folds it into the ledger and the support graph alone. */
export function settleInMemory(changes: Changes, row: SpaceRow, { head, events }: Sealed): Decision {
  const headers = events.map(({ header }) => header);
  const decision = accept(head, headers, ledgerOf(changes, row));
  if (!decision.accepted) return decision;
  for (const [at, { header, envelope }] of events.entries()) {
    const entry = decision.entries[at] as Entry;
    changes.put(envelopes, [entry.seq], envelope);
    for (const part of [ledgerProjection, tetherProjection]) part.fold({ entry, header, event: undefined }, changes);
  }
  return decision;
}

/** What changed standing between a lens and a supposed later state of its space. */
export function impactOf(before: Lens, after: SpaceRows): Impact {
  const impact: Impact = { asOf: before.position, verdicts: [], records: [], messages: [], restored: [] };
  const note = (list: "summaries" | "certificates", id: string): void => {
    impact[list] ??= [];
    impact[list].push(id);
  };
  for (const seq of changedIn(after.view, before.position, after.row.head)) {
    const entry = before.entry(seq);
    const was = statusOf(standingAt(before.view, seq, before.position));
    const now = statusOf(standingAt(after.view, seq, after.row.head));
    if (was === now || !before.sees(entry)) continue;
    if (now === "valid") impact.restored.push(entry.id);
    else if (entry.type === "message") impact.messages.push(entry.id);
    else if (entry.type === "record") impact.records.push(entry.id);
    else if (entry.type === "summary") note("summaries", entry.id);
    else if (entry.type === "certificate") note("certificates", entry.id);
    else if (was !== "withdrawn") {
      const row = verdictRow(before, entry);
      if (row) impact.verdicts.push(row);
    }
  }
  return impact;
}

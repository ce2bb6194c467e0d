/*
 * A key that is bound to a participant speaks and views as them alone.
 *
 * 1. Every read has them as its viewer.
 * 2. To an append, an event that they cannot see is one that is not there, in the same words.
 * 3. The one thing that cannot be hidden is that an id is taken. Nothing more is said: not whether the content matches.
 */
import {
  type Draft,
  type Entry,
  MinutebookError,
  quote,
  rejectionError,
  type Target,
  unknownRef,
} from "@minutebook/core";
import { entryById, Lens, rosterOf, type SpaceRows } from "@minutebook/views";

/** A read's options, with the bound participant as the viewer. */
export function asViewer<O extends { viewer?: string }>({ participant }: { participant?: string }, options: O): O {
  if (participant === undefined) return options;
  if ((options.viewer ?? participant) === participant) return { ...options, viewer: participant };
  const message = `This key views as ${quote(participant)} alone. Leave "viewer" out.`;
  throw new MinutebookError("forbidden", message, { field: "viewer" });
}

/** Throws unless a participant may append these events. It runs before any check that could tell them more. */
export function checkBound(
  space: SpaceRows,
  participant: string,
  drafts: readonly Draft[],
  requires: readonly string[],
): void {
  const lens = new Lens(space, { viewer: participant });
  for (const id of requires) {
    if (lens.find(id)) continue;
    const reason = `it requires ${quote(id)}, which is not a verdict of this space`;
    throw rejectionError({ code: "conflict", reason, field: "requires" });
  }
  const batch = new Set<string | undefined>();
  for (const [index, draft] of drafts.entries()) {
    const field = misspoken(lens, draft, participant);
    if (field) {
      const message = `Event ${index + 1}: "${field}" names someone else, but this key speaks as ${quote(participant)} alone.`;
      throw new MinutebookError("forbidden", message, { index, field });
    }
    for (const [field, id] of citations(draft)) {
      if (!batch.has(id) && !lens.find(id) && !(field === "basedOn" && isOwnReceipt(lens, id, participant)))
        throw rejectionError({ code: "invalid", reason: unknownRef(id), index, field });
    }
    if (isHidden(lens, draft.id === undefined ? undefined : entryById(space.view, draft.id))) {
      throw rejectionError({ code: "conflict", reason: "is already taken; use another", index, field: "id" });
    }
    batch.add(draft.id);
  }
}

function isOwnReceipt(lens: Lens, id: string, participant: string): boolean {
  const entry = entryById(lens.view, id);
  return entry !== undefined && lens.eventOf("receipt", entry)?.reader === participant;
}

function isHidden(lens: Lens, entry: Entry | undefined): boolean {
  return entry !== undefined && !lens.sees(entry);
}

/** The field in which an event is put in another's mouth, if any. */
function misspoken(lens: Lens, draft: Draft, participant: string): string | undefined {
  if ((draft.actor ?? participant) !== participant) return "actor";
  if ("speaker" in draft && draft.speaker !== participant) return "speaker";
  if (draft.type === "record" && draft.source !== participant) return "source";
  const name = draft.type === "alias" ? draft.name : draft.type === "message" ? draft.speakerName : undefined;
  if (name === undefined || name === participant) return undefined;
  const isTaken = rosterOf(lens)
    .participants()
    .some(({ id, spoke }) => spoke && id === name);
  return isTaken ? (draft.type === "alias" ? "name" : "speakerName") : undefined;
}

/** The fields that name an event which must exist. `replyTo` is not one: it may name anything. */
const CITING = [
  "supersedes",
  "supports",
  "alternatives",
  "basedOn",
  "from",
  "on",
  "target",
  "invalidation",
  "between",
] as const;

function* citations(draft: Draft): Generator<[field: string, id: string]> {
  const fields = draft as Partial<Record<(typeof CITING)[number], string | Target | (string | Target | Target[])[]>>;
  for (const field of CITING) {
    for (const ref of [fields[field] ?? []].flat(2)) {
      if (typeof ref === "string") yield [field, ref];
      else if ("id" in ref) yield [field, ref.id];
    }
  }
}

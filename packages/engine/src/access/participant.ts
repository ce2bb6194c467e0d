/*
 * A caller may be held to a participant, as a bound key is, or to an audience, as a model with no identity is.
 *
 * 1. Every read has the participant as its viewer, and the audience as its audience.
 * 2. To an append, an event that they cannot see is one that is not there, in the same words.
 * 3. The one thing that cannot be hidden is that an id is taken. Nothing more is said: not whether the content matches.
 * 4. A participant speaks as themselves alone, and alters only what is their own.
 * 5. A caller that reads for a group may repeat what it has read, so it writes for nobody outside that group.
 */
import {
  type Draft,
  GROUP,
  type Grant,
  MinutebookError,
  membersOf,
  quote,
  rejectionError,
  unknownRef,
  type ViewerOptions,
} from "@minutebook/core";
import { Lens, rosterOf, type SpaceRows, skeletonOf } from "@minutebook/views";
import { type OwnershipFault, ownershipFault } from "./ownership.js";
import { idsIn } from "./refs.js";

export type Bounds = Pick<Grant, "participant" | "audience">;

/** The fields that name an event which must exist. `replyTo` is not one: it may name anything. */
const CITING = "supersedes supports alternatives basedOn from on target invalidation between seen".split(" ");

/** A read's options, within the caller's bounds. */
export function asViewer<O extends ViewerOptions>({ participant, audience }: Bounds, options: O): O {
  if (participant !== undefined && (options.viewer ?? participant) !== participant) {
    const message = `This key views as ${quote(participant)} alone. Leave "viewer" out.`;
    throw new MinutebookError("forbidden", message, { field: "viewer" });
  }
  return { ...options, ...(participant !== undefined && { viewer: participant }), ...(audience && { audience }) };
}

/** Throws unless the caller may append these events. It runs before any check that could tell them more. */
export function checkBound(
  space: SpaceRows,
  { participant, audience, key }: Bounds & { key?: string },
  proposals: readonly { draft: Draft }[],
  requires: readonly string[],
): void {
  if (participant === undefined && audience === undefined) return;
  const [lens, whole] = [new Lens(space, { viewer: participant, audience }), new Lens(space)];
  for (const id of requires) {
    if (lens.find(id)) continue;
    const reason = `it requires ${quote(id)}, which is not a verdict of this space`;
    throw rejectionError({ code: "conflict", reason, field: "requires" });
  }
  const batch = new Set<string | undefined>();
  const isOthersName = othersNames(lens, participant);
  for (const [index, { draft }] of proposals.entries()) {
    for (const [field, id] of idsIn(draft, CITING)) {
      if (!batch.has(id) && !lens.find(id) && !(field === "basedOn" && isOwnReceipt(whole, id, participant)))
        throw rejectionError({ code: "invalid", reason: unknownRef(id), index, field });
    }
    if (Array.isArray(audience) && isForOthers(draft, [...audience, participant])) {
      const message = `Event ${index + 1}: "audience" and "speaker" may name only ${audience.map(quote).join(", ")}.`;
      throw new MinutebookError("forbidden", message, { index, field: "audience" });
    }
    const refusal =
      participant !== undefined &&
      (misspoken(draft, participant, isOthersName) ?? ownershipFault(whole, draft, { participant, key }));
    if (refusal) {
      const rule = `This key speaks as ${quote(participant)} alone, and alters only what is theirs`;
      const { field, fault } = refusal;
      throw new MinutebookError("forbidden", `Event ${index + 1}: "${field}" ${fault}. ${rule}.`, { index, field });
    }
    if (draft.id !== undefined && whole.find(draft.id) && !lens.find(draft.id)) {
      throw rejectionError({ code: "conflict", reason: "is already taken; use another", index, field: "id" });
    }
    batch.add(draft.id);
  }
}

/** What a participant appends says so. It then stays theirs under their next key, and is erased and exported with them. */
export function inNameOf<D extends Draft>(participant: string | undefined, draft: D): D {
  const namesThem = "speaker" in draft || "source" in draft;
  return participant === undefined || namesThem ? draft : { ...draft, actor: participant };
}

function isForOthers(draft: Draft, group: readonly (string | undefined)[]): boolean {
  if (draft.type !== "message" && draft.type !== "verdict") return false;
  return membersOf(draft)?.some((member) => !group.includes(member)) ?? true;
}

function isOwnReceipt(whole: Lens, id: string, participant: string | undefined): boolean {
  const entry = whole.find(id);
  const receipt = entry && whole.eventOf("receipt", entry);
  return receipt !== undefined && receipt.reader === participant;
}

/** Where an event is put in another's mouth, if anywhere. */
function misspoken(
  draft: Draft,
  participant: string,
  isOthersName: (name: string) => boolean,
): OwnershipFault | undefined {
  const fault = "names someone else";
  if ((draft.actor ?? participant) !== participant) return { field: "actor", fault };
  if ("speaker" in draft && draft.speaker !== participant) return { field: "speaker", fault };
  if (draft.type === "record" && draft.source !== participant) return { field: "source", fault };
  const name = draft.type === "alias" ? draft.name : draft.type === "message" ? draft.speakerName : undefined;
  if (name === undefined || name === participant || !isOthersName(name)) return undefined;
  return { field: draft.type === "alias" ? "name" : "speakerName", fault: "is, or looks like, someone else's name" };
}

/** A namesake keeps the name that they already bear. */
function othersNames(lens: Lens, participant: string | undefined): (name: string) => boolean {
  let known: { own: Set<string>; taken: Set<string> } | undefined;
  return (name) => {
    if (!known) {
      known = { own: new Set(), taken: new Set([skeletonOf(GROUP)]) };
      for (const person of rosterOf(lens).participants()) {
        for (const each of [person.id, person.name, ...person.aliases]) {
          if (person.id === participant) known.own.add(each);
          else if (person.spoke) known.taken.add(skeletonOf(each));
        }
      }
    }
    return !known.own.has(name) && known.taken.has(skeletonOf(name));
  };
}

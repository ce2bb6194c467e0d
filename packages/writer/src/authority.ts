import { foldName, GROUP, type Participant, type RecordRow } from "@minutebook/core";
import { TICKET } from "./quoting/names.js";

/** A doubtful link of at least this confidence withdraws the verdicts that rest on the older statement. */
export const WITHDRAWING_CONFIDENCE = 0.3;

export type Claim = Pick<RecordRow, "owner" | "source" | "kind" | "subject">;

/** The most that a later statement can do to an earlier one: replace it, put it in real doubt, or leave a mark on it. */
export type Authority = "replace" | "doubt" | "mark";

/** Anyone can change what is said of the group or of a thing. What is said of a person is for them, or its source. */
export function authorityOver(older: Claim, newer: Claim, roster: readonly Participant[]): Authority {
  const isOwn = (owner: string, speaker: string): boolean => isSamePerson(owner, speaker, roster);
  if (older.owner === GROUP || older.source === newer.source || isOwn(older.owner, newer.source)) return "replace";
  const { owner, source, kind, subject } = older;
  // "Bo's holiday" is about Bo, under whomever it is filed.
  const [, possessor = ""] = /^(.+?)['’]s /.exec(newer.subject ?? "") ?? [];
  const isSameOwner = isOwn(newer.owner, owner) || isOwn(possessor, owner);
  const isHearsay = isSameOwner && isOwn(owner, source);
  // "I take metformin" names a thing too, yet is about its speaker. A ticket or a task is the team's.
  const isAboutThing =
    subject !== undefined &&
    !isOwn(subject, owner) &&
    kind !== "preference" &&
    (!isHearsay || kind === "commitment" || TICKET.test(subject));
  if (isAboutThing || (kind === "commitment" && !isSameOwner)) return "replace";
  return isHearsay ? "mark" : "doubt";
}

export function isSamePerson(name: string, speaker: string, roster: readonly Participant[]): boolean {
  const known = roster.find(({ id }) => id === speaker);
  return [speaker, ...(known ? [known.name, ...known.aliases] : [])].some((each) => foldName(each) === foldName(name));
}

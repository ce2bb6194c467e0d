import { foldName, GROUP, type Participant, type RecordRow } from "@minutebook/core";

/** A doubtful link of at least this confidence withdraws the verdicts that rest on the older statement. */
export const WITHDRAWING_CONFIDENCE = 0.35;

export type Claim = Pick<RecordRow, "owner" | "source" | "kind" | "subject">;

/** The most that a later statement can do to an earlier one: replace it, put it in real doubt, or leave a mark on it. */
export type Authority = "replace" | "doubt" | "mark";

/** Anyone can change what is said of the group or of a thing. What is said of a person is for them, or its source. */
export function authorityOver(older: Claim, newer: Claim, roster: readonly Participant[]): Authority {
  const isOwn = (owner: string, speaker: string): boolean => isSamePerson(owner, speaker, roster);
  if (older.owner === GROUP || older.source === newer.source || isOwn(older.owner, newer.source)) return "replace";
  const isAboutThing = older.subject !== undefined && !isOwn(older.subject, older.owner) && older.kind !== "preference";
  const isSameOwner = isOwn(newer.owner, older.owner);
  if (isAboutThing || (older.kind === "commitment" && !isSameOwner)) return "replace";
  return isSameOwner && isOwn(older.owner, older.source) ? "mark" : "doubt";
}

export function isSamePerson(name: string, speaker: string, roster: readonly Participant[]): boolean {
  const known = roster.find(({ id }) => id === speaker);
  return [speaker, ...(known ? [known.name, ...known.aliases] : [])].some((each) => foldName(each) === foldName(name));
}

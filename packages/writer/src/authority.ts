/** What one statement may do to another. */
import { foldName, GROUP, type MessageRow, type Participant } from "@minutebook/core";
import type { ActionTarget, Content } from "./actions.js";
import { TICKET } from "./quoting/names.js";

/** A doubtful link of at least this confidence withdraws the verdicts that rest on the older statement. */
export const WITHDRAWING_CONFIDENCE = 0.3;

/** A record that is stored, or is about to be. */
export interface Version extends Content {
  supports: string[];
  /** When it was said: the time, and the seq that tells two sayings of one instant apart. */
  said: { timeMs: number; seq: number };
  /** `locked` when no Writer may change it, and `wider` when its audience is not the window's. */
  access?: "locked" | "wider";
}

/** A Writer's word that a statement changes a record. */
export type Finding = { target: ActionTarget; isSure: boolean; confidence?: number };
export type ValidLink = Omit<Finding, "isSure"> & { relation: "replaces" | "outdates"; withdraws?: boolean };

/** What a finding may do to the earlier of two statements. */
export function linkBetween(one: Version, other: Version, finding: Finding, roster: readonly Participant[]): ValidLink {
  const { target, isSure, confidence } = finding;
  const authority = isLater(other, one) ? authorityOver(one, other, roster) : authorityOver(other, one, roster);
  if (isSure && authority === "replace") return { target, relation: "replaces", confidence };
  const withdraws = authority !== "mark" && (confidence ?? 1) >= WITHDRAWING_CONFIDENCE;
  return { target, relation: "outdates", confidence, withdraws };
}

export function latestOf(messages: readonly MessageRow[]): Version["said"] {
  return {
    timeMs: Math.max(...messages.map(({ time }) => Date.parse(time))),
    seq: Math.max(...messages.map(({ seq }) => seq)),
  };
}

export function isLater({ said: a }: Pick<Version, "said">, { said: b }: Pick<Version, "said">): boolean {
  return (a.timeMs - b.timeMs || a.seq - b.seq) > 0;
}

/** The most that a later statement can do to an earlier one: replace it, put it in real doubt, or leave a mark on it. */
type Authority = "replace" | "doubt" | "mark";

/** Anyone can change what is said of the group or of a thing. What is said of a person is for them, or its source. */
export function authorityOver(older: Content, newer: Content, roster: readonly Participant[]): Authority {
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

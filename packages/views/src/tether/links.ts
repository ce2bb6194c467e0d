/*
 * Which statements have taken the place of an earlier one, or may have.
 *
 *   message ─states or repeats─► record ─chain─► the version in force ─link─► the version in force of a later chain
 *
 * 1. Only a version in force is a successor, so citing the latest word is always enough.
 * 2. A link holds against every version of the older chain that was said before it, and while its newer record, or a
 *    later version of that, is intact.
 * 3. An `unrelated` link ends the earlier links between two chains.
 * 4. Nothing succeeds a message that was said after it.
 */
import { type Entry, isLaterVersion, isWithin, joinScopes, present, type Scope, saidAt } from "@minutebook/core";
import { entryAt } from "../ledger/read.js";
import type { View } from "../runtime/table.js";
import { chainHeadAt, familyOf, standingAt, versionAt } from "./standing.js";
import {
  chainMembers,
  grounds,
  type Link,
  links,
  linksByFamily,
  overturnsFrom,
  recordsByMessage,
  repeats,
} from "./tables.js";

/** A space at a position. */
export interface Moment {
  view: View;
  position: number;
  /** The latest intact version of a chain, if it has one. */
  headOf(chain: number): Entry | undefined;
}

/** The same, for certain readers. A lens is one. */
export interface VisibleMoment extends Moment {
  admits(scope: Scope): boolean;
  once<T>(make: (lens: VisibleMoment) => T): T;
}

/** While an event is being settled, the stored standings do not yet say what `isIntact`. */
export function momentAt(view: View, position: number, isIntact?: (seq: number) => boolean): Moment {
  const headOf = (chain: number): Entry | undefined => {
    const head = chainHeadAt(view, chain, position);
    const stands = isIntact?.(head) ?? standingAt(view, head, position) !== "withdrawn";
    return stands ? versionAt(view, head, position) : undefined;
  };
  return { view, position, headOf };
}

export interface Successor {
  /** The record that was asked about, or one that the message states. */
  older: Entry;
  newer: Entry;
  /** False if it is only a doubt. */
  isSure: boolean;
  /** Whether it withdraws the verdicts that have not taken it into account. */
  withdraws: boolean;
  /** Who may know of it. */
  scope: Scope;
}

/** The successors of a record, or of the records that a message states, whoever may see them. */
export function successorsOf(at: Moment, statement: Entry): Successor[] {
  if (statement.type === "record") return successorsOfRecord(at, statement);
  const { view, position } = at;
  const follows = ({ newer }: Successor): boolean =>
    (newer.timeMs - statement.timeMs || saidAt(newer) - statement.seq) > 0 &&
    !tellersOf(view, newer).includes(statement.seq);
  const records = recordsByMessage.values(view, [statement.seq], position);
  return records.flatMap((record) => successorsOfRecord(at, versionAt(view, record, position))).filter(follows);
}

/** Those that the lens reaches, each with the message that told it. */
export function newerStatements(lens: VisibleMoment, statement: Entry): (Successor & { message: Entry })[] {
  return successorsOf(lens, statement)
    .filter(({ scope }) => lens.admits(scope))
    .map((successor) => ({ ...successor, message: tellingMessage(lens, successor.newer) }));
}

function successorsOfRecord(at: Moment, older: Entry): Successor[] {
  const { view, position } = at;
  const chain = older.chain ?? older.seq;
  const family = familyOf(view, chain);
  const head = at.headOf(chain);
  const latest = head && isLaterVersion(head, older) ? head : older;
  const successors: Successor[] = [];
  if (latest !== older) {
    const withdraws = (view.get(overturnsFrom, [family]) ?? Infinity) <= position;
    successors.push({ older, newer: latest, isSure: true, withdraws, scope: latest.scope });
  }
  for (const link of linksAgainst(at, chain, family)) {
    const linked = versionAt(view, link.newer, position);
    const newer = isLaterVersion(linked, latest) ? at.headOf(linked.chain ?? linked.seq) : undefined;
    if (!newer || isLaterVersion(linked, newer)) continue;
    const scope = joinScopes([older.scope, newer.scope]);
    successors.push({ older, newer, isSure: link.relation === "replaces", withdraws: link.withdraws, scope });
  }
  return successors;
}

/** The links in force from other chains to this one. */
function linksAgainst({ view, position }: Moment, chain: number, family: number): Link[] {
  const chainOfRecord = (seq: number): number => versionAt(view, seq, position).chain ?? seq;
  const byOther = new Map<number, Link[]>();
  for (const link of linksOf(view, family, position)) {
    const [older, newer] = [chainOfRecord(link.older), chainOfRecord(link.newer)];
    if (older === newer || (older !== chain && newer !== chain)) continue;
    if (link.relation === "unrelated") byOther.delete(older === chain ? newer : older);
    else if (older === chain && !byOther.get(newer)?.push(link)) byOther.set(newer, [link]);
  }
  return [...byOther.values()].flat();
}

/** Every link that was ever made from or to a family, in log order. */
export function linksOf(view: View, family: number, position: number): Link[] {
  return Array.from(linksByFamily.forwards(view, [family], { through: position }), ({ seq }) =>
    present(view.get(links, [seq]), "a link"),
  );
}

/** Whether a successor ends its record's time as a current one. Private news does not, for a record that more may see. */
export function replaces({ isSure, scope, older }: Successor): boolean {
  return isSure && isWithin(scope, older.scope);
}

/** The messages that state a record, as against those that it cites for context. */
export function statingMessages(view: View, { seq, statedBy }: Entry): readonly number[] {
  return statedBy ?? view.get(grounds, [seq])?.sets[0] ?? [];
}

/** The messages that brought a record as news. Unless it names them, that is the last of its supports to be said. */
export function tellersOf(view: View, record: Entry): readonly number[] {
  if (record.statedBy) return record.statedBy;
  const supports = statingMessages(view, record).map((seq) => entryAt(view, seq));
  const last = supports.sort((a, b) => a.timeMs - b.timeMs || a.seq - b.seq).at(-1);
  return last ? [last.seq] : [];
}

/** The message to name for a record: the one that told it, or a repeat if that has fallen. */
export function tellingMessage({ view, position }: Moment, record: Entry): Entry {
  const told = tellersOf(view, record).at(-1) as number;
  const hasFallen = standingAt(view, told, position) !== "valid";
  return (hasFallen ? standingRepeatOf(view, record, position) : undefined) ?? entryAt(view, told);
}

/**
 * The last repeat that can hold a record up. One that fewer may see cannot, or the others would learn of it. Nor can an
 * older one where there are other versions, since it would take the record's time.
 */
export function standingRepeatOf(view: View, record: Entry, position: number): Entry | undefined {
  const isAlone = (): boolean => chainMembers.count(view, [familyOf(view, record.seq)], position) === 0;
  for (const { value } of repeats.backwards(view, [record.seq], { through: position })) {
    const message = standingAt(view, value, position) === "valid" ? entryAt(view, value) : undefined;
    if (message && isWithin(message.scope, record.scope) && (message.timeMs >= record.timeMs || isAlone()))
      return message;
  }
  return undefined;
}

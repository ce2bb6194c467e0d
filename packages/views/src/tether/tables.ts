/* The rows that reads share. Those that only one step of the fold needs are declared beside it. */
import type { Premise, Relation, Scope, Standing } from "@minutebook/core";
import { Series } from "../runtime/series.js";
import { table } from "../runtime/table.js";

/** A node of the support graph: an event's seq, or `FIRST_PREMISE` plus a premise's number. */
export type Node = number;

export const FIRST_PREMISE = 2 ** 31;

export function isPremise(node: Node): boolean {
  return node >= FIRST_PREMISE;
}

export const STANDINGS: readonly Standing[] = ["valid", "withdrawn", "pending", "superseded"];

/** Each change of a node's standing, as an index into `STANDINGS`. A node with none has always been valid. */
export const standings = new Series<[node: Node]>(30);
/** Every change of an event's standing, scope or row, in log order. The value is the seq of the event that changed. */
export const transitions = new Series<[]>(32);

/** The sets of supports that a record or verdict was appended with. */
export const grounds = table<[seq: number], { sets: Node[][]; pending?: true }>(34);
/** Edges from `dependency` events: a premise's dependencies, and a verdict's late supports. */
export const restsOn = new Series<[node: Node]>(35);
/** All edges, backwards. */
export const dependants = new Series<[node: Node]>(37);

export const ranges = table<[invalidation: number], string>(44);
/** The seq of the first reinstatement of an invalidation. */
export const liftedAt = table<[invalidation: number], number>(45);

export const premises = table<[node: Node], Premise>(46);
export const premiseNodes = table<[name: string, version: string], Node>(47);
/** Each `version` event of a name, with the node that it made current. */
export const currentVersions = new Series<[name: string]>(51);
/** Each `version` event that took the place of a premise. */
export const replacements = new Series<[node: Node]>(125);

/** When late supports narrowed who may see a verdict, and to what. */
export const scopeChanges = new Series<[verdict: number]>(57);
export const narrowedScopes = table<[verdict: number, at: number], Scope>(59);

// A *family* is a first version with all its edits or updates. It is one *chain*, until a rejected link cuts it.
export const chainMembers = new Series<[family: number]>(53);
/** Each change of the version in force in a chain. */
export const chainHeads = new Series<[first: number]>(55);
/** Each move of a record to another chain, with the first version of that chain. */
export const chainMoves = new Series<[record: number]>(208);
export const familyCuts = new Series<[family: number]>(210);
/** The seq from which a family's later versions withdraw verdicts on its messages. Those of rules 1 did not. */
export const overturnsFrom = table<[family: number], number>(212);

export interface Link {
  older: number;
  newer: number;
  relation: Relation;
  withdraws: boolean;
}

export const links = table<[event: number], Link>(213);
export const linksByFamily = new Series<[family: number]>(214);
/** The records that a message states, and those that it repeats. A pair of the first sort has its record's seq. */
export const recordsByMessage = new Series<[message: number]>(216);
/** The messages that repeat a record. */
export const repeats = new Series<[record: number]>(218);
/** The messages and records that a verdict's author has since taken into account. */
export const confirmations = new Series<[verdict: number]>(305);
/** 1 while a verdict that stands may be withdrawn for those who can see a private statement. */
export const privateNews = new Series<[verdict: number]>(308);

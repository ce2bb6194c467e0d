import type { Position } from "@minutebook/core";
import { Series } from "../runtime/series.js";
import { table } from "../runtime/table.js";

export interface Payer {
  id: string;
  pid: number;
  /** When it last said that it is at work. */
  atMs: number;
}

// Tables that span all spaces. They say what this node has still to do, so two nodes may differ in them.

/** The digest of every erased body. Carried into the next generation, whose fold then never takes them in. */
export const erasedBodies = table<[digest: string], true>(160);
/** Bodies that this node has seen in the log, and that the log must be told to forget. */
export const bodiesToForget = table<[digest: string], true>(161);
/** Spaces with an unfinished erasure. `refold` is set if rows were made from a body that is now erased. */
export const debts = table<[space: string], { refold: boolean }>(162);
/** Rises with each debt, so that paying the old ones never clears a new one. */
export const debtCount = table<[], number>(163);
/** The bodies of each rejected commit. No event holds them, so no erasure can name them. */
export const strays = table<[space: string, partition: number, offset: number], { id: string; digest: string }[]>(164);
/** Who is paying the debts, so that the other processes of a folder do not each make the same copies. */
export const payer = table<[], Payer>(223);

// Tables of one space.

/** Events that came without a body, and that no erasure has named yet. */
export const missingBodies = table<[seq: number], Position>(165);
export const missingCount = table<[], number>(166);
/** The hash of the `width` headers that end at `seq`. */
export const treeNodes = table<[seq: number, width: number], Buffer>(167, {
  encode: (hash) => hash,
  decode: (bytes) => Buffer.from(bytes),
});
/** The receipts of the reads that served an event. */
export const servedIn = new Series<[event: number]>(168);
/** The receipts of an API key, with the running total of their sizes in KiB. */
export const receiptsByKey = new Series<[key: string]>(187);
/** The verdicts that name a receipt in `basedOn`. */
export const basedOnReceipt = new Series<[receipt: number]>(170);
/** The redacted copies of a receipt. */
export const redactions = new Series<[receipt: number]>(220);
/** Messages that repeat erased words or name an erased person. */
export const withheldMessages = table<[seq: number], true>(222);

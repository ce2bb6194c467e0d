import { Series } from "../runtime/series.js";
import { table } from "../runtime/table.js";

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

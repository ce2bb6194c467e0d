import { Series } from "../runtime/series.js";

/** The summaries under a certificate. The value has a bit for each type scored, and above those one for each broken. */
export const observations = new Series<[certificate: number]>(142);
/** The summaries that stand for a message, whatever their outcome. The value is an index into `OUTCOMES`. */
export const summariesOf = new Series<[message: number]>(144);

export const OUTCOMES = ["written", "violated", "failed"] as const;

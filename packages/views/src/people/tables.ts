import { Series } from "../runtime/series.js";
import { table } from "../runtime/table.js";

/** An event that brought someone, or a new name for them, to the notice of one audience. */
export interface Appearance {
  id: string;
  name?: string;
  how: "spoke" | "discussed" | "alias";
}

export const audiences = table<[audienceId: string], string[]>(60);
/** The first event of each audience, under the digest of each member. */
export const audiencesOf = new Series<[member: string]>(185);
export const [ALL_KEY, PUBLIC_KEY] = ["*", ""];
/** Under `ALL_KEY`, and under the first audience of the event's scope or else `PUBLIC_KEY`. */
export const appearanceSeqs = new Series<[audienceId: string]>(61);
export const appearances = table<[seq: number], Appearance>(63);
/** The name last seen for someone in a scope, so that only news makes an appearance. */
export const lastSeen = table<[id: string, how: string, scope: string], string>(64);

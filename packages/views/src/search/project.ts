import { type Draft, showRef } from "@minutebook/core";
import { type Projection, tablesIn } from "../runtime/projection.js";
import { ANALYSER_VERSION, identifierTermsOf, passagesOf, termsOf } from "../text/index.js";
import { notePassage } from "./statistics.js";
import * as tables from "./tables.js";
import { INDEXES, packPosting } from "./tables.js";

/** Keeps the postings of messages, records and verdicts. */
export const searchProjection: Projection = {
  name: "search",
  version: `4.${ANALYSER_VERSION}`,
  tables: tablesIn(tables),
  fold({ entry, event }, changes) {
    const { seq } = entry;
    if (event?.type !== "message" && event?.type !== "record" && event?.type !== "verdict") return;
    const { postings, lengths } = INDEXES[event.type];
    const text = searchableText(event);
    let total = lengths.last(changes, [], seq)?.value ?? 0;
    for (const [passage, { start, end }] of passagesOf(text).entries()) {
      const words = text.slice(start, end);
      const terms = termsOf(words);
      const counts = new Map<string, number>();
      for (const term of [...terms, ...identifierTermsOf(words)]) counts.set(term, (counts.get(term) ?? 0) + 1);
      for (const [term, count] of counts) postings.add(changes, [term], seq, packPosting(passage, terms.length, count));
      total += terms.length;
      lengths.add(changes, [], seq, total);
      notePassage(changes, event.type, entry, terms.length);
    }
  },
};

/** The text that passages are cut from. */
export function searchableText(event: Extract<Draft, { type: "message" | "record" | "verdict" }>): string {
  if (event.type !== "verdict") return event.text;
  const premises = event.supports.filter((ref) => "name" in ref).slice(0, 8);
  return [event.claim, event.subject ?? "", ...premises.map(showRef)].join("\n");
}

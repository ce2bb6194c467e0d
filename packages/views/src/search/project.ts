import { type Draft, showRef } from "@minutebook/core";
import { type Projection, tablesIn } from "../runtime/projection.js";
import { ANALYSER_VERSION, identifierTermsOf, passagesOf, termsOf } from "../text/index.js";
import { notePassage } from "./statistics.js";
import * as tables from "./tables.js";
import { countedAgain, INDEXES, packPosting } from "./tables.js";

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
    let passage = 0;
    for (const { start, end } of passagesOf(text)) {
      const words = text.slice(start, end);
      const terms = termsOf(words);
      const posting = packPosting(passage++, terms.length, 1);
      for (const term of terms) postings.addOrMerge(changes, [term], seq, posting, countedAgain);
      for (const term of identifierTermsOf(words)) postings.addOrMerge(changes, [term], seq, posting, countedAgain);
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

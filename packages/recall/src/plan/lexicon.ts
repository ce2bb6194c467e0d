/* What training has learnt about single English words. `npm run train:recall` writes the table. */
import lexicon from "../learnt/lexicon.json" with { type: "json" };

/** For each term, the one of a question that it is like, and how alike they are. */
export type Related = ReadonlyMap<string, { to: string; likeness: number }>;

/** Lines of a term, its weight in tenths, and terms of like meaning, each with a digit for how alike: `pet 9 dog7 cat6`. */
const LINES: string = lexicon;
const MOST_EXPANDED = 8;

function entryOf(term: string): string[] {
  const key = `${term} `;
  let [low, high] = [0, LINES.length];
  while (low < high) {
    const start = LINES.lastIndexOf("\n", ((low + high) >>> 1) - 1) + 1;
    const end = LINES.indexOf("\n", start);
    const line = LINES.slice(start, end);
    if (line.startsWith(key)) return line.split(" ");
    if (line < key) low = end + 1;
    else high = start;
  }
  return [];
}

/**
 * How likely a word of a question is to be in its evidence, up to 1. People ask in words that the answer seldom holds.
 * Those are rare in chat, so at full weight "What does the thread reveal?" would find whoever once typed "reveal".
 */
export function weightOf(term: string): number {
  return Number(entryOf(term)[1] ?? 10) / 10;
}

/** The terms that are like those of a topic, and are not `taken`. */
export function relatedTo(topic: readonly string[], taken: ReadonlyMap<string, number>): Related {
  const related = new Map<string, { to: string; likeness: number }>();
  for (const to of topic.slice(0, MOST_EXPANDED)) {
    for (const each of entryOf(to).slice(2)) {
      const [term, likeness] = [each.slice(0, -1), Number(each.at(-1)) / 10];
      if (!taken.has(term) && likeness > (related.get(term)?.likeness ?? 0)) related.set(term, { to, likeness });
    }
  }
  return related;
}

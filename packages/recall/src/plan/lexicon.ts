/* What training has learnt about single English words. `npm run train:recall` writes the table. */
import lexicon from "../learnt/lexicon.json" with { type: "json" };

/** How a term is like one of the question. */
export interface RelatedTerm {
  to: string;
  likeness: number;
  /** It is among the likest, and so worth searching for. */
  isClose: boolean;
}

/** Lines of a term, its weight in tenths, and terms of like meaning, each with a digit for how alike: `pet 9 dog7 cat6`. */
const LINES: string = lexicon;
const MOST_EXPANDED = 8;
const MOST_CLOSE = 10;

function lineOf(term: string): string {
  const key = `${term} `;
  let [low, high] = [0, LINES.length];
  // The last line that does not sort after the key starts from `low` to `high`.
  while (low < high) {
    const middle = (low + high) >>> 1;
    const next = LINES.indexOf("\n", middle) + 1;
    if (next < LINES.length && LINES.slice(next, next + key.length) <= key) low = next;
    else high = middle;
  }
  return LINES.startsWith(key, low) ? LINES.slice(low, LINES.indexOf("\n", low)) : "";
}

/**
 * How likely a word of a question is to be in its evidence, up to 1. People ask in words that the answer seldom holds.
 * Those are rare in chat, so at full weight "What does the thread reveal?" would find whoever once typed "reveal".
 */
export function weightOf(term: string): number {
  return Number(lineOf(term).split(" ", 2)[1] ?? 10) / 10;
}

/** The terms that are like those of a topic. Each that was `asked` is only like itself, so that no other can count for more. */
export function relatedTo(topic: readonly string[], asked: ReadonlyMap<string, number>): Map<string, RelatedTerm> {
  const related = new Map<string, RelatedTerm>();
  for (const to of asked.keys()) related.set(to, { to, likeness: 1, isClose: false });
  for (const to of topic.slice(0, MOST_EXPANDED)) {
    for (const [at, each] of lineOf(to).split(" ").slice(2).entries()) {
      const [term, likeness] = [each.slice(0, -1), Number(each.at(-1)) / 10];
      if (likeness <= (related.get(term)?.likeness ?? 0)) continue;
      related.set(term, { to, likeness, isClose: at < MOST_CLOSE });
    }
  }
  return related;
}

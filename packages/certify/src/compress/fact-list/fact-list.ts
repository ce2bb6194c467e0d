import type { Compressor } from "../compressor.js";
import { OPENER } from "./cues.js";
import { type Fact, isWord, NOTHING, parse, render } from "./grammar.js";
import { isCode, type Phrase, phrasesOf } from "./phrases.js";
import { qualifiedIn } from "./qualified.js";
import { addTopics, uncasedSpeakers } from "./topics.js";
import { bare, type Word, wordsOf } from "./words.js";

/** Typed facts with their speaker and source. `C(C(x)) = C(x)`, and `C(C(x) + y)` starts with `C(x)`, byte for byte. */
export const factList: Compressor = { name: "fact-list", version: "2", cites: true, compress: listFacts };

export function listFacts(text: string): string {
  const told = new Set<string>();
  const entries = parse(text).map((entry) => ({
    ...entry,
    words: typeof entry.body === "string" ? wordsOf(entry.body) : [],
  }));
  const uncased = uncasedSpeakers(entries);
  const speakers = new Set(entries.map(({ speaker }) => speaker.toLowerCase()));
  const rows = entries.map(({ head, speaker, day, body, words }) => {
    const qualified = qualifiedIn(words);
    const all = typeof body === "string" ? extract(words, qualified, speakers, uncased.has(speaker)) : body;
    // A speaker's name or code is listed once, and not at all once it has stood in one of their phrases.
    for (const { kind, text: phrase } of all) {
      if (!isWord(kind)) for (const word of wordsOf(phrase)) told.add(`${speaker}:${bare(word)}`);
    }
    const facts = all.filter(({ kind, text: word }) => {
      if (kind !== "name" && kind !== "id") return true;
      return !told.has(`${speaker}:${word}`) && told.add(`${speaker}:${word}`);
    });
    const plain: (Word | undefined)[] = [...words];
    for (const { from, to } of qualified) plain.fill(undefined, from, to + 1);
    const message =
      typeof body === "string"
        ? { words: plain.flatMap((word) => word ?? []), chars: speaker.length + body.length + 3 }
        : undefined;
    return { head, speaker, day, facts, message };
  });
  addTopics(rows, uncased);

  const lines: string[] = [];
  let today: string | undefined;
  for (const { head, day, facts } of rows) {
    if (day !== today && facts.some(({ kind }) => !isWord(kind))) {
      lines.push(`@${day}`);
      today = day;
    }
    if (facts.length > 0) lines.push(render(head, facts));
  }
  return lines.join("\n") || NOTHING;
}

function extract(
  words: readonly Word[],
  qualified: readonly Phrase[],
  speakers: ReadonlySet<string>,
  isUncased: boolean,
): Fact[] {
  const singles = words.map((word, at): Fact[] => {
    if (isCode(word)) return [{ kind: "id", text: bare(word) }];
    // In chat, people's names often go without a capital.
    return isName(word, words[at - 1]) || (!word.light && speakers.has(word.key))
      ? [{ kind: "name", text: bare(word) }]
      : [];
  });
  const mustKeep = (at: number): boolean => singles[at]?.length === 1 || (isUncased && !words[at]?.light);
  const phrases = phrasesOf(words, qualified, mustKeep).map(({ kind, from, to }) => {
    return { kind, text: textOf(words.slice(from, to + 1)) };
  });
  // Where the parts would take more room than the whole, the whole says more for less.
  const whole: Fact[] = [{ kind: "clause", text: textOf(words) }];
  return phrases.length > 0 && render("", whole).length <= render("", phrases).length
    ? whole
    : [...singles.flat(), ...phrases];
}

function textOf(words: readonly Word[]): string {
  return words
    .map(({ raw }) => raw)
    .join(" ")
    .replace(/(?<=[^\s|.,;:])[.,;:]+$/, "");
}

function isName(word: Word, before: Word | undefined): boolean {
  if (!/\p{Lu}/u.test(word.core) || word.key.length < 2) return false;
  if (word.light) return /^(?:Will|US)$/.test(bare(word)) || (before?.stop === "none" && /^\p{Lu}{3}/u.test(word.core));
  return (before !== undefined && before.stop !== "end") || !OPENER.test(word.key);
}

const ARTICLES = new Set(["a", "an", "the"]);
/** Each character of a script that has no spaces is a token. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/gu;

function tokensOf(text: string): string[] {
  const bare = text.toLowerCase().replace(/[\p{P}$+<=>^`|~]/gu, "");
  return bare
    .replace(UNSPACED, " $& ")
    .split(/\s+/)
    .filter((token) => token !== "" && !ARTICLES.has(token));
}

/** The F1 of two bags of words, after SQuAD's normalisation: lower case, no punctuation, no articles, no stemming. */
export function tokenF1(answer: string, reference: string): number {
  const [given, wanted] = [tokensOf(answer), tokensOf(reference)];
  if (given.length === 0 || wanted.length === 0) return Number(given.length === wanted.length);
  const left = [...wanted];
  for (const token of given) if (left.includes(token)) left.splice(left.indexOf(token), 1);
  return (2 * (wanted.length - left.length)) / (given.length + wanted.length);
}

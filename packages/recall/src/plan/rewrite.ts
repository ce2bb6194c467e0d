/** Where some words stand in a question. */
export interface Span {
  start: number;
  end: number;
}

const POSSESSIVE = /^['’]s\b/;

/** The question without its names and dates. Messages seldom hold their own, so those are matched as facts. */
export function withoutNames(question: string, names: readonly Span[], period: Span | undefined): string {
  return rewritten(question, names, period, () => " ");
}

/**
 * The question as its subject would put it: "What is Bo's job?" becomes "What is my job?". People tell of themselves
 * in the first person, and a name in the question would draw its vector towards whoever addresses them.
 */
export function inFirstPerson(question: string, names: readonly Span[], period: Span | undefined): string {
  const rest = rewritten(question, names, period, (possessive) => (possessive ? "my" : "I"));
  const gist =
    names.length > 0 ? rest.replace(/\b(?:his|her|their)\b/g, "my").replace(/\b(?:he|she|they)\b/g, "I") : rest;
  return /[^\s\p{P}]/u.test(withoutNames(question, names, period)) ? gist : question;
}

function rewritten(
  question: string,
  names: readonly Span[],
  period: Span | undefined,
  standIn: (possessive: boolean) => string,
): string {
  const units = question.split("");
  if (period) units.fill(" ", period.start, period.end);
  for (const { start, end } of names) {
    const possessive = POSSESSIVE.test(question.slice(end, end + 3));
    units.fill("", start, possessive ? end + 2 : end)[start] = standIn(possessive);
  }
  return units.join("").replace(/\s+/g, " ").trim();
}

/** Where some words stand in a question. */
export interface Span {
  start: number;
  end: number;
}

const POSSESSIVE = /^['’]s\b/;

export function blanked(text: string, span: Span | undefined): string {
  return span ? text.slice(0, span.start) + " ".repeat(span.end - span.start) + text.slice(span.end) : text;
}

/** Messages seldom hold their own speakers and dates, so those are matched as facts. */
export function withoutNames(question: string, names: readonly Span[]): string {
  return rewritten(question, names, () => " ");
}

/**
 * The question as its subject would put it: "What is Bo's job?" becomes "What is my job?". People tell of themselves
 * in the first person, and a name in the question would draw its vector towards whoever addresses them.
 */
export function inFirstPerson(question: string, names: readonly Span[]): string {
  if (names.length === 0) return withoutNames(question, names);
  return rewritten(question, names, (possessive) => (possessive ? "my" : "I"))
    .replace(/\b(?:his|her|their)\b/g, "my")
    .replace(/\b(?:he|she|they)\b/g, "I");
}

function rewritten(question: string, names: readonly Span[], standIn: (possessive: boolean) => string): string {
  const units = names.length > 0 ? question.split("") : [question];
  for (const { start, end } of names) {
    const possessive = POSSESSIVE.test(question.slice(end, end + 3));
    units.fill("", start, possessive ? end + 2 : end)[start] = standIn(possessive);
  }
  return units.join("").replace(/\s+/g, " ").trim();
}

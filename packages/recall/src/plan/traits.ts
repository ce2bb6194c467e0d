/** The grammar of a question. What each of these means for a ranking is learnt. */
const PATTERNS = {
  asksWho: /^\W*who(?:m|se)?\b|\bwhich (?:member|person|one of)\b/i,
  asksWhen: /^\W*(?:when|since when|how long|(?:in |on )?(?:what|which) (?:year|month|week|date|day|time))\b/i,
  asksNumber: /\bhow (?:much|many|old|long|often|far|big|large)\b/i,
  asksName: /^\W*(?:(?:in|to|from|at) )?(?:where|which|who)\b|\b(?:names?|called)\b/i,
  asksWhy: /^\W*(?:why|how (?:did|does|do|has|have))\b/i,
  asksWhether: /^\W*(?:is|are|was|were|do|does|did|has|have|had|can|could|would|will|should|may)\b/i,
  /** "What has Bo read?" asks for all that he did, and "What did Bo read?" for one occasion. */
  asksSoFar: /^\W*(?:wh\w+|how)(?: \w+){0,3} (?:has|have)\b/i,
  aboutAsker: /\b(?:i|my|mine)\b/i,
  aboutListener: /\b(?:(?:did|had|have) you|your|you \w+ed)\b/i,
} as const;

export type Traits = Record<keyof typeof PATTERNS, number>;

const LONGEST_QUESTION = 1000;

export function traitsOf(question: string): Traits {
  const text = question.slice(0, LONGEST_QUESTION);
  return Object.fromEntries(Object.entries(PATTERNS).map(([name, form]) => [name, Number(form.test(text))])) as Traits;
}

import { type Shelf, termsOf } from "@minutebook/views";

/** The forms of a question, by English grammar and the plain words for each. What they mean for a ranking is learnt. */
const PATTERNS = {
  asksWho: /^\W*who(?:m|se)?\b|\bwhich (?:member|person|one of)\b/i,
  asksWhen: /^\W*(?:when|since when|how long|(?:in |on )?(?:what|which) (?:year|month|week|date|day|time))\b/i,
  asksNumber: /\bhow (?:much|many|old|long|often|far|big|large)\b/i,
  asksName: /^\W*(?:(?:in|to|from|at) )?(?:where|which|who)\b|\b(?:names?|called)\b/i,
  asksWhy: /^\W*(?:why|how (?:did|does|do|has|have))\b/i,
  asksWhether: /^\W*(?:is|are|was|were|do|does|did|has|have|had|can|could|would|will|should|may)\b/i,
  /** "What has Bo read?" asks for all that he did, and "What did Bo read?" for one occasion. */
  asksSoFar: /^\W*(?:wh\w+|how)(?: \w+){0,3} (?:has|have)\b/i,
  /** "Which books did…", "What are…". */
  asksSeveral:
    /^\W*(?:(?:what|which) (?:\w+ ){0,3}?\w+[^\Ws]s (?:do|does|did|has|have|are)|what (?:are|were)|how many)\b/i,
  asksPresent:
    /^(?!.*\b(?:did|was|were|had|has|have)\b).*(?:\b(?:is|are|do|does|can|will|should|must|may)|^\W*wh\w+['’]s)\b/i,
  asksPast: /\b(?:did|was|were|had|has|have)\b/i,
  aboutAsker: /\b(?:i|my|mine)\b/i,
  aboutListener: /\b(?:(?:did|had|have) you|your|you \w+ed)\b/i,
} as const;

const FIRST_PERSON = /\b(?:i|me|my|mine|myself)\b/i;
/** "Tell me" and "can I" are ways of asking, and do not ask about the asker. */
const COURTESY =
  /\b(?:tell|show|give|remind|let|help|find|get) me\b|\b(?:can|could|may) i\b|\bi(?:'d| would)? (?:want|like|need) to know\b/gi;
const EVERYONE =
  /\b(?:every(?:one|body)|(?:each|every) (?:\w+ )?(?:member|person|participant|one)|each of (?:us|them|the)|all (?:of us|(?:the )?(?:members|participants))|who all)\b/i;
const GROUP_WORDS = /\b(?:we|us|our|group|team|family|decid\w+|decision|agree\w*|consensus|norms?|rules?)\b/i;
const HISTORY =
  /\b(?:chang(?:e|ed|es|ing)|shift(?:ed|s)?|evolv\w+|over time|history|used to|previous(?:ly)?|originally|initially|at first|earlier|before|formerly|so far|ever)\b/i;
const CURRENT = /^\W*what(?:'s| is| are) (?:\S+ ){1,2}(?:current|latest)\b/i;
const BROAD =
  /\b(?:summar\w+|recap|overview|discuss\w*|debat\w+|talk(?:ed|ing)? about|(?:think|thoughts?|opinions?|views?|sa(?:y|id)) (?:of|about|on))\b/i;
/** Nobody promises with the word "promise". These ask for a sort of record, which only the Writer can tell. */
const SORTS = Object.entries({
  commitment: "promise commitment commit undertake",
  instruction: "instruction instruct",
  norm: "rule norm policy",
  preference: "preference",
}).map(([shelf, words]) => ({ shelf: shelf as Shelf, terms: termsOf(words) }));
const BESIDE_SORTS = termsOf("open outstanding standing current still make give group team");

export type Traits = Record<keyof typeof PATTERNS, number>;

/** The sort of record that a topic names, if it names nothing else. */
export function shelfOf(topic: readonly string[]): Shelf | undefined {
  const telling = topic.filter((term) => !BESIDE_SORTS.includes(term));
  return SORTS.find(({ terms }) => telling.length > 0 && telling.every((term) => terms.includes(term)))?.shelf;
}

/** Its form is read from its `opening`. */
export function cuesOf(question: string, opening: string) {
  const traits = Object.entries(PATTERNS).map(([name, form]) => [name, Number(form.test(opening))]);
  return {
    traits: Object.fromEntries(traits) as Traits,
    isOfAsker: FIRST_PERSON.test(question.replace(COURTESY, "")),
    isOfEveryone: EVERYONE.test(question),
    isOfGroup: GROUP_WORDS.test(question),
    history: HISTORY.test(question) && !CURRENT.test(question),
    broad: BROAD.test(question),
  };
}

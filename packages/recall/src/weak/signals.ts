/*
 * What tells whether some evidence answers a question, in measures that mean the same in any chat.
 *
 * People ask in other words than they tell, so a missing word alone says little. Its part in the question says more:
 * a verb is often put otherwise ("arrive", "is due"), a noun less often, and a name or a number hardly ever.
 */
import { termsOf } from "@minutebook/views";
import type { Ranked } from "../anchor/ranked.js";
import type { Query } from "../query.js";

/** A record or verdict that bears on the question. */
export interface Derived {
  text: string;
  cosine: number | undefined;
}

interface Passage extends Derived {
  /** For each term of the topic, 1 if it holds it, or else how like it the likest of its words is. */
  held: number[];
}

/** How many of the best messages may hold the answer. */
const LOOKED_AT = 10;
const OPENS_PHRASE =
  /^(?:the|an?|our|my|your|his|her|their|any|what|which|many|much|whose|on|for|of|in|at|with)$|['’]s$/i;
const VERB_ENDING = /(?:ed|ing)\W*$/;
const NUMBER =
  /\d|\b(?:once|twice|one|two|three|four|five|six|seven|eight|nine|ten|dozen|half|hundred|thousand|million)\b/i;
const TIME =
  /day\b|\b(?:to(?:morrow|night)|now|ago|noon|morning|afternoon|evening|week|month|year|spring|summer|autumn|winter|(?:jan|febr)uary|march|april|may|june|july|august|(?:septem|octo|novem|decem)ber)/i;
const ASKS = {
  number: /\bhow (?:much|many|big|old|far)\b|\b(?:cost|price|budget|fee)\b/i,
  time: /^\W*(?:when|how (?:long|often)|(?:what|which) (?:time|day|date))\b/i,
  whether: /^\W*(?:is|are|was|were|do|does|did|has|have|had|can|could|would|will|should|may)\b/i,
  why: /^\W*(?:why|how (?:did|does|do|has|have|should))\b/i,
};

export function signalsOf(
  { plan }: Query,
  ranked: readonly Ranked[],
  derived: readonly Derived[],
): Record<string, number> {
  const { topic, gist } = plan;
  const passageOf = ({ text, cosine }: Derived, terms: readonly string[]): Passage => ({
    text,
    cosine,
    held: likenessesIn(terms, plan),
  });
  const messages = ranked.slice(0, LOOKED_AT);
  const said = messages.map((each) => passageOf(each, each.terms));
  const passages = [...said, ...derived.map((each) => passageOf(each, termsOf(each.text)))];
  // A term is known by its index in the topic.
  const weights = topic.map((term) => plan.terms.get(term) ?? 0);
  const all = [...topic.keys()];
  const weightOf = (term: number): number => weights[term] as number;
  const shareIn = ({ held }: Passage, terms = all): number =>
    sum(terms, (term) => weightOf(term) * (held[term] as number)) / (sum(terms, weightOf) || 1);
  const absence = (term: number): number => weightOf(term) * (1 - most(passages, ({ held }) => held[term] as number));

  const { names, nouns, others } = partsOf(gist, topic);
  const common = [...nouns, ...others];
  const withName = passages.filter(({ held }) => names.some((name) => held[name] === 1));
  const ofPerson = said.filter((_, at) => messages[at]?.isByNamed || messages[at]?.mentions);
  const fits = passages.map((passage) => ({ passage, fit: shareIn(passage) + (passage.cosine ?? 0) }));
  const best = fits
    .sort((a, b) => b.fit - a.fit)
    .slice(0, 2)
    .map(({ passage }) => passage);
  const cosineOf = ({ cosine = 0 }: Derived): number => cosine;
  const nearest = messages
    .map(cosineOf)
    .sort((a, b) => b - a)
    .slice(0, 3);
  return {
    absentName: most(names, absence),
    absentNoun: most(nouns, absence),
    /** The share of the question in one message and the turns around it. */
    nearby: most(messages, ({ coverageNear }) => coverageNear),
    verbFound: most(best.slice(0, 1), (passage) => shareIn(passage, others)),
    /** "What is Norbox's lead time?": the thing is spoken of, but not with the rest of the question. */
    nameAlone: names.length > 0 && common.length > 0 ? 1 - most(withName, (each) => shareIn(each, common)) : 0,
    /** "When is Dan away?": the matter is spoken of, but not by or about him. */
    otherPerson: plan.people.length > 0 ? most(said, shareIn) - most(ofPerson, shareIn) : 0,
    /** "How much is the pump?" is not answered by "pump booked". */
    lacksSort: Number(!best.some(({ text }) => holdsSort(gist, text))),
    cosine: most(passages, cosineOf),
    nearestThree: sum(nearest, (value) => value) / (nearest.length || 1),
    cosineOfPerson: plan.people.length > 0 ? most(ofPerson, cosineOf) : 0,
    // How much the rest can be expected to match depends on the form of the question.
    aboutPerson: Number(plan.people.length > 0 || plan.traits.aboutAsker > 0),
    tellingWords: sum(all, weightOf) / topic.length,
    asksNumber: Number(ASKS.number.test(gist)),
    asksWhether: Number(ASKS.whether.test(gist)),
    asksWhy: Number(ASKS.why.test(gist)),
    /** A long question has many words that no answer repeats. A few keywords are no different from a short one. */
    length: Math.log(Math.min(30, Math.max(7, gist.split(" ").length))),
  };
}

function likenessesIn(terms: readonly string[], { topic, related }: Query["plan"]): number[] {
  const held = topic.map(() => 0);
  for (const term of terms) {
    const like = related.get(term);
    const at = like ? topic.indexOf(like.to) : -1;
    if (like && at >= 0) held[at] = Math.max(like.likeness, held[at] as number);
  }
  return held;
}

/** Sorts the terms of a topic by a rough guess at their parts of speech. A number counts as a name. */
function partsOf(question: string, topic: readonly string[]): Record<"names" | "nouns" | "others", number[]> {
  const parts: ReturnType<typeof partsOf> = { names: [], nouns: [], others: [] };
  let isInPhrase = false;
  for (const [at, word] of question.split(" ", 100).entries()) {
    const terms = termsOf(word);
    const isName = /\d/.test(word) || (at > 0 && /^\p{Lu}/u.test(word));
    const part = isName ? parts.names : isInPhrase && !VERB_ENDING.test(word) ? parts.nouns : parts.others;
    part.push(...terms.map((term) => topic.indexOf(term)).filter((index) => index >= 0));
    isInPhrase = OPENS_PHRASE.test(word) || (isInPhrase && terms.length > 0);
  }
  return parts;
}

function holdsSort(question: string, text: string): boolean {
  if (ASKS.time.test(question)) return NUMBER.test(text) || TIME.test(text);
  return !ASKS.number.test(question) || NUMBER.test(text);
}

function sum<T>(items: readonly T[], valueFor: (item: T) => number): number {
  return items.reduce((total, item) => total + valueFor(item), 0);
}

function most<T>(items: readonly T[], valueFor: (item: T) => number): number {
  return items.reduce((greatest, item) => Math.max(greatest, valueFor(item)), 0);
}

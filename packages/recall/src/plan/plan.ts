import { type Participant, type RecallPlan, toIso } from "@minutebook/core";
import { identifierTermsOf, type Shelf, termsOf } from "@minutebook/views";
import { cuesOf, shelfOf, type Traits } from "./cues.js";
import { type RelatedTerm, relatedTo, weightOf } from "./lexicon.js";
import { orderOf, TELLING } from "./order.js";
import { peopleNamed } from "./people.js";
import { type Period, periodOf } from "./period.js";
import { blanked, inFirstPerson, type Span, withoutNames } from "./rewrite.js";

/** How a question is to be searched for. */
export interface Plan extends Omit<RecallPlan, "terms" | "people" | "order" | "from" | "to"> {
  /** The matter: what is left of the question without its people, each term with its weight. */
  terms: ReadonlyMap<string, number>;
  /** The terms of `terms` that say what it is about. With none, it asks for anything on its people or period. */
  topic: readonly string[];
  /** All of `terms`, and those of like meaning that the evidence may use instead of those of `topic`. */
  related: ReadonlyMap<string, RelatedTerm>;
  /** It asks for all records of this sort, as in "What did Bo promise?". */
  shelf?: Shelf;
  /** In the question's order. */
  people: readonly Participant[];
  /** How many of the first of `people` it is mainly about. */
  subjects: number;
  /** The terms by which others would mention those people. */
  names: readonly string[];
  /** The term of a name that it asks after, when it names nobody on the roster. */
  stranger?: string;
  period?: Period;
  /** It asks for the first or the last message of these speakers, or of anyone, that holds all these terms. */
  order?: { from: "first" | "last"; speakers: readonly Participant[]; terms: readonly string[] };
  traits: Traits;
}

export interface Setting {
  roster: readonly Participant[];
  asker?: Participant;
  /** Conversation time, from which "last week" is counted. Absent when dates are not to be read. */
  now?: { epochMs: number; offsetMinutes: number };
  history?: boolean;
}

const JOINED = /^(?:['’]s)?(?:,|,? (?:and|or|&))? +$/i;
/** "When did Zed leave?" and "Where is Zed's car?", but not "Was Room 3 booked?". */
const SUBJECT = /\b(?:did|does|has|had|is|was|will|would|can) (\p{Lu}\p{Ll}+)(?= \p{Ll})| (\p{Lu}\p{Ll}+)['’]s\b/u;
const ABOUT = /\b(?:about|on|regarding|mention(?:ed)?) $/i;
/** Never the matter: "What do we know about Bo?" and "What happened last week?" ask for anything at all. */
const ASKING = new Set(
  termsOf("say tell talk speak mention discuss think know happen everyone everybody everything anything"),
);
/** A term that weighs less is the matter only if nothing else is. */
const TOPICAL = 0.35;
const FAINT = 0.2;
const MOST_TERMS = 64;
/** Patterns and the parser of dates read only so much of a question. */
const OPENING_CHARS = 1000;

export function planOf(question: string, { roster, asker, now, history }: Setting): Plan {
  const opening = question.slice(0, OPENING_CHARS);
  const cues = cuesOf(question, opening);
  const mentions = peopleNamed(question, roster);
  const period = now && periodOf(opening, now.epochMs, now.offsetMinutes);
  const self = asker && cues.isOfAsker ? [asker] : [];
  const people = [...new Set([...self, ...mentions.map(({ participant }) => participant)])];
  const names = [...mentions.map(({ start, end }) => question.slice(start, end)), ...self.map(({ name }) => name)];

  const cue = now && orderOf(opening, period);
  const undated = blanked(question, period);
  const words = withoutNames(blanked(undated, cue), mentions);
  const matter = [...new Set(termsOf(words))];
  const meant = matter.filter((term) => !ASKING.has(term) && !(cue && TELLING.has(term)));
  const weighed = meant.map((term) => [term, weightOf(term)] as const);
  const topical = weighed.filter(([, weight]) => weight >= TOPICAL);
  const main = new Map((topical.length > 0 ? topical : weighed).slice(0, MOST_TERMS));
  const topic = [...main.keys()];
  const subjects = self.length > 0 ? 1 : subjectsOf(question, mentions);
  const spokenOf = mentions.filter(({ start }) => ABOUT.test(question.slice(Math.max(0, start - 12), start)));
  const faint = [
    ...matter,
    ...identifierTermsOf(words),
    ...(period ? termsOf(question.slice(period.start, period.end)) : []),
  ].slice(0, MOST_TERMS);
  const terms = new Map([
    ...faint.map((term) => [term, main.get(term) ?? Math.min(FAINT, weightOf(term))] as const),
    ...weighed.slice(0, MOST_TERMS),
    ...main,
  ]);
  return {
    terms,
    topic,
    related: relatedTo(topic, terms),
    shelf: shelfOf(topic),
    gist: /[^\s\p{P}]/u.test(withoutNames(undated, mentions)) ? inFirstPerson(undated, mentions) : question,
    people,
    subjects,
    names: [...new Set(names.flatMap(termsOf))],
    stranger: termsOf(SUBJECT.exec(question)?.slice(1).join("") ?? "").find((term) => topic.includes(term)),
    scope: cues.isOfEveryone ? "everyone" : people.length > 0 ? "people" : cues.isOfGroup ? "group" : "any",
    history: history ?? cues.history,
    broad: cues.broad,
    period,
    order: cue && {
      from: cue.from,
      speakers: people
        .slice(0, subjects)
        .filter((person) => !spokenOf.some(({ participant }) => participant === person)),
      terms: [...topic, ...spokenOf.flatMap(({ start, end }) => termsOf(question.slice(start, end)))],
    },
    traits: cues.traits,
  };
}

/** "What do Ana and Bo share?" is about both alike. "What did Ana tell Bo?" is first of all about Ana. */
function subjectsOf(question: string, mentions: readonly Span[]): number {
  const apart = mentions.findIndex(({ end }, at) => !JOINED.test(question.slice(end, mentions[at + 1]?.start ?? end)));
  return apart + 1;
}

export function describePlan({ terms, gist, people, scope, history, broad, period, order }: Plan): RecallPlan {
  return {
    terms: [...terms.keys()],
    gist,
    people: people.map(({ id }) => id),
    scope,
    history,
    broad,
    ...(order && { order: order.from }),
    ...(period && Number.isFinite(period.from) && { from: toIso(period.from) }),
    ...(period && Number.isFinite(period.to) && { to: toIso(period.to) }),
  };
}

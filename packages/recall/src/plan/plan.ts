import { type Participant, type RecallPlan, toIso } from "@minutebook/core";
import { identifierTermsOf, termsOf } from "@minutebook/views";
import { gistOf, matterOf, type Span } from "./gist.js";
import { type Related, relatedTo, weightOf } from "./lexicon.js";
import { blanked, orderOf, TELLING } from "./order.js";
import { peopleNamed } from "./people.js";
import { type Period, periodOf, type Stretch } from "./period.js";
import { sittingsNamed } from "./sittings.js";
import { type Traits, traitsOf } from "./traits.js";

/** How a question is to be searched for. */
export interface Plan extends Omit<RecallPlan, "terms" | "people" | "order" | "from" | "to"> {
  /** The matter: what is left of the question without its people, each term with its weight. */
  terms: ReadonlyMap<string, number>;
  /** The terms of `terms` that say what it is about. With none, it asks for anything on its people or period. */
  topic: readonly string[];
  /** Terms of like meaning that the evidence may use instead of those of `topic`. */
  related: Related;
  /** In the question's order. */
  people: readonly Participant[];
  /** How many of the first of `people` it is mainly about. */
  subjects: number;
  /** The terms by which others would mention those people. */
  names: readonly string[];
  /** The term of a name that it asks after, when it names nobody on the roster. */
  stranger?: string;
  period?: Period;
  /** When the sittings were that it names by number, as in "our second meeting". */
  sittings: readonly Stretch[];
  /** It asks for the first or the last message of these speakers, or of anyone, that holds all these terms. */
  order?: { from: "first" | "last"; speakers: readonly Participant[]; terms: readonly string[] };
  traits: Traits;
}

export interface Setting {
  roster: readonly Participant[];
  asker?: Participant;
  /** Conversation time, from which "last week" is counted. Absent when dates are not to be read. */
  now?: { epochMs: number; offsetMinutes: number };
  /** When the first so many sittings were. */
  sittings?(count: number): Stretch[];
  history?: boolean;
}

const FIRST_PERSON = /\b(?:i|me|my|mine|myself)\b/i;
/** "Tell me" and "can I" are ways of asking, and do not ask about the asker. */
const COURTESY =
  /\b(?:tell|show|give|remind|let|help|find|get) me\b|\b(?:can|could|may) i\b|\bi(?:'d| would)? (?:want|like|need) to know\b/gi;
const EVERYONE =
  /\b(?:every(?:one|body)|(?:each|every) (?:\w+ )?(?:member|person|participant|one)|each of (?:us|them|the)|all (?:of us|(?:the )?(?:members|participants))|who all)\b/i;
const GROUP_WORDS = /\b(?:we|us|our|group|team|family|decid\w+|decision|agree\w*|consensus|norms?|rules?)\b/i;
const HISTORY =
  /\b(?:chang(?:e|ed|es|ing)|shift(?:ed|s)?|evolv\w+|over time|history|used to|previous(?:ly)?|originally|initially|at first|earlier|before|formerly|so far|ever)\b/i;
const PRESENT = /^\W*what(?:'s| is| are) (?:\S+ ){1,2}(?:current|latest)\b/i;
const BROAD =
  /\b(?:summar\w+|recap|overview|discuss\w*|debat\w+|talk(?:ed|ing)? about|(?:think|thoughts?|opinions?|views?|sa(?:y|id)) (?:of|about|on))\b/i;
const JOINED = /^(?:['’]s)?(?:,|,? (?:and|or|&))? +$/i;
/** "When did Zed leave?" and "Where is Zed's car?", but not "Was Session 3 long?". */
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

export function planOf(question: string, { roster, asker, now, sittings, history }: Setting): Plan {
  const mentions = peopleNamed(question, roster);
  const period = now && periodOf(question, now.epochMs, now.offsetMinutes);
  const self = asker && FIRST_PERSON.test(question.replace(COURTESY, "")) ? [asker] : [];
  const people = [...new Set([...self, ...mentions.map(({ participant }) => participant)])];
  const names = [...mentions.map(({ start, end }) => question.slice(start, end)), ...self.map(({ name }) => name)];

  const cue = now && orderOf(question, period);
  const words = matterOf(blanked(question, cue), mentions, period);
  const matter = [...new Set(termsOf(words))];
  const meant = matter.filter((term) => !ASKING.has(term) && !(cue && TELLING.has(term)));
  const topical = meant.filter((term) => weightOf(term) >= TOPICAL);
  const topic = (topical.length > 0 ? topical : meant).slice(0, MOST_TERMS);
  const subjects = self.length > 0 ? 1 : subjectsOf(question, mentions);
  const spokenOf = mentions.filter(({ start }) => ABOUT.test(question.slice(Math.max(0, start - 12), start)));
  const faint = [
    ...matter,
    ...identifierTermsOf(words),
    ...(period ? termsOf(question.slice(period.start, period.end)) : []),
  ].slice(0, MOST_TERMS);
  const terms = new Map([
    ...faint.map((term) => [term, Math.min(FAINT, weightOf(term))] as const),
    ...[...meant.slice(0, MOST_TERMS), ...topic].map((term) => [term, weightOf(term)] as const),
  ]);
  return {
    terms,
    topic,
    related: relatedTo(topic, terms),
    gist: gistOf(question, mentions, period),
    people,
    subjects,
    names: [...new Set(names.flatMap(termsOf))],
    stranger: termsOf(SUBJECT.exec(question)?.slice(1).join("") ?? "").find((term) => topic.includes(term)),
    scope: scopeOf(question, people),
    history: history ?? (HISTORY.test(question) && !PRESENT.test(question)),
    broad: BROAD.test(question),
    period,
    order: cue && {
      from: cue.from,
      speakers: people
        .slice(0, subjects)
        .filter((person) => !spokenOf.some(({ participant }) => participant === person)),
      terms: [...topic, ...spokenOf.flatMap(({ start, end }) => termsOf(question.slice(start, end)))],
    },
    sittings: now && sittings ? sittingsNamed(question, sittings) : [],
    traits: traitsOf(question),
  };
}

function scopeOf(question: string, people: readonly Participant[]): Plan["scope"] {
  if (EVERYONE.test(question)) return "everyone";
  if (people.length > 0) return "people";
  return GROUP_WORDS.test(question) ? "group" : "any";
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

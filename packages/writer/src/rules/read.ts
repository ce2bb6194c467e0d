/** Which plain English sentences are worth keeping, by their form alone. */
import { GROUP, type Participant, type RecordKind } from "@minutebook/core";
import { participantNamed } from "../quoting/names.js";

export interface Read {
  owner: string;
  kind: RecordKind;
  subject?: string;
  /** Set where the owner can have only one value, so that another surely replaces it. */
  matter?: string;
}

const NOT_STATED =
  /\?|["“]|\b(?:if|unless|suppose|imagine|wish|would|might|maybe|perhaps|jk|lol|kidding|sure|sorry|glad|check|look)\b|\/s\b/i;
const LEAD = /^(?:(?:actually|also|and|anyway|btw|fyi|hi|hello|just|no|note|oh|ok|okay|so|update|well|yes)[,:!]? )+/i;
const VERBS = "live|work|move|join|own|use|speak|eat|drink|play|lead|manage|stud(?:y|ie)|grew|quit|ha(?:ve|s)|had";
const TASTES = "like|love|hate|dislike|prefer|enjoy|stand";
const PREDICATE = new RegExp(
  String.raw`^(?:(?:also|just|now|never|always|really|still|no longer|do(?:es)?(?: not|n'?t)|can(?:'?t|not)) )*(?:(?:am|is|'m|'s) (?!\w+ing\b(?! to| in| at)|so\b|here|back)|(?:${VERBS}|(${TASTES}))(?:s|d|ed)? (?!(?:it|that|this|you|to|no idea)\b))\S`,
  "i",
);
const PROMISE = /^(?:will|'ll) \w+ .*\b(?:by|before|on|tomorrow|tonight|today)\b/i;
const MATTERS: Readonly<Record<string, RegExp>> = {
  home: /^(?:(?:just|now|still|have|has|'ve) )*(?:lives? in|moved to) \p{Lu}/u,
  employer: /^(?:(?:now|still) )*works? (?:at|for) \p{Lu}/u,
};
/** Such as "my phone number", but not "my friend", of which there may be several. */
const ONLY_ONE = /^my (name|address|email|phone(?: number)?|birthday|manager|favou?rite \w+) is\b/i;
const VALUE = /^((?:the|our) ([\w -]{3,40}?)|([A-Z]+-\d+|[A-Z][a-z]+ \d+)) (?:is|are) (now )?(\S.*)/i;
const FIGURE = /^(?:on |at )?(?:[$€£]?\d|\w+day\b)/i;

export function read(sentence: string, speaker: string, roster: readonly Participant[]): Read | undefined {
  const text = sentence.replaceAll("’", "'").replace(LEAD, "");
  if (NOT_STATED.test(text)) return undefined;
  if (/^we(?:'ve| have)? (?:all )?(?:agreed|decided|chose|settled on)\b/i.test(text))
    return { owner: GROUP, kind: "decision" };
  if (/^we (?:never|always) /i.test(text)) return { owner: GROUP, kind: "norm" };
  if (/^call me \p{L}+(?: from now on)?\.?$/iu.test(text))
    return { owner: speaker, kind: "instruction", matter: "name" };
  if (/^(?:@\S+ )?(?:please )?(?:always|never|from now on,?) \w/i.test(text))
    return { owner: speaker, kind: "instruction" };
  if (/^my [\w' ]{2,40} (?:is|are|has) /i.test(text)) {
    return { owner: speaker, kind: "fact", matter: ONLY_ONE.exec(text)?.[1]?.toLowerCase() };
  }

  const [, , thing, named, , value = ""] = VALUE.exec(text) ?? [];
  const subject = thing ?? named;
  if (subject !== undefined && (named || FIGURE.test(value))) {
    return { owner: GROUP, kind: "fact", subject, matter: thing && `${thing.toLowerCase()} ${formOf(value)}` };
  }

  const [, name = "", rest = ""] = /^(\p{L}+) ?(.+)/u.exec(text) ?? [];
  const isName =
    /^\p{Lu}\p{Ll}+$/u.test(name) && !/^(?:Th\w+|It|He|She|We|You|Who|What|Here|\w+(?:one|body|thing))$/.test(name);
  const owner = /^i$/i.test(name) ? speaker : (participantNamed(name, roster) ?? (isName ? name : undefined));
  if (owner === undefined) return undefined;
  if (PROMISE.test(rest)) return { owner, kind: "commitment" };
  const matter = Object.keys(MATTERS).find((key) => MATTERS[key]?.test(rest));
  const predicate = PREDICATE.exec(rest);
  return predicate || matter ? { owner, kind: predicate?.[1] ? "preference" : "fact", matter } : undefined;
}

/** "The party is on Friday" and "the party is at 8" are two matters. */
function formOf(value: string): string {
  return value
    .toLowerCase()
    .replace(/\w+day\b/g, "day")
    .replace(/\d[\d.,:]*k?/g, "0")
    .replace(/[.!]+$| now\b/g, "")
    .slice(0, 40);
}

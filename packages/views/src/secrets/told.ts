/*
 * Secrets that are told in words, which no scanner of source code finds: "the wifi password is blue-otter".
 *
 *   a noun for a secret ─► a few words ─► "is", ":" or "to" ─► the value
 *
 * A mask that was not needed costs a word of one record, and a missed one repeats a secret in every prompt. So after a
 * noun for a password, plain words count as its value unless they are known to describe it.
 */
import type { Span } from "./services.js";

const either = (words: string): string => words.trim().split(/\s+/).join("|").replaceAll("_", "[ _-]?");

/** What each kind of noun takes as its value: any words, a number, or a string that no person would make up. */
const NOUNS = {
  password: either(`pass_(?:word|phrase|code) passwd pwd? (?:seed|recovery)_phrase (?:security|secret)_answer
    (?:pass|kenn)wort wachtwoord lösenord mot_de_passe contraseña senha hasło пароль`),
  number: either(`pin(?:_code|_number)? cv[vc]2? otp (?:security|verification|recovery|backup|2fa|mfa)_code
    (?:credit|debit)_card card_(?:number|no) ssn social_security`),
  key: either("(?:api|secret|access|private)_key key token secret credentials? creds log_in pass"),
};
const NOUN = new RegExp(
  `(?<!\\p{L})(?:(?<password>${NOUNS.password})|(?<number>${NOUNS.number})|(?:${NOUNS.key}))(?!\\p{L})|(?<unlinked>(?<!\\p{L})passwords(?!\\p{L})|密码|密碼|パスワード|비밀번호)`,
  "giu",
);
const LINK =
  /^["'`]?(?:['’]s | ?(?:[:=：]|->)\s*|(?: (?:for|to|of|on|at|in)(?: \S+){1,5}?)?(?: (?:is|was|ist|est|es|é|är)\b:?| [-–—]|:)\s+(?:(?:now|still|just) )?)/i;
const CHANGED_TO = /^(?: \S+){0,5}? to /;
const WHAT_IS = /\bwhat(?:['’]?s| is| was)\b[^.?]{0,120}\?\s*$/i;
const ONE_WORD = /^(?:it['’]?s |it is )?(\S{6,}?)\.?$/di;
const MADE_UP = /\d|\p{L}[!@#$%^&*+_]\p{L}/u;
const QUOTED = /^(["'`“‘«])[^\n]{3,}?["'`”’»](?!\w)/;
/** Words with which a sentence goes on about a password without giving it. */
const DESCRIBES = new RegExp(
  `^(?:${either(`a an the my your his her our their its it i we you that this what whatever in on at with under inside for
  from to of by as like about not no never always too so very also still now just all both only here there up out due same
  different wrong right correct incorrect invalid valid weak strong long short old new empty blank safe secure insecure
  secret private case-sensitive mandatory optional necessary fine ok okay good bad easy hard simple lost gone set reset sent
  kept written known unknown forgotten stolen broken hidden something somewhere one please see ask [a-z]{2,}(?:ed|ing|ly)`)})$`,
);
const NOT_A_VALUE =
  /^(?:https?:|www\.|[#@/~$<[]\D*$|[A-Z]{2,10}-\d+$|v?\d+(?:[.:/-]\d+)+(?:[ap]m)?$|\d+-?\p{L}{1,9}$|\S+@\S+\.\p{L}+$)/u;
const [REACH_CHARS, VALUE_CHARS] = [120, 1000];

/** `before` is the message that this one follows, which may have asked for the secret or announced it. */
export function* toldSecrets(text: string, before = ""): Generator<Span> {
  let done = 0;
  for (const { 0: noun, index, groups = {} } of text.matchAll(NOUN)) {
    if (index < done) continue;
    const from = index + noun.length;
    const rest = text.slice(from, from + REACH_CHARS).split(/(?<=[.!]) |(?<![:=]|\bis)\n/)[0] as string;
    const isPassword = Boolean(groups.password ?? groups.unlinked);
    const spans = groups.number ? numbersIn(rest) : valuesIn(rest, isPassword);
    for (const [start, end] of [...spans, ...(groups.password ? wordsAfterLink(rest) : [])]) {
      // A long value runs on past the reach.
      const more = end === REACH_CHARS ? text.slice(from + end, from + VALUE_CHARS).search(/[.,;]?(?:\s|$)/) : 0;
      done = Math.max(done, from + end + more);
      yield [from + start, from + end + more];
    }
    if (!isPassword) continue;
    const lead = Math.max(0, index - REACH_CHARS);
    const [, value] = /(\S+) (?:is|as|for) (?:\S+ ){1,3}$/d.exec(text.slice(lead, index))?.indices ?? [];
    if (value && isValue(text.slice(lead + value[0], lead + value[1]), true)) yield [lead + value[0], lead + value[1]];
  }
  if (!mayBeBareSecret(text) || !/[?:？]\s*$/.test(before.slice(-REACH_CHARS))) return;
  const asked = [...before.slice(-REACH_CHARS).matchAll(NOUN)].at(-1)?.groups;
  if (!asked) return;
  yield* asked.number ? numbersIn(text) : valuesIn(text, Boolean(asked.password ?? asked.unlinked));
  const word = asked.password && WHAT_IS.test(before) ? ONE_WORD.exec(text) : undefined;
  if (word && !DESCRIBES.test(word[1] as string)) yield word.indices?.[1] as Span;
}

/** Whether the message before it can matter at all. */
export function mayBeBareSecret(text: string): boolean {
  return text.length <= REACH_CHARS && (MADE_UP.test(text) || ONE_WORD.test(text));
}

function* numbersIn(text: string): Generator<Span> {
  const found = /(?:^ ?|(?:\b(?:is|was|to|now|it['’]?s)|[:=#]) ?)(\d{3,}(?:[ -]\d{2,})*)(?![\d:/]|\.\d)/di.exec(text);
  if (found) yield found.indices?.[1] as Span;
}

function* valuesIn(text: string, isPassword: boolean): Generator<Span> {
  for (const { 0: token, index } of text.matchAll(
    /[^\s=:：'"`(，。\p{sc=Han}\p{sc=Hiragana}\p{sc=Hangul}][^\s，。]*/gu,
  )) {
    const value = token.replace(/[.,;?)'"`]+$/, "");
    if (isValue(value, isPassword)) yield [index, index + value.length];
  }
}

function isValue(token: string, isPassword: boolean): boolean {
  if (NOT_A_VALUE.test(token)) return false;
  if (isPassword) return token.length >= 6 && MADE_UP.test(token);
  return /^[\w+/=.!@#$%^&*-]{10,}$/.test(token) && (token.match(/\d/g)?.length ?? 0) >= 2 && /\p{L}/u.test(token);
}

function* wordsAfterLink(rest: string): Generator<Span> {
  const link = LINK.exec(rest) ?? CHANGED_TO.exec(rest) ?? /^ (?=["'`“‘«])/.exec(rest);
  if (!link) return;
  const start = link[0].length;
  const tail = rest.slice(start);
  const quoted = QUOTED.exec(tail)?.[0];
  const value =
    quoted ?? tail.split(/[,;.?]? (?:and|but|so|if|for|until|because|now|btw|[-–—(])(?: |$)|[,;] |[.?]?\s*$/)[0] ?? "";
  const words = value.split(" ");
  const describing = words.map((word) => DESCRIBES.test(word));
  const isPhrase =
    words.length >= 4 && !describing.slice(1).includes(true) && !/^(?:the|in|on|an?)$/.test(words[0] ?? "");
  // "To" starts a purpose as often as a value: "the password to get in".
  const isLikely = link[0].endsWith(" to ") ? words.length === 1 && !describing[0] : !describing[0] || isPhrase;
  if (quoted || (value !== "" && isLikely)) yield [start, start + value.length];
}

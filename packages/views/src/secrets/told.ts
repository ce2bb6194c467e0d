/*
 * Secrets that are told in words, which no scanner of source code finds: "the wifi password is blue-otter".
 *
 *   a noun for a secret ─► a few words ─► "is", ":" or "to" ─► the value
 *
 * A mask that was not needed costs a word of one record, and a missed one repeats a secret in every prompt. So after a
 * noun for a password, plain words count as its value unless they are known to describe it.
 */
import { isNumber, numbersAfter } from "./numbers.js";
import type { Span } from "./shapes.js";

const either = (words: string): string => words.trim().split(/\s+/).join("|").replaceAll("_", "[ _-]?");

const LOCKS = "door|gate|alarm|garage|locker|padlock|lock_box|key_box|key_safe|keypad|wi_fi";
const CODE = "(?:code|combination|combo)";

/** Each kind of noun for a secret. */
const NOUNS = {
  password: either(`pass_(?:word|phrase|code) passwd pwd? (?:seed|recovery)_phrase (?:security|secret)_answer
    (?:pass|kenn)wort wachtwoord lösenord mot_de_passe contraseña senha hasło пароль`),
  passwords: "passwords",
  lock: either(`(?:${LOCKS})_${CODE} türcode digicode
    ${CODE}_(?:for|to|of|on|at)(?:\\s\\p{L}+){0,2}?\\s(?:${LOCKS}|safe|lock)`),
  pin: either(`pin(?:_code|_number)? puk cv[vc]2? otp geheimzahl
    (?:security|verification|recovery|backup|2fa|mfa|one_time|login|access|entry|entrance|safe|(?:un)?lock)_${CODE}s?`),
  account:
    either(`(?:credit|debit)_card (?:card|account|acct|routing|passport|licen[cs]e|insurance|id)_(?:number|no\\.?)
    iban bank_account sort_code kontonummer ssn social_security(?:_number)? tax_id passport`),
  key: either("(?:api|secret|access|private)_key key token secret credentials? creds log_in pass"),
};
/** What each takes as its value: a number of so many digits, a string that is no word, or any words. */
const VALUES: Record<keyof typeof NOUNS, { digits?: number; string?: "made up" | "random"; words?: true }> = {
  password: { digits: 4, string: "made up", words: true },
  passwords: { string: "made up" },
  lock: { digits: 3, words: true },
  pin: { digits: 3 },
  account: { digits: 6 },
  key: { string: "random" },
};
type Value = (typeof VALUES)[keyof typeof NOUNS];
const KINDS = Object.keys(NOUNS) as (keyof typeof NOUNS)[];
const NOUN = new RegExp(
  `(?<!\\p{L})(?:${KINDS.map((kind) => `(?<${kind}>${NOUNS[kind]})`).join("|")})(?!\\p{L})|密码|密碼|パスワード|비밀번호`,
  "giu",
);
/** The same for a text with only English letters. Most are such, and hold no noun, and this tells it far sooner. */
const ENGLISH_NOUN = new RegExp(NOUN.source.replaceAll("\\p{L}", "[a-z]").replace(/\?<\w+>/g, "?:"), "i");
const OTHER_LETTER = /[\u00aa-\u1fff\u2070-\uffff]/;
const LINK =
  /^["'`]?(?:['’]s | ?(?:[:=：]|->)\s*|(?: (?:for|to|of|on|at|in)(?: \S+){1,5}?)?(?: (?:is|was|ist|est|es|é|är)\b:?| [-–—]|:)\s+(?:(?:now|still|just) )?)/i;
const CHANGED_TO = /^(?: \S+){0,5}? to /;
const WHAT_IS = /\bwhat(?:['’]?s| is| was)\b[^.?]{0,120}\?\s*$/i;
const ONE_WORD = /^(?:it['’]?s |it is )?(\S{6,}?)\.?$/di;
const TOKEN = /[^\s=:：'"`(，。\p{sc=Han}\p{sc=Hiragana}\p{sc=Hangul}][^\s，。]*/gu;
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
  for (const noun of ENGLISH_NOUN.test(text) || OTHER_LETTER.test(text) ? text.matchAll(NOUN) : []) {
    if (noun.index < done) continue;
    const value = valueFor(noun);
    const from = noun.index + noun[0].length;
    const rest = text.slice(from, from + REACH_CHARS).split(/(?<=[.!]) |(?<![:=]|\bis)\n/)[0] as string;
    const plain = [...valuesIn(rest, value)];
    // Words after a number are no part of it: "the door code is 4821 from Monday".
    const words = value.words && (value.string || plain.length === 0) ? wordsAfterLink(rest) : [];
    for (const [start, end] of [...plain, ...words]) {
      // A long value runs on past the reach.
      const more = end === REACH_CHARS ? text.slice(from + end, from + VALUE_CHARS).search(/[.,;]?(?:\s|$)/) : 0;
      done = Math.max(done, from + end + more);
      yield [from + start, from + end + more];
    }
    yield* valueBefore(text, noun.index, value);
  }
  if (mayBeBareSecret(text)) yield* answerTo(before.slice(-REACH_CHARS), text);
}

/** Whether the message before it can matter at all. */
export function mayBeBareSecret(text: string): boolean {
  return text.length <= REACH_CHARS && (MADE_UP.test(text) || ONE_WORD.test(text));
}

function valueFor({ groups = {} }: RegExpExecArray): Value {
  return VALUES[KINDS.find((kind) => groups[kind]) ?? "passwords"];
}

/** As in "use 4821 as the door code". */
function* valueBefore(text: string, noun: number, { digits, string }: Value): Generator<Span> {
  const lead = Math.max(0, noun - REACH_CHARS);
  const found = /(\S+) (is|as|for) (?:\S+ ){1,3}$/d.exec(text.slice(lead, noun));
  const [start, end] = found?.indices?.[1] ?? [0, 0];
  const token = text.slice(lead + start, lead + end);
  // "For" also follows a price: "120 for a new passport".
  const isToldNumber = digits !== undefined && found?.[2] !== "for" && isNumber(token, digits);
  if (isToldNumber || (string === "made up" && isString(token, string))) yield [lead + start, lead + end];
}

function* answerTo(question: string, text: string): Generator<Span> {
  const noun = /[?:？]\s*$/.test(question) ? [...question.matchAll(NOUN)].at(-1) : undefined;
  if (!noun) return;
  const value = valueFor(noun);
  yield* valuesIn(text, value);
  const word = value.words && WHAT_IS.test(question) ? ONE_WORD.exec(text) : undefined;
  if (word && !DESCRIBES.test(word[1] as string)) yield word.indices?.[1] as Span;
}

function* valuesIn(text: string, { digits, string }: Value): Generator<Span> {
  if (digits) yield* numbersAfter(text, digits);
  if (!string) return;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    const value = token.replace(/[.,;?)'"`]+$/, "");
    if (isString(value, string)) yield [index, index + value.length];
  }
}

function isString(token: string, kind: Value["string"]): boolean {
  if (NOT_A_VALUE.test(token)) return false;
  if (kind === "made up") return token.length >= 6 && MADE_UP.test(token);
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

// Secrets that give themselves away by their shape.
import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import { countrySpecs, isValidIBAN } from "ibantools";

export type Span = readonly [start: number, end: number];

interface Scanner {
  meta: { id: string };
  create(context: object, options: object): { file?(source: object): unknown };
}

/** Every key of a service holds one, and little talk does. The rules cost many times as much as this test. */
const LONG_WORD = /(?:^|[ \n])[^ \n]{16}/;
/** Every other shape that has no long word holds one of these. */
const SIGN = /\d\d|Bearer |:\/\/|=|-----/;

let found: Span[] = [];

// The rules are run without secretlint's core, which keeps timings of every call for as long as the process lives. Its
// filter is left out too, or a message could switch the scan off with a comment.
const context = { createTranslator: () => () => ({}), report: ({ range }: { range: Span }) => found.push(range) };
const SCANS = (rules as unknown as Scanner[])
  .filter(({ meta }) => !meta.id.endsWith("filter-comments"))
  .map((rule) => rule.create(context, { enableIDScanRule: true }));

/** What secretlint does not know. */
const SHAPES = [
  // A key under a usual prefix, whichever service issued it.
  /(?<![\w-])(?:[sr]k|whsec|glpat|gh[opsur]|hf|gsk|xai|pypi|mb)[-_](?=[\w-]{0,80}\d|[\w-]{0,80}[a-z][A-Z])[\w-]{16,}/dg,
  /(?<![\w-])AIza[\w-]{30,}/dg,
  /(?<![\w.-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/dg,
  /\bBearer ((?=\S{0,80}\d)[\w.~+/=-]{12,})/dg,
  /:\/\/[^\s/:@]{0,100}:([^\s/]{1,200})@/dg,
  /[?&](?:\w{0,20}token|(?:api_?)?key|password|secret|sig)=([^\s&#]{8,})/dgi,
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY[\s\S]*?(?:-----END [A-Z ]{1,40}-----|$)/dg,
  // A US social security number.
  /(?<![\w-])(?!000|666|9)\d{3}-\d\d-\d{4}(?![\w-])/dg,
];
/** It stands alone, since the id in a link or a path is no secret. */
const LONG_TOKEN = /(?<![^\s"'`(=])[A-Za-z\d][\w+/-]{31,}={0,2}(?=[.,;)"'`]?(?:\s|$))/g;
const CARD = /(?<![\w.,/+-]|\d )[2-6]\d{3}(?:\d{11,12}|([\s.-])\d{6}\1\d{4,5}|([\s.-])\d{4}\2\d{4}\2\d{4})(?![\w-])/g;
const IBAN_START = /\b([a-z]{2})\d\d(?=(?:[\s-]?[a-z\d]){11})/gi;

export function* shapedSecrets(text: string): Generator<Span> {
  if (LONG_WORD.test(text)) yield* serviceSecrets(text);
  else if (!SIGN.test(text)) return;
  yield* ibansIn(text);
  for (const shape of SHAPES) for (const { indices } of matchesIn(text, shape)) yield indices?.at(-1) as Span;
  for (const { 0: token, index } of matchesIn(text, LONG_TOKEN))
    if (isRandom(token)) yield [index, index + token.length];
  for (const { 0: number, index } of matchesIn(text, CARD))
    if (passesLuhn(number)) yield [index, index + number.length];
}

/** `matchAll` first copies its pattern, which costs as much as a search. */
function matchesIn(text: string, pattern: RegExp): Iterable<RegExpExecArray> {
  return text.search(pattern) < 0 ? [] : text.matchAll(pattern);
}

/** The keys and tokens of well-known services, private keys, and addresses of databases with a password. */
function serviceSecrets(content: string): Span[] {
  found = [];
  for (const scan of SCANS) scan.file?.({ content });
  return found;
}

/** Nothing shows where one ends but the length that its country gives it. */
function* ibansIn(text: string): Generator<Span> {
  for (const { 1: country = "", index } of matchesIn(text, IBAN_START)) {
    const chars = countrySpecs[country.toUpperCase()]?.chars ?? 0;
    const iban = new RegExp(`^(?:[\\s-]?\\w){${chars}}\\b`).exec(text.slice(index, index + 2 * chars))?.[0];
    if (iban && isValidIBAN(iban.replace(/\W/g, "").toUpperCase())) yield [index, index + iban.length];
  }
}

/** Cases and digits alternate in random text far more often than in a name. A hash has only one case. */
function isRandom(token: string): boolean {
  const turns = token.match(/[a-z](?=[A-Z\d])|[A-Z](?=\d)|\d(?=[A-Za-z])/g)?.length ?? 0;
  return /[a-z]/.test(token) && /[A-Z]/.test(token) && /\d/.test(token) && turns * 4 >= token.length;
}

function passesLuhn(number: string): boolean {
  const digits = [...number.replace(/\D/g, "")].reverse().map(Number);
  return digits.reduce((sum, digit, at) => sum + (at % 2 ? digit * 2 - (digit > 4 ? 9 : 0) : digit), 0) % 10 === 0;
}

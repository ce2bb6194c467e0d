// Secrets that give themselves away by their shape, and that secretlint does not know.
import type { Span } from "./services.js";

const SHAPES = [
  // A key under a usual prefix, whichever service issued it.
  /(?<![\w-])(?:[sr]k|whsec|glpat|gh[opsur]|hf|gsk|xai|pypi|mb)[-_](?=[\w-]{0,80}\d|[\w-]{0,80}[a-z][A-Z])[\w-]{16,}/dg,
  /(?<![\w-])AIza[\w-]{30,}/dg,
  /(?<![\w.-])eyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]*/dg,
  /\bBearer ((?=\S{0,80}\d)[\w.~+/=-]{12,})/dg,
  /:\/\/[^\s/:@]{0,100}:([^\s/]{1,200})@/dg,
  /[?&](?:\w{0,20}token|(?:api_?)?key|password|secret|sig)=([^\s&#]{8,})/dgi,
  /-----BEGIN [A-Z ]{0,20}PRIVATE KEY[\s\S]*?(?:-----END [A-Z ]{1,40}-----|$)/dg,
];
/** It stands alone, since the id in a link or a path is no secret. */
const LONG_TOKEN = /(?<![^\s"'`(=])[A-Za-z\d][\w+/-]{31,}={0,2}(?=[.,;)"'`]?(?:\s|$))/g;
const CARD = /(?<![\w.,/+-]|\d )[2-6]\d{3}(?:\d{11,12}|([\s.-])\d{6}\1\d{4,5}|([\s.-])\d{4}\2\d{4}\2\d{4})(?![\w-])/g;

export function* shapedSecrets(text: string): Generator<Span> {
  for (const shape of SHAPES) for (const { indices } of text.matchAll(shape)) yield indices?.at(-1) as Span;
  for (const { 0: token, index } of text.matchAll(LONG_TOKEN)) if (isRandom(token)) yield [index, index + token.length];
  for (const { 0: number, index } of text.matchAll(CARD)) if (passesLuhn(number)) yield [index, index + number.length];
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

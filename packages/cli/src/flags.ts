// A flag is a zod schema under a name in camel case, so any option of an operation is one: `dryRun` is `--dry-run`.
// Its description is its help, its title stands for its value there, and its type says how the typed text is read.
import { faultIn, nameSchema, seqSchema, storedIdSchema, timeSchema, tryJson } from "@minutebook/core";
import { Argument, InvalidArgumentError, Option } from "commander";
import { z } from "zod";

export type Flags = Readonly<Record<string, z.ZodType>>;
export type Values<F extends Flags> = { [Name in keyof F]: z.output<F[Name]> };

// Every run of the command builds every flag, so they share what they can.
const filled = z.string().regex(/\S/, "must not be empty");
const [someText, someTexts, someName] = [filled.optional(), z.array(filled).optional(), nameSchema.optional()];
const [someBoolean, integer, anyText] = [z.boolean().optional(), z.int(), z.string()];

export const word = (about: string) => filled.describe(about);
export const words = (about: string) => z.array(anyText).describe(about);
export const toggle = (about: string) => someBoolean.describe(about);
/** It is turned off by `--no-…`, which `about` describes. */
export const onByDefault = (about: string) => someBoolean.default(true).describe(about);
export const text = (title: string, about: string) => someText.meta({ title, description: about });
export const name = (about: string) => someName.describe(about);
/** It may be repeated. If its title ends in "...", one flag takes several values too. */
export const texts = (title: string, about: string) => someTexts.meta({ title, description: about });

export function whole(about: string, least: number, most = Number.MAX_SAFE_INTEGER) {
  return integer.check(z.gte(least), z.lte(most)).describe(about);
}

/** A flag with a syntax of its own. `parse` gives undefined for a text that is not as `wanted` says. */
export function parsed<T>(title: string, about: string, parse: (text: string) => T | undefined, wanted: string) {
  const read = (given: string): T => parse(given) ?? refuse(`Give ${wanted}.`);
  return anyText.transform(read).optional().meta({ title, description: about });
}

/** Each of these is also read from a variable: `asOf` from MINUTEBOOK_AS_OF. */
export function withVariables<F extends Flags>(flags: F): F {
  const entries = Object.entries(flags).map(([key, flag]) => {
    return [key, flag.meta({ variable: `MINUTEBOOK_${kebabCase(key).toUpperCase().replaceAll("-", "_")}` })];
  });
  return Object.fromEntries(entries);
}

export function kebabCase(key: string): string {
  return key.replace(/[A-Z]/g, (capital) => `-${capital.toLowerCase()}`);
}

export function optionOf(key: string, flag: z.ZodType): Option {
  const { type, about, fallback, isRequired } = partsOf(flag);
  const { title = titleOf(key, type), variable } = flag.meta() ?? {};
  const long = `${key.length === 1 ? `-${key}, ` : ""}--${fallback === true ? "no-" : ""}${kebabCase(key)}`;
  if (type instanceof z.ZodBoolean || type instanceof z.ZodLiteral) return new Option(long, about);
  const option = new Option(`${long} <${title}>`, about).default(fallback).makeOptionMandatory(isRequired);
  if (typeof variable === "string") option.env(variable);
  return type instanceof z.ZodEnum ? option.choices(type.options as string[]) : option.argParser(parserOf(type));
}

export function argumentOf(key: string, flag: z.ZodType): Argument {
  const { type, about, isRequired } = partsOf(flag);
  const label = type instanceof z.ZodArray ? `${key}...` : key;
  return new Argument(isRequired ? `<${label}>` : `[${label}]`, about).argParser(parserOf(type));
}

function partsOf(flag: z.ZodType): { type: z.ZodType; about: string; fallback: unknown; isRequired: boolean } {
  let [type, about] = [flag, flag.description];
  while (type instanceof z.ZodOptional || type instanceof z.ZodDefault || type instanceof z.ZodReadonly) {
    type = type.unwrap() as z.ZodType;
    about ??= type.description;
  }
  const fallback = flag instanceof z.ZodDefault ? flag.def.defaultValue : undefined;
  return { type, about: about ?? "", fallback, isRequired: type === flag };
}

const TITLES = new Map<z.ZodType, string>([
  [nameSchema, "name"],
  [storedIdSchema, "id"],
  [seqSchema, "seq"],
  [timeSchema, "time"],
]);

function titleOf(key: string, type: z.ZodType): string {
  return TITLES.get(type) ?? (type instanceof z.ZodNumber ? "n" : type instanceof z.ZodUnknown ? "json" : key);
}

/** A flag that is given again adds to its list or its fields. Otherwise the last one counts. */
function parserOf(type: z.ZodType): (text: string, earlier: unknown) => unknown {
  return (given, earlier) => {
    const value = read(type, given);
    if (Array.isArray(value) && Array.isArray(earlier)) return [...earlier, ...value];
    return typeof value === "object" && typeof earlier === "object" ? { ...earlier, ...value } : value;
  };
}

function read(type: z.ZodType, given: string): unknown {
  if (type instanceof z.ZodArray) {
    const item = type.element as z.ZodType;
    // An id or a name may hold a comma, so only a list of fixed words is parted there.
    return (item instanceof z.ZodEnum ? given.split(",") : [given]).map((each) => read(item, each));
  }
  const asNumber = /^\d*\.?\d+(?:e-\d+)?$/.test(given) ? type.safeParse(Number(given)).data : undefined;
  if (asNumber !== undefined) return asNumber;
  if (type instanceof z.ZodNumber) {
    const { isInt, minValue: least, maxValue: most } = type;
    const range = (most ?? Infinity) < Number.MAX_SAFE_INTEGER ? `from ${least} to ${most}` : `of at least ${least}`;
    refuse(`Give a ${isInt ? "whole number" : "number"} ${range}.`);
  }
  const value = type instanceof z.ZodUnknown ? (tryJson(given) ?? refuse("It must be a JSON object.")) : given;
  return type.safeParse(value).data ?? refuse(`It ${faultIn(type, value).fault}.`);
}

function refuse(message: string): never {
  throw new InvalidArgumentError(message);
}

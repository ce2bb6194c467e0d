import { z } from "zod";
import { type ErrorCode, MinutebookError } from "./errors.js";
import { oneLine, quote } from "./text.js";

type Issue = z.core.$ZodIssue;

/** Parses input, or throws `invalid` or `too_large` naming `what`, the field and the fault. */
export function validate<S extends z.ZodType>(schema: S, input: unknown, what: string, index?: number): z.output<S> {
  const result = schema.safeParse(input);
  if (result.success) return result.data;
  const { code, field, fault } = faultIn(schema, input);
  throw new MinutebookError(code, `${what}: ${fault}.`, { cause: result.error, index, field: field || undefined });
}

/** What is wrong with input that has failed. It is parsed again, since a context makes every successful parse slower. */
export function faultIn(schema: z.ZodType, input: unknown): { code: ErrorCode; field: string; fault: string } {
  const issues = schema.safeParse(input, { reportInput: true }).error?.issues ?? [];
  const issue = issues.find(({ code }) => code === "unrecognized_keys") ?? issues[0];
  if (!issue) return { code: "invalid", field: "", fault: "changed while it was read" };
  const field = pathOf(issue.code === "unrecognized_keys" ? [...issue.path, issue.keys[0] ?? ""] : issue.path);
  const fault = `${field ? `${quote(field)} ` : ""}${describe(issue)}`;
  return { code: isOversize(issue) ? "too_large" : "invalid", field, fault };
}

function pathOf(path: readonly PropertyKey[]): string {
  return path.map((step, at) => (typeof step === "number" ? `[${step}]` : `${at ? "." : ""}${String(step)}`)).join("");
}

function isOversize(issue: Issue): boolean {
  if (issue.code === "too_big") return issue.origin === "string" || issue.origin === "array";
  return issue.code === "custom" && issue.params?.tooLarge === true;
}

function describe(issue: Issue): string {
  // A schema's own wording continues the sentence; zod's starts a new one.
  if (/^[a-z]/.test(issue.message)) return issue.message;
  switch (issue.code) {
    case "invalid_type":
      if (issue.input === undefined) return "is missing";
      return `must be ${kind(issue.expected)}, not ${kindOf(issue.input)}`;
    case "unrecognized_keys":
      return "is not a known field";
    case "invalid_value":
      return `must be one of ${issue.values.join(", ")}`;
    case "too_small":
      return issue.origin === "number" ? `must be at least ${issue.minimum}` : "must not be empty";
    case "too_big":
      if (issue.origin === "string") return `is longer than the limit of ${issue.maximum} characters`;
      if (issue.origin === "array") return `has more than the limit of ${issue.maximum} items`;
      return `must be at most ${issue.maximum}`;
    default:
      return `is not valid (${oneLine(issue.message)})`;
  }
}

function kind(type: string): string {
  if (type === "int") return "a whole number";
  return /^[aeiou]/.test(type) ? `an ${type}` : `a ${type}`;
}

function kindOf(value: unknown): string {
  if (value === null || typeof value === "number") return String(value);
  return kind(Array.isArray(value) ? "array" : typeof value);
}

const USES_BEFORE_COMPILING = 200;

/** Gives a schema, and once it has been asked for often, its compiled form. A short-lived process never pays for that. */
export function hot<S extends z.ZodType>(schema: S): () => S {
  let [uses, current] = [0, schema];
  return () => {
    if (++uses === USES_BEFORE_COMPILING) current = z.compile(schema);
    return current;
  };
}

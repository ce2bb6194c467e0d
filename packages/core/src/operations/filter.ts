import { canonicalJson } from "../canonical.js";
import { MinutebookError, messageOf } from "../errors.js";
import { metadataSchema } from "../events/fields.js";
import { quote } from "../text.js";

type Fields = Record<string, unknown>;
/** Of a field's value, which is undefined if the field is absent. */
type Test = (held: unknown) => boolean;

const isFields = (value: unknown): value is Fields =>
  typeof value === "object" && value !== null && !Array.isArray(value);
const not =
  (test: Test): Test =>
  (held) =>
    !test(held);
/** A list passes if it does, or if one of its items does. */
const orAnItem =
  (test: Test): Test =>
  (held) =>
    test(held) || (Array.isArray(held) && held.some(test));

function among(values: readonly unknown[]): Test {
  const wanted = new Set(values.map((value) => canonicalJson(value)));
  return orAnItem((held) => held !== undefined && wanted.has(canonicalJson(held)));
}

/** Numbers go by size, also in a string, and other strings, ISO times among them, by code unit. All else has no order. */
function order(held: unknown, bound: number | string): number {
  if (typeof held !== "number" && typeof held !== "string") return Number.NaN;
  const difference = held === "" || bound === "" ? Number.NaN : Number(held) - Number(bound);
  if (!Number.isNaN(difference) || typeof held !== "string" || typeof bound !== "string") return difference;
  return held === bound ? 0 : held < bound ? -1 : 1;
}

/** `testOf` gives nothing for an operand that is not what the operator `takes`. */
interface Operator {
  takes: string;
  testOf(operand: unknown): Test | undefined;
}

const onValue = (testOf: (value: unknown) => Test): Operator => ({ takes: "a value", testOf });
const onList = (testOf: (values: unknown[]) => Test): Operator => ({
  takes: "a list",
  testOf: (operand) => (Array.isArray(operand) ? testOf(operand) : undefined),
});
const comparing = (holds: (difference: number) => boolean): Operator => ({
  takes: "a number or a string",
  testOf: (bound) =>
    typeof bound === "number" || typeof bound === "string" ? orAnItem((held) => holds(order(held, bound))) : undefined,
});

const OPERATORS = new Map<string, Operator>([
  ["$eq", onValue((value) => among([value]))],
  ["$ne", onValue((value) => not(among([value])))],
  ["$gt", comparing((difference) => difference > 0)],
  ["$gte", comparing((difference) => difference >= 0)],
  ["$lt", comparing((difference) => difference < 0)],
  ["$lte", comparing((difference) => difference <= 0)],
  ["$in", onList(among)],
  ["$nin", onList((values) => not(among(values)))],
  ["$all", onList((values) => every(values.map((value) => among([value]))))],
]);
const NAMES = [...OPERATORS.keys()].join(", ");

function every(tests: readonly Test[]): Test {
  return (held) => tests.every((test) => test(held));
}

function entriesOf(fields: Fields): [string, unknown][] {
  return Object.entries(fields).filter(([, value]) => value !== undefined);
}

/** "src.app" is the field of that name if there is one, and else `app` of `src`. */
function valueAt(held: unknown, name: string): unknown {
  if (isFields(held) && Object.hasOwn(held, name)) return held[name];
  let value = held;
  for (const step of name.split(".")) value = isFields(value) && Object.hasOwn(value, step) ? value[step] : undefined;
  return value;
}

function fieldsTest(filter: Fields, refuse: (fault: string) => never): Test {
  return every(
    entriesOf(filter).map(([name, wanted]): Test => {
      if (name.startsWith("$")) refuse(`has ${quote(name)} in place of a field. Put one of ${NAMES} under a field`);
      const test = valueTest(wanted, refuse);
      return (held) => test(valueAt(held, name));
    }),
  );
}

function valueTest(wanted: unknown, refuse: (fault: string) => never): Test {
  const terms = isFields(wanted) ? entriesOf(wanted) : [];
  const [first] = terms;
  if (!first) return among([wanted]);
  if (terms.every(([name]) => OPERATORS.has(`$${name}`))) {
    refuse(
      `has ${quote(first[0])} with no $. Write ${quote(`$${first[0]}`)}, or for a field ${quote(`parent.${first[0]}`)}`,
    );
  }
  if (!terms.some(([name]) => name.startsWith("$"))) {
    const test = fieldsTest(wanted as Fields, refuse);
    return (held) => (Array.isArray(held) ? held.some(test) : test(held));
  }
  return every(
    terms.map(([name, operand]) => {
      const { takes, testOf } =
        OPERATORS.get(name) ?? refuse(`has ${quote(name)}, which is not an operator. Use one of ${NAMES}`);
      return testOf(operand) ?? refuse(`has ${quote(name)}, which takes ${takes}`);
    }),
  );
}

/**
 * A filter as a test of JSON objects. A form that it does not know is refused, since it would match nothing in silence.
 * @example filterTest({ tags: "urgent", src: { app: "web" }, n: { $gt: 5 } }, "filter")
 */
export function filterTest(filter: Fields, field: string): (value: Fields) => boolean {
  return fieldsTest(filter, (fault) => {
    throw new MinutebookError("invalid", `${quote(field)} ${fault}.`, { field });
  });
}

export const metadataFilterSchema = metadataSchema
  .superRefine((filter, context) => {
    // What is not JSON, or is nested too deep, has been refused already.
    if (context.issues.length > 0) return;
    try {
      fieldsTest(filter, (fault) => {
        throw new Error(fault);
      });
    } catch (error) {
      context.addIssue({ code: "custom", message: messageOf(error) });
    }
  })
  .meta({
    type: "object",
    description: `Each field must equal its value, or be a list that holds it. An object matches nested fields, or compares with ${NAMES}.`,
  });

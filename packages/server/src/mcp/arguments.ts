import { z } from "zod";
import { asJson, type JsonSchema, jsonSchemaOf } from "../http/query.js";

/**
 * A tool's input as hosts really send it: numbers, flags and lists as strings, and null for what is absent. Models are
 * still shown the exact schema, and what cannot be read as its type is left for that schema to refuse.
 */
export function lenient(input: z.ZodObject): z.ZodType {
  const schema = jsonSchemaOf(input, "input");
  return z.preprocess((value) => asTyped(value, [schema]), input);
}

function asTyped(given: unknown, schemas: readonly JsonSchema[]): unknown {
  const options = schemas.flatMap((schema) => (schema.anyOf ?? schema.oneOf ?? [schema]) as JsonSchema[]);
  const takes = (type: string): boolean => options.some((option) => option.type === type);
  let value = given;
  if (typeof given === "string") {
    const parsed = asJson(takes("boolean") ? given.toLowerCase() : given);
    if (takes(typeOf(parsed))) value = typeof parsed === "string" ? given : parsed;
    // With a comma it could be one name or several, and a wrong guess at an audience is a leak.
    else if (takes("array") && !/[,[{]/.test(given)) value = [given];
  } else if (Number.isSafeInteger(given) && takes("string") && !takes("integer")) value = String(given);
  if (typeOf(value) === "object" && takes("array")) value = [value];

  if (Array.isArray(value)) {
    const items = options.flatMap(({ items }) => (items ? [items as JsonSchema] : []));
    return items.length > 0 ? value.map((item) => asTyped(item, items)) : value;
  }
  // An object with no declared fields, such as a filter on metadata, means its nulls.
  if (typeOf(value) !== "object" || !options.some(({ properties }) => properties)) return value;
  const fields = Object.entries(value as object).flatMap(([name, field]) => {
    const own = options.flatMap(({ properties = {} }) =>
      Object.hasOwn(properties, name) ? [properties[name] as JsonSchema] : [],
    );
    const isOptional = !options.every(({ required }) => required?.includes(name));
    const isAbsent = field === null || (isOptional && (field === "" || field === "null"));
    return isAbsent ? [] : [[name, asTyped(field, own)]];
  });
  return Object.fromEntries(fields);
}

function typeOf(value: unknown): string {
  if (Array.isArray(value)) return "array";
  return value === null ? "null" : typeof value === "number" ? "integer" : typeof value;
}

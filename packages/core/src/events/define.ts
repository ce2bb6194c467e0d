import { z } from "zod";
import type { RuleContext } from "../rules/context.js";
import type { EntryOf } from "../rules/entry.js";
import { bytes32, commonFields, listOf, nameSchema, storedIdSchema } from "./fields.js";
import type { Target } from "./refs.js";

export const utcTime = z.iso.datetime({ precision: 3 });
export const opaqueId = z.string().regex(/^[\w-]{22}$/);
export const audienceId = opaqueId.optional().describe("A keyed hash of the members. Absent when it names none.");

/** What every header has. */
const envelope = {
  id: storedIdSchema,
  space: nameSchema,
  appendedAt: utcTime.describe("The clock of the node that appended it."),
  key: nameSchema.optional().describe("The API key that appended it."),
  requires: listOf(storedIdSchema).optional().describe("Verdicts that must stand."),
  digest: bytes32.describe("SHA-256 of the body's bytes, which include a random salt."),
};

type Schema = z.ZodObject<{ type: z.ZodLiteral<string> }>;
type HeaderFields = Record<string, true | z.ZodType>;

type HeaderSchema<S extends Schema, H> = z.ZodObject<
  Pick<S["shape"], "type"> &
    typeof envelope & { [K in keyof H]: H[K] extends z.ZodType ? H[K] : S["shape"][K & keyof S["shape"]] },
  z.core.$strict
>;

/** One type of event. `header` and `rule` are the stored format. */
interface Definition<S extends Schema, H extends HeaderFields> {
  /** The fields that it is appended with. */
  schema: S;
  /**
   * Those that acceptance and status depend on: `true`, or the stored form where that differs or is derived. The
   * header is never erased, so it holds nothing that people said, and nobody's name. All else goes in the body.
   */
  header: H;
  /** It is refused unless it is the only event of its commit. */
  alone?: true;
  /** Throws a `Refusal`, or gives what differs from the entry of a public event at its time of recording. */
  rule?(header: z.output<HeaderSchema<S, H>>, context: RuleContext, seq: number): Partial<EntryOf> | undefined;
  /** The ids of the events that it is a note on. It may quote them, so it is erased with any of them. */
  about?(header: z.output<HeaderSchema<S, H>>): readonly string[];
  /**
   * What it says, in a line. Only the header's fields are sure to be there, since a body can be erased. `show` words
   * what it refers to.
   */
  summary(
    event: Partial<z.output<S>> & Pick<z.output<S>, keyof H & keyof z.output<S>>,
    show: (ref: Target) => string,
  ): string | undefined;
}

export interface EventDefinition<S extends Schema, H extends HeaderFields> extends Definition<S, H> {
  headerSchema: HeaderSchema<S, H>;
}

/** The fields of one type of event, beside those that all have. */
export function eventSchema<Type extends string, Shape extends z.ZodRawShape>(type: Type, shape: Shape) {
  return z.strictObject({ type: z.literal(type), ...commonFields, ...shape });
}

export function defineEvent<S extends Schema, const H extends HeaderFields>(
  definition: Definition<S, H>,
): EventDefinition<S, H> {
  const { shape } = definition.schema as z.ZodObject;
  const own = Object.entries(definition.header).map(([field, form]) => [field, form === true ? shape[field] : form]);
  const headerSchema = z.strictObject({ type: shape.type, ...envelope, ...Object.fromEntries(own) });
  return { ...definition, headerSchema: headerSchema as never };
}

/** A summary with the note that goes with it. */
export function withNote(summary: string, note: string | undefined): string {
  return note ? `${summary}: ${note}` : summary;
}

import { z } from "zod";
import type { StoredEvent } from "../events/types.js";
import { validate } from "../validate.js";
import {
  type AnyFeedName,
  type Change,
  type ChangesOptions,
  changeSchema,
  feedNameSchema,
  feedQuerySchema,
} from "./feeds.js";
import { operation, signature } from "./operation.js";
import { readOptionsSchema } from "./options.js";

export const PROJECTION_LIMITS = {
  keyChars: 512,
  /** One row, as JSON. */
  rowChars: 1_000_000,
  /** The sets of readers whose rows are kept, for one projection of one space. Others' are folded again on demand. */
  readers: 256,
} as const;

/** The rows of one projection in one space. They are JSON values, and each is copied on its way in and out. */
export interface Rows<Row> {
  get(key: string): Row | undefined;
  put(key: string, row: Row): void;
  delete(key: string): void;
}

export interface ProjectionDefinition<Row = unknown> {
  name: string;
  /** Change it whenever `fold` would give other rows. They are then folded again. */
  version: number | string;
  /** Gets each event as `events()` gives it. It must be synchronous, and depend on nothing but its arguments. */
  fold(event: StoredEvent, rows: Rows<Row>): void;
}

export const projectionDefinitionSchema = z.object({
  name: z
    .string()
    .regex(/^[A-Za-z][\w.-]{0,63}$/, "must be a letter and up to 63 more letters, digits, dots, dashes or underscores")
    .refine((name) => !feedNameSchema.safeParse(name).success, "is that of a built-in view; choose another"),
  version: z.union([z.number(), z.string().min(1).max(64)], { error: "must be a number or a short text" }),
  fold: z.custom((value) => typeof value === "function", "must be a function"),
});

/**
 * A view of your own, to pass to `open`.
 *
 * @example
 * const spoken = defineProjection<number>({
 *   name: "spoken",
 *   version: 1,
 *   fold(event, rows) {
 *     if (event.type === "message") rows.put(event.speaker, (rows.get(event.speaker) ?? 0) + 1);
 *   },
 * });
 */
export function defineProjection<Row = unknown>(definition: ProjectionDefinition<Row>): ProjectionDefinition<Row> {
  validate(projectionDefinitionSchema, definition, "The projection");
  return definition;
}

export const projectionKeySchema = z
  .string()
  .max(PROJECTION_LIMITS.keyChars)
  .refine((key) => !/\p{Cs}/u.test(key), "must be well-formed text");

export const projectionOptionsSchema = readOptionsSchema.omit({ until: true }).extend({
  key: projectionKeySchema.optional().describe("Only the row with this key."),
  prefix: projectionKeySchema.optional().describe("Only keys that start so."),
  after: projectionKeySchema.optional().describe("The key of the last row of the page before."),
  limit: z.int().min(1).max(1000).optional().describe("100 if absent."),
});

export const projectionRowSchema = z.object({
  key: z.string(),
  seq: z.int().describe("The event that last changed it."),
  row: z.unknown(),
});

export type ProjectionRow<Row = unknown> = Omit<z.infer<typeof projectionRowSchema>, "row"> & { row: Row };

/** One projection of one space. A read waits until the projection has folded all that came before it. */
export interface ProjectionReader<Row = unknown> {
  get(key: string, options?: Omit<ProjectionOptions, "key" | "prefix" | "after" | "limit">): Promise<Row | undefined>;
  /** A page of rows, in the order of their keys' UTF-8 bytes. */
  list(options?: Omit<ProjectionOptions, "key">): Promise<ProjectionRow<Row>[]>;
}

export const PROJECTION_OPERATIONS = {
  /** @example for await (const { op, id, row } of team.changes({ view: "state" })) console.log(op, id, row?.text) */
  changes: operation("GET /changes", "reader", {
    summary: "A view's change feed: a snapshot, unless it is told where to go on, then each change as it happens",
    input: feedQuerySchema,
    output: changeSchema,
    signature: signature<<V extends AnyFeedName>(options: ChangesOptions<V>) => AsyncIterableIterator<Change<V>>>(),
  }),
  projectionRows: operation("GET /projections/{id}", "reader", {
    summary: "A row, or a page of the rows, of one of your own projections",
    args: ["id"],
    input: projectionOptionsSchema,
    output: z.array(projectionRowSchema),
  }),
};

export type ProjectionOptions = z.input<typeof projectionOptionsSchema>;

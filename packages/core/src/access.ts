import { z } from "zod";
import { nameSchema } from "./events/fields.js";
import { LIMITS } from "./limits.js";
import type { Sight } from "./reads/sight.js";

/** Spaces whose names start so are the engine's own. */
export const RESERVED_PREFIX = "minutebook:";

export function isReserved(space: string): boolean {
  return space.startsWith(RESERVED_PREFIX);
}

export const spaceNameSchema = nameSchema.refine(
  (name) => !isReserved(name),
  `must not start with "${RESERVED_PREFIX}", which is kept for the engine's own spaces`,
);

export const roleSchema = z.enum(["reader", "writer", "auditor", "admin"]);
export type Role = z.infer<typeof roleSchema>;

const keyFields = {
  name: nameSchema.optional().describe("What the key is for."),
  role: roleSchema,
  spaces: z.array(spaceNameSchema).max(100).default([]).describe("The spaces that it opens, by name."),
  prefixes: z.array(z.string().max(LIMITS.nameChars)).max(100).default([]).describe('By prefix; "" is every space.'),
  participant: nameSchema.optional().describe("It speaks and views as this speaker alone."),
};

export const keyInputSchema = z
  .strictObject(keyFields)
  .refine(({ spaces, prefixes }) => spaces.length + prefixes.length > 0, {
    path: ["spaces"],
    message: 'or "prefixes" must name what the key opens; the prefix "" is every space',
  })
  .refine(({ role, participant }) => participant === undefined || role === "reader" || role === "writer", {
    path: ["participant"],
    message: "is for a reader or a writer, since an auditor or an admin sees everything",
  });

export const apiKeySchema = z.object({
  id: z.string().describe("Public. Every event that the key appends records it."),
  ...keyFields,
  createdAt: z.string(),
  revoked: z.boolean(),
});

export type KeyInput = z.input<typeof keyInputSchema>;
export type ApiKey = z.infer<typeof apiKeySchema>;
/** What a caller may do. One with no `id` is not a key, but the operator's own process. */
export type Grant = Pick<ApiKey, "role" | "spaces" | "prefixes" | "participant"> & {
  id?: string;
  /** Who gets all that it reads. */
  audience?: Sight["audience"];
};

/** Every role reads, and an admin may do anything. */
export function hasRole({ role }: Pick<Grant, "role">, needed: Role): boolean {
  return needed === "reader" || role === needed || role === "admin";
}

export function opens({ spaces, prefixes }: Pick<Grant, "spaces" | "prefixes">, space: string): boolean {
  return !isReserved(space) && (spaces.includes(space) || prefixes.some((prefix) => space.startsWith(prefix)));
}

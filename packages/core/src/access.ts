import { z } from "zod";
import { nameSchema, timeSchema } from "./events/fields.js";
import { LIMITS } from "./limits.js";

/** Spaces whose names start so are the engine's own. */
export const RESERVED_PREFIX = "minutebook:";

export function isReserved(space: string): boolean {
  return space.startsWith(RESERVED_PREFIX);
}

export const spaceNameSchema = nameSchema.refine(
  (name) => !isReserved(name),
  `must not start with "${RESERVED_PREFIX}", which is kept for the engine's own spaces`,
);

export const prefixSchema = z.string().max(LIMITS.nameChars);

export const roleSchema = z.enum(["reader", "writer", "auditor", "admin"]);
export type Role = z.infer<typeof roleSchema>;

const keyFields = {
  name: nameSchema.optional().describe("What the key is for."),
  role: roleSchema.describe("What it may do."),
  spaces: z.array(spaceNameSchema).max(100).default([]).describe("The spaces that it opens, by name."),
  prefixes: z.array(prefixSchema).max(100).default([]).describe('By prefix; "" is every space.'),
  participant: nameSchema.optional().describe("It speaks and views as this speaker alone."),
  expiresAt: timeSchema.optional().describe("When it stops working. Never if absent."),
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
  replacedBy: z.string().optional().describe("Its successor, if it has been rotated."),
});

export const rotateOptionsSchema = z.strictObject({
  overlapSeconds: z
    .int()
    .min(0)
    .max(366 * 86_400)
    .optional()
    .describe("How long the old key works on. A day if absent."),
  expiresAt: timeSchema.optional().describe("Of the new key. If absent, it lives as long as the old one was to."),
});

export type RotateOptions = z.input<typeof rotateOptionsSchema>;
export type KeyInput = z.input<typeof keyInputSchema>;
export type ApiKey = z.infer<typeof apiKeySchema>;
/** What a caller may do. One with no `id` is not a key, but the operator's own process. */
export type Grant = Pick<ApiKey, "role" | "spaces" | "prefixes" | "participant" | "expiresAt"> & {
  id?: string;
  /** Who gets all that it reads. */
  audience?: "everyone" | string[];
};

/** Every role reads, and an admin may do anything. */
export function hasRole({ role }: Pick<Grant, "role">, needed: Role): boolean {
  return needed === "reader" || role === needed || role === "admin";
}

export function opens({ spaces, prefixes }: Pick<Grant, "spaces" | "prefixes">, space: string): boolean {
  return !isReserved(space) && (spaces.includes(space) || prefixes.some((prefix) => space.startsWith(prefix)));
}

/** One space, or those of a prefix. */
export interface Reach {
  space?: string;
  prefix?: string;
}

/** A prefix with no separator at its end is a name: "acme" must not take in "acme-corp", nor "org1" "org12". */
export function isWholeName(prefix: string): boolean {
  return /[\p{L}\p{N}]$/u.test(prefix);
}

export function coversSpace({ space, prefix = "" }: Reach, name: string): boolean {
  if (space !== undefined) return space === name;
  return isWholeName(prefix) ? name === prefix || name.startsWith(`${prefix}/`) : name.startsWith(prefix);
}

/** Whether a grant opens every space that there could be in a reach. */
export function reaches(grant: Pick<Grant, "spaces" | "prefixes">, { space, prefix = "" }: Reach): boolean {
  if (space !== undefined) return opens(grant, space);
  if (isWholeName(prefix)) return opens(grant, prefix) && reaches(grant, { prefix: `${prefix}/` });
  return grant.prefixes.some((own) => prefix.startsWith(own));
}

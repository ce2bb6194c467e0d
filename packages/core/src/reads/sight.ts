import { z } from "zod";
import { nameSchema } from "../events/fields.js";
import { LIMITS } from "../limits.js";

export const EVERYONE = "everyone";

/** The options with which any read says whom it is for. */
export const sightSchema = z.strictObject({
  viewer: nameSchema.optional().describe("Only what this speaker may see. Everything if nobody is named."),
  audience: z
    .union([z.literal(EVERYONE), z.array(nameSchema).min(1).max(LIMITS.listItems)], {
      error: `must be "${EVERYONE}" or a list of speakers, such as ["Ana","Bo"]`,
    })
    .optional()
    .describe('Who will get the result: speakers, or "everyone". Only what all of them may see.'),
});

export type Sight = z.input<typeof sightSchema>;

/** For one read that is made on behalf of another. */
export function sightOf({ viewer, audience }: Sight): Sight {
  return { viewer, audience };
}

/**
 * Those who must all be admitted to whatever a read shows. Each name narrows it further. An empty list stands for
 * everyone, and so for what is public; undefined, for the whole view.
 */
export function viewersOf({ viewer, asker, audience }: Sight & { asker?: string }): string[] | undefined {
  if (audience === EVERYONE) return [];
  const named = [viewer, asker, ...(audience ?? [])].filter((name) => name !== undefined);
  return named.length > 0 || audience ? [...new Set(named)] : undefined;
}

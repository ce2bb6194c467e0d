// One person across many spaces: their erasure, and the export of what is held about them.

import { z } from "zod";
import { prefixSchema, spaceNameSchema } from "../access.js";
import { listOf, nameSchema } from "../events/fields.js";
import { erasurePlanSchema, erasureRequestSchema, erasureResultSchema } from "./erasure.js";
import { eventRowSchema } from "./rows.js";

export const personRequestSchema = z
  .strictObject({
    speaker: nameSchema.describe("Their identity, or a name that only they bear."),
    prefix: prefixSchema.optional().describe('Every space whose name starts so, that the key opens. "" is all.'),
    spaces: listOf(spaceNameSchema).min(1).optional().describe("These spaces, by name."),
  })
  .refine(
    ({ prefix, spaces }) => prefix !== undefined || spaces !== undefined,
    'must have "prefix" or "spaces"; the prefix "" is every space',
  );

const { quotations, agents, actor, note } = erasureRequestSchema.shape;
export const bookErasureRequestSchema = personRequestSchema.safeExtend({ quotations, agents, actor, note });

const space = z.string();
const searchFields = {
  speaker: z.string().describe("The identity that the name was taken to mean."),
  searched: z.int().describe("How many spaces were looked at. Only those that hold something are listed."),
  namesakes: z.array(space).describe("Spaces that were left alone, since someone else bears the name there."),
};

export const bookErasurePlanSchema = z.object({
  ...searchFields,
  spaces: z.array(erasurePlanSchema.extend({ space })),
});

export const bookErasureResultSchema = z.object({
  ...searchFields,
  spaces: z.array(erasureResultSchema.extend({ space })),
});

export const personExportSchema = z.object({
  ...searchFields,
  spaces: z.array(
    z.object({
      space,
      asOf: z.int(),
      names: erasurePlanSchema.shape.names,
      events: z.array(eventRowSchema).describe("What an erasure would take: their words, and what was made of them."),
      mentions: z.array(eventRowSchema).describe("What others said that names, quotes or answers them."),
      confidential: z.array(eventRowSchema).describe("Of either kind, what the person may not see. Review it first."),
    }),
  ),
});

export type PersonRequest = z.input<typeof personRequestSchema>;
export type BookErasureRequest = z.input<typeof bookErasureRequestSchema>;
export type BookErasurePlan = z.infer<typeof bookErasurePlanSchema>;
export type BookErasureResult = z.infer<typeof bookErasureResultSchema>;
export type PersonExport = z.infer<typeof personExportSchema>;

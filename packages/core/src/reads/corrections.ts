import type { z } from "zod";
import { seqSchema } from "../events/fields.js";
import { linkEvent, recordSchema } from "../events/records.js";

const { text, owner, kind, subject, due, progress } = recordSchema.shape;

export const remarkSchema = linkEvent.schema.pick({ id: true, actor: true, note: true });

export const correctionSchema = remarkSchema.extend({
  text: text.optional().describe("What it should say."),
  owner: owner.optional(),
  ...{ kind, subject, due, progress },
});

export const confirmOptionsSchema = remarkSchema.omit({ id: true }).extend({
  asOf: seqSchema.optional().describe("The `asOf` of the check that was read. Later statements still count."),
});

/** Who says so and why, and the event's own id. */
export type Remark = z.input<typeof remarkSchema>;
/** The fields of a record that are to change. */
export type Correction = z.input<typeof correctionSchema>;
export type ConfirmOptions = z.input<typeof confirmOptionsSchema>;

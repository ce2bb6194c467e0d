import {
  confidenceSchema,
  layerSchema,
  nameSchema,
  recordTraits,
  statementSchema,
  storedIdSchema,
} from "@minutebook/core";
import { z } from "zod";
import type { WriterAction } from "./contract.js";

/** An action that adds a record. */
export type ValidAction = Extract<WriterAction, { op: "ADD" | "UPDATE" }>;
export type RepeatAction = Extract<WriterAction, { op: "REPEAT" }>;

/** What one reply may hold: eight actions for each message of a full window, in a size that fits one commit. */
export const REPLY_LIMITS = { actions: 200, links: 400, bytes: 400_000 } as const;

const target = z.union([storedIdSchema, z.int().min(0)]);
const supports = z.array(storedIdSchema).min(1);
const statement = {
  owner: nameSchema,
  source: nameSchema,
  layer: layerSchema,
  text: statementSchema,
  ...recordTraits,
  matter: nameSchema.optional(),
  supports,
  statedBy: supports.optional(),
  quotes: z.array(z.object({ message: storedIdSchema, text: statementSchema })).optional(),
  outdates: z.array(z.object({ target, confidence: confidenceSchema })).optional(),
};

/** The shape of an action. Unknown fields are ignored, since models add their own. */
export const actionSchema = z.discriminatedUnion("op", [
  z.object({ op: z.literal("ADD"), ...statement }),
  z.object({
    op: z.literal("UPDATE"),
    target,
    replaces: z.array(target).optional(),
    confidence: confidenceSchema.optional(),
    ...statement,
  }),
  z.object({ op: z.literal("REPEAT"), target, supports }),
  z.object({ op: z.literal("NOOP") }),
]);

export function looksLikeAction(value: unknown): boolean {
  if (typeof value !== "object" || value === null || !("op" in value)) return false;
  return actionSchema.options.some(({ shape }) => shape.op.value === value.op);
}

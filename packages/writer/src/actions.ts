/** What a Writer may reply. Unknown fields are ignored, since models add their own. */
import {
  confidenceSchema,
  layerSchema,
  nameSchema,
  recordTraits,
  statementSchema,
  storedIdSchema,
} from "@minutebook/core";
import { z } from "zod";

/** What one reply may hold: eight actions for each message of a full window, in a size that fits one commit. */
export const REPLY_LIMITS = { actions: 200, links: 400, bytes: 400_000 } as const;

const target = z.union([storedIdSchema, z.int().min(0)]);
const supports = z.array(storedIdSchema).min(1);
const content = z.object({
  owner: nameSchema,
  source: nameSchema,
  layer: layerSchema,
  text: statementSchema,
  ...recordTraits,
  matter: nameSchema.optional(),
});
const statement = {
  ...content.shape,
  /** Ids of messages of the window, of `earlier`, or behind a record that the action names. */
  supports,
  /**
   * The supports that state it, which are messages of the window. The others are only context, such as the question
   * that it answers. If absent: those that the source spoke, but for the supports of the records that it names.
   */
  statedBy: supports.optional(),
  /** Each must be found word for word in that cited message, and in `text`. */
  quotes: z.array(z.object({ message: storedIdSchema, text: statementSchema })).optional(),
  /** Records that it may have replaced. Both stay current, and the older shows `outdatedBy`. */
  outdates: z.array(z.object({ target, confidence: confidenceSchema })).optional(),
};

export const actionSchema = z.discriminatedUnion("op", [
  z.object({ op: z.literal("ADD"), ...statement }),
  z.object({
    op: z.literal("UPDATE"),
    /** By default the action keeps its `kind`, and is read with its `subject` and `due` for as long as it is intact. */
    target,
    /** Further records that it surely replaces. */
    replaces: z.array(target).optional(),
    confidence: confidenceSchema.optional(),
    ...statement,
  }),
  z.object({ op: z.literal("REPEAT"), target, supports }),
  z.object({ op: z.literal("NOOP") }),
]);

export type WriterAction = z.infer<typeof actionSchema>;
/** The id of a record, or the index of an earlier action of the same reply. */
export type ActionTarget = z.infer<typeof target>;
/** An action that adds a record. */
export type ValidAction = Extract<WriterAction, { op: "ADD" | "UPDATE" }>;
/** What a record says, whether it is proposed, validated or stored. */
export type Content = z.infer<typeof content>;
export type RepeatAction = Extract<WriterAction, { op: "REPEAT" }>;

export function looksLikeAction(value: unknown): boolean {
  return actionSchema.options.some(({ shape }) => shape.op.value === Object(value).op);
}

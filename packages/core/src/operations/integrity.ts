import { z } from "zod";
import { flag, nameSchema, seqSchema, storedIdSchema } from "../events/fields.js";
import { checkpointSchema } from "../merkle/checkpoint.js";
import { proofSchema } from "../merkle/proof.js";
import { operation, signature } from "./operation.js";
import { readOptionsSchema } from "./options.js";

export const checkpointOptionsSchema = readOptionsSchema.pick({ asOf: true });

export const proveOptionsSchema = checkpointOptionsSchema
  .extend({
    id: storedIdSchema.optional().describe("Prove that this event is in the tree at `asOf`."),
    body: flag("With `id`: disclose what it says, too."),
    from: seqSchema.optional().describe("Prove that the tree at `asOf` begins with the tree at this seq."),
  })
  .refine(({ id, from }) => (id === undefined) !== (from === undefined), 'must have exactly one of "id" and "from"');

export const verifyOptionsSchema = z.strictObject({
  checkpoint: checkpointSchema.optional().describe("A checkpoint that was kept elsewhere."),
  publicKey: z.string().max(1000).optional().describe("Who must have signed it. The store's own key if absent."),
});

const faultSchema = z.object({
  kind: z
    .enum(["log", "views", "checkpoint", "check"])
    .describe("The log is damaged; the views differ from it; it differs from the checkpoint; an event is unsound."),
  space: z.string().optional(),
  seq: z.int().optional().describe("The first bad event."),
  through: z.int().optional().describe("Where it can only be narrowed to a stretch: the end of that."),
  id: z.string().optional(),
  message: z.string(),
});

export const verificationSchema = z.object({
  ok: z.boolean(),
  faults: z.array(faultSchema).describe("The first bad event comes first."),
  spaces: z.array(z.object({ space: z.string(), events: z.int(), erased: z.int(), root: z.string() })),
  rows: z.int().describe("How many rows of the views were compared with the replay."),
  rejected: z.int().describe("Commits that the ledger did not take, such as losers of races. They are no fault."),
  checkpoint: z
    .object({ size: z.int(), signedAt: z.string(), publicKey: z.string(), pinned: z.boolean() })
    .optional()
    .describe("The checkpoint that held. Unless its key is `pinned`, anyone could have made it."),
});

/** The first line of a bundle. The commits follow, line for line as the log holds them. */
export const bundleHeadSchema = z.strictObject({
  kind: z.literal("minutebook-bundle-1"),
  space: nameSchema,
  digest: z.string().describe("The space's `digest` at the last event."),
  checkpoint: checkpointSchema,
});

export const restorationSchema = z.object({
  space: z.string(),
  head: z.int(),
  restored: z.int().describe("Events appended. Fewer than `head` if an earlier attempt had begun."),
  digest: z.string(),
});

export const INTEGRITY_OPERATIONS = {
  checkpoint: operation("GET /checkpoint", "auditor", {
    summary: "A signed head of the Merkle tree. Keep it where the store's operator cannot change it",
    input: checkpointOptionsSchema,
    output: checkpointSchema,
  }),
  /** @see verifyProof */
  prove: operation("GET /proof", "auditor", {
    summary: "Prove that an event is in the log, or that the log has only grown since a seq",
    input: proveOptionsSchema,
    output: proofSchema,
  }),
  verify: operation("POST /verify", "auditor", {
    summary: "Replay the log, and check every body, this node's views and a checkpoint against it",
    input: verifyOptionsSchema,
    output: verificationSchema,
    longRunning: true,
  }),
  /** @see verifyBundle and `Book.restore`, which take these bytes. */
  export: operation("GET /export", "auditor", {
    summary: "The space as one bundle that verifies with no store. It holds the space's secret",
    output: z.string(),
    signature: signature<() => AsyncIterable<Uint8Array>>(),
  }),
};

export type CheckpointOptions = z.input<typeof checkpointOptionsSchema>;
export type ProveOptions = z.input<typeof proveOptionsSchema>;
export type VerifyOptions = z.input<typeof verifyOptionsSchema>;
export type Fault = z.infer<typeof faultSchema>;
export type Verification = z.infer<typeof verificationSchema>;
export type BundleHead = z.infer<typeof bundleHeadSchema>;
export type Restoration = z.infer<typeof restorationSchema>;

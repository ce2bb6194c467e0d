import { z } from "zod";
import { type Checkpoint, checkpointSchema } from "../merkle/checkpoint.js";
import { type Proof, proofSchema } from "../merkle/proof.js";
import * as api from "../reads/index.js";
import { operation } from "./operation.js";

export const AUDIT_OPERATIONS = {
  /** What was said, learned, changed, withdrawn and certified between two positions or times. */
  diff: operation<(options: api.DiffOptions) => Promise<api.Diff>>({
    route: "GET /diff",
    role: "auditor",
    summary: "What was said, learned, changed, withdrawn and certified between two positions or times",
    input: api.diffOptionsSchema,
    output: api.diffSchema,
  }),
  /** The positions at which something was updated, withdrawn, certified or erased: where to look with `asOf`. */
  marks: operation<(options?: api.MarksOptions) => Promise<api.Mark[]>>({
    route: "GET /marks",
    role: "reader",
    summary: "The positions at which something was updated, withdrawn, certified or erased",
    input: api.marksOptionsSchema,
    output: z.array(api.markSchema),
  }),
  /** The whole life of an event: what is behind it, who was given it, what was built on it, and its fall. */
  life: operation<(id: string, options?: api.LifeOptions) => Promise<api.Life>>({
    route: "GET /life/{id}",
    role: "auditor",
    summary: "The whole life of an event, from the messages behind it to its fall",
    args: ["id"],
    input: api.lifeOptionsSchema,
    output: api.lifeSchema,
  }),
  /** The logged reads, each with what it served and what of that has fallen since. */
  receipts: operation<(options?: api.ReceiptsOptions) => Promise<api.ReadReceipt[]>>({
    route: "GET /receipts",
    role: "auditor",
    summary: "The logged reads, with what they served and what of that has fallen since",
    input: api.receiptsOptionsSchema,
    output: z.array(api.readReceiptRowSchema),
  }),
  /** Whether every recall, brief, check and context leaves a receipt. */
  policy: operation<() => Promise<api.Policy>>({
    route: "GET /policy",
    role: "reader",
    summary: "Whether every recall, brief, check and context leaves a receipt",
    output: api.policyInputSchema,
  }),
  /** Sets that, for every node. The change is itself an event of the log. */
  setPolicy: operation<(policy: Partial<api.Policy>) => Promise<api.Policy>>({
    route: "POST /policy",
    role: "admin",
    summary: "Set whether reads leave receipts, and whether the space summarises itself",
    input: api.policyChangeSchema,
    output: api.policyInputSchema,
    writes: "idempotent",
  }),
  /** A signed head of the Merkle tree. Keep it where the store's operator cannot change it. */
  checkpoint: operation<(options?: api.CheckpointOptions) => Promise<Checkpoint>>({
    route: "GET /checkpoint",
    role: "auditor",
    summary: "A head of the Merkle tree, signed by this node",
    input: api.checkpointOptionsSchema,
    output: checkpointSchema,
  }),
  /** Proves that an event is in the log, or that the log has only grown since a seq. `verifyProof` checks it. */
  prove: operation<(options: api.ProveOptions) => Promise<Proof>>({
    route: "GET /proof",
    role: "auditor",
    summary: "An inclusion proof of an event, or a consistency proof from an earlier seq",
    input: api.proveOptionsSchema,
    output: proofSchema,
  }),
  /** Replays the log, and checks every body, every row of the views and a checkpoint against it. */
  verify: operation<(options?: api.VerifyOptions) => Promise<api.Verification>>({
    route: "POST /verify",
    role: "auditor",
    summary: "Replay the log, and check every body, this node's views and a checkpoint against it",
    input: api.verifyOptionsSchema,
    output: api.verificationSchema,
    longRunning: true,
  }),
  /** The bytes of a bundle, which `verifyBundle` checks and `Book.restore` takes. It holds the space's secret. */
  export: operation<() => AsyncIterable<Uint8Array>>({
    route: "GET /export",
    role: "auditor",
    summary: "The space as one bundle that verifies with no store. It holds the space's secret",
    output: z.string(),
  }),
  /** What `erase` would remove and withdraw, and what it would leave for you to decide on. Changes nothing. */
  planErasure: operation<(request: api.ErasureRequest) => Promise<api.ErasurePlan>>({
    route: "POST /erasure-plan",
    role: "admin",
    summary: "What an erasure would remove, withdraw and leave. Changes nothing",
    input: api.erasureRequestSchema,
    output: api.erasurePlanSchema,
    longRunning: true,
  }),
  /**
   * Removes events, a person or everything from every position of history, for good. Proofs still verify.
   *
   * @example
   * const { mentions } = await team.erase({ speaker: "Ana", note: "ticket 4411" });
   */
  erase: operation<(request: api.ErasureRequest) => Promise<api.ErasureResult>>({
    route: "POST /erase",
    role: "admin",
    summary: "Remove events, a person or everything from every position of history, for good",
    input: api.erasureRequestSchema,
    output: api.erasureResultSchema,
    // A second attempt would also take what has been said since the first.
    writes: "once",
    longRunning: true,
  }),
};

import { z } from "zod";
import { erasureSchema, policySchema, readReceiptSchema } from "../events/audit.js";
import { certificateSchema, summarySchema } from "../events/compression.js";
import { type EventType, writerPassSchema, writerRunSchema } from "../events/drafts.js";
import { nameSchema, storedIdSchema } from "../events/fields.js";
import {
  confirmationSchema,
  dependencySchema,
  invalidationSchema,
  linkSchema,
  recordSchema,
  reinstatementSchema,
  repeatSchema,
  verdictSchema,
  versionSchema,
} from "../events/inputs.js";
import { LIMITS } from "../limits.js";

const utcTime = z.iso.datetime({ precision: 3 });
const opaqueId = z.string().regex(/^[\w-]{22}$/);

const audienceId = opaqueId.optional().describe("A keyed hash of the members. Absent when it names none.");

const envelope = {
  id: storedIdSchema,
  space: nameSchema,
  appendedAt: utcTime.describe("The clock of the node that appended it."),
  key: nameSchema.optional().describe("The API key that appended it."),
  requires: z.array(storedIdSchema).max(LIMITS.listItems).optional().describe("Verdicts that must stand."),
  digest: z
    .string()
    .regex(/^[\w-]{43}$/)
    .describe("SHA-256 of the body's bytes, which include a random salt."),
};

const record = recordSchema.shape;
const verdict = verdictSchema.shape;
const receipt = readReceiptSchema.shape;
const run = writerRunSchema.shape;

/** The fields of each type that acceptance and status depend on. All others go in the body. */
const HEADER_FIELDS = {
  message: { time: utcTime.optional(), supersedes: storedIdSchema.optional() },
  alias: {},
  record: { supports: record.supports, statedBy: record.statedBy, supersedes: record.supersedes },
  link: linkSchema.pick({ between: true, relation: true, withdraws: true }).shape,
  repeat: repeatSchema.pick({ target: true, supports: true }).shape,
  verdict: {
    supports: verdict.supports,
    alternatives: verdict.alternatives,
    pending: verdict.pending,
    expiresAt: utcTime.optional(),
    basedOn: verdict.basedOn,
  },
  confirmation: confirmationSchema.pick({ target: true, seen: true }).shape,
  dependency: { from: dependencySchema.shape.from, on: dependencySchema.shape.on },
  version: { name: versionSchema.shape.name, version: versionSchema.shape.version, effectiveAt: utcTime.optional() },
  invalidation: {
    target: invalidationSchema.shape.target,
    reason: invalidationSchema.shape.reason,
    effectiveAt: utcTime.optional(),
  },
  reinstatement: { invalidation: reinstatementSchema.shape.invalidation },
  erasure: { ids: erasureSchema.shape.ids },
  receipt: { read: receipt.read, asOf: receipt.asOf, served: receipt.served, redacts: receipt.redacts },
  policy: { receipts: policySchema.shape.receipts },
  certificate: certificateSchema.pick({ decision: true, attempt: true, supports: true, drawnFrom: true }).shape,
  summary: summarySchema.pick({ supports: true, certificate: true, certified: true }).shape,
  writer_run: { lane: opaqueId, after: run.after, through: run.through, outcome: run.outcome, pass: run.pass },
  writer_pass: { pass: writerPassSchema.shape.pass },
} satisfies Record<EventType, z.ZodRawShape>;

export const headerSchema = z.discriminatedUnion("type", [
  z.strictObject({
    type: z.literal("message"),
    ...envelope,
    ...HEADER_FIELDS.message,
    audienceId,
    laneId: opaqueId.optional().describe("A keyed hash of channel and audience. Present on speech alone."),
  }),
  z.strictObject({ type: z.literal("alias"), ...envelope }),
  z.strictObject({ type: z.literal("record"), ...envelope, ...HEADER_FIELDS.record }),
  z.strictObject({ type: z.literal("link"), ...envelope, ...HEADER_FIELDS.link }),
  z.strictObject({ type: z.literal("repeat"), ...envelope, ...HEADER_FIELDS.repeat }),
  z.strictObject({ type: z.literal("verdict"), ...envelope, ...HEADER_FIELDS.verdict, audienceId }),
  z.strictObject({ type: z.literal("confirmation"), ...envelope, ...HEADER_FIELDS.confirmation }),
  z.strictObject({ type: z.literal("dependency"), ...envelope, ...HEADER_FIELDS.dependency }),
  z.strictObject({ type: z.literal("version"), ...envelope, ...HEADER_FIELDS.version }),
  z.strictObject({ type: z.literal("invalidation"), ...envelope, ...HEADER_FIELDS.invalidation }),
  z.strictObject({ type: z.literal("reinstatement"), ...envelope, ...HEADER_FIELDS.reinstatement }),
  z.strictObject({ type: z.literal("erasure"), ...envelope, ...HEADER_FIELDS.erasure }),
  z.strictObject({ type: z.literal("receipt"), ...envelope, ...HEADER_FIELDS.receipt }),
  z.strictObject({ type: z.literal("policy"), ...envelope, ...HEADER_FIELDS.policy }),
  z.strictObject({ type: z.literal("certificate"), ...envelope, ...HEADER_FIELDS.certificate }),
  z.strictObject({ type: z.literal("summary"), ...envelope, ...HEADER_FIELDS.summary }),
  z.strictObject({ type: z.literal("writer_run"), ...envelope, ...HEADER_FIELDS.writer_run }),
  z.strictObject({ type: z.literal("writer_pass"), ...envelope, ...HEADER_FIELDS.writer_pass }),
]);

/** The part of an event that is never erased. It holds nothing that people said, and nobody's name. */
export type Header = z.infer<typeof headerSchema>;
export type HeaderOf<T extends EventType> = Extract<Header, { type: T }>;

/** Whether a field of a draft is stored in the header. */
export function isHeaderField(type: EventType, field: string): boolean {
  return field === "type" || field === "id" || Object.hasOwn(HEADER_FIELDS[type], field);
}

import {
  type BriefResult,
  type CheckOptions,
  type CheckResult,
  type ContextResult,
  canonicalJson,
  type Entry,
  hasCode,
  hasRole,
  MinutebookError,
  type Policy,
  policyChangeSchema,
  type ReadReceipt,
  type RecallResult,
  type ReceiptsOptions,
  readReceiptSchema,
  receiptsOptionsSchema,
  validate,
} from "@minutebook/core";
import { entryById, type Lens, listReceipts, policyOf, type SpaceRows } from "@minutebook/views";
import type { z } from "zod";
import { withId } from "../append/plan.js";
import type { SpaceHandle } from "../handle.js";
import { entryOf } from "../read.js";
import { withinQuota } from "./receipt-quota.js";

const ATTEMPTS = 5;

/** One kind of read, and what its receipt keeps. */
export interface Reading<R> {
  read: ReadReceipt["read"];
  servedBy(result: R): string[];
  contextOf(result: R): string;
}

export function servedByRecall({
  cited,
  messages,
  records,
  rows,
  verdicts,
  withdrawn,
  summaries = [],
}: Omit<RecallResult, "asOf" | "weak" | "embedder" | "context">): string[] {
  return [
    ...cited,
    ...summaries.map(({ id }) => id),
    ...[...messages, ...records, ...rows.flatMap(({ message }) => message ?? []), ...verdicts].map(({ id }) => id),
    ...withdrawn.flatMap(shownBy),
  ];
}

export const RECALL: Reading<RecallResult> = {
  read: "recall",
  servedBy: servedByRecall,
  contextOf: ({ context }) => context,
};

export const CONTEXT: Reading<ContextResult> = {
  read: "context",
  servedBy: ({ items }) => items.map(({ id }) => id),
  contextOf: ({ context }) => context,
};

export const BRIEF: Reading<BriefResult> = {
  read: "brief",
  servedBy: ({ cited }) => cited,
  contextOf: ({ context }) => context,
};

export const CHECK: Reading<CheckResult> = { read: "check", servedBy: shownBy, contextOf: JSON.stringify };

/** A cause shows its event's note. */
function shownBy({ id, causes }: Pick<CheckResult, "id" | "causes">): string[] {
  return [id, ...causes.flatMap(({ event, by }) => (by ? [event, by.message, ...by.link] : event))];
}

/** Answers a read and, if it or the space asks for that, logs a receipt first. With no receipt there is no answer. */
export async function withReadReceipt<O extends CheckOptions & { asker?: string }, R>(
  handle: SpaceHandle,
  { read, servedBy, contextOf }: Reading<R>,
  { question, schema, input }: { question: string; schema: z.ZodType<O>; input: unknown },
  answer: (lens: Lens, options: O) => R | Promise<R>,
): Promise<R & { receipt?: string }> {
  const { participant } = handle;
  for (let attempt = 1; ; attempt++) {
    const { lens, options, rows, mark } = await (read === "check"
      ? handle.readStatus(schema, input, question)
      : handle.read(schema, input));
    const result = { ...(await answer(lens, options)), ...mark };
    const { receipt: isAsked, reader: named, ...rest } = options;
    if (!isAsked && policyOf(rows).receipts !== "always") return result;
    const fields = {
      type: "receipt",
      read,
      asOf: lens.position,
      served: [...new Set(servedBy(result))].filter((id) => isKept(rows, id)),
      reader: participant ?? named ?? rest.viewer ?? rest.asker,
      question,
      options: rest,
      context: contextOf(result),
    };
    try {
      const proposals = [withId(validate(readReceiptSchema, fields, "The receipt"))];
      const [logged] = await withinQuota(handle, rows, () => handle.commit({ proposals }));
      return { ...result, receipt: logged?.id };
    } catch (cause) {
      if (hasCode(cause, "too_large")) {
        const message = `The answer is too large for its receipt. Ask with a smaller "k" or "budget".`;
        throw new MinutebookError("too_large", message, { cause });
      }
      // Something that it was about to serve has just been erased.
      if (!hasCode(cause, "conflict") || attempt === ATTEMPTS) throw cause;
    }
  }
}

/** What had been erased before the read showed no words. */
function isKept({ view, row }: SpaceRows, id: string): boolean {
  return (entryById(view, id)?.erasedAt ?? Infinity) > row.head;
}

export async function receipts(handle: SpaceHandle, input: ReceiptsOptions): Promise<ReadReceipt[]> {
  const { lens, options } = await handle.read(receiptsOptionsSchema, input);
  const [id, served] = [options.id, options.served].map((each) => each && entryOf(lens, each).id);
  return listReceipts(lens, { ...options, id, served });
}

export async function policy(handle: SpaceHandle): Promise<Policy> {
  return policyOf(await handle.fresh());
}

export async function setPolicy(handle: SpaceHandle, input: Partial<Policy>): Promise<Policy> {
  const current = await policy(handle);
  const changes = Object.entries(validate(policyChangeSchema, input, "The policy"));
  const wanted = { ...current, ...Object.fromEntries(changes.filter(([, value]) => value !== undefined)) };
  if (canonicalJson(wanted) !== canonicalJson(current)) {
    const proposals = [withId({ type: "policy", ...wanted })];
    await handle.commit({ proposals });
  }
  return wanted;
}

/** Other people's questions are for auditors, although the rest of the log is for any reader. */
export function isWithheld({ role = "admin" }: SpaceHandle, { type }: Entry): boolean {
  return type === "receipt" && !hasRole({ role }, "auditor");
}

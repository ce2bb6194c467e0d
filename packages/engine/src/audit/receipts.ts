import {
  type BriefResult,
  type CheckOptions,
  type CheckResult,
  type ContextResult,
  type Entry,
  hasCode,
  hasRole,
  MinutebookError,
  READ_BOUNDS,
  type ReadReceipt,
  type RecallResult,
  readReceiptSchema,
  validate,
} from "@minutebook/core";
import { entryById, type Lens, policyOf, receiptsSince, type SpaceRows } from "@minutebook/views";
import type { z } from "zod";
import { withId } from "../append/plan.js";
import type { SpaceHandle } from "../handle.js";

const ATTEMPTS = 5;
const DAY_MS = 86_400_000;

/** One kind of read, and what its receipt keeps. */
export interface Reading<R> {
  read: ReadReceipt["read"];
  servedBy(result: R): string[];
  contextOf(result: R): string;
}

export function servedByRecall(result: Omit<RecallResult, "asOf" | "weak" | "embedder" | "context">): string[] {
  const { cited, messages, records, rows, verdicts, withdrawn, summaries = [] } = result;
  const items = [...summaries, ...messages, ...records, ...rows.flatMap(({ message }) => message ?? []), ...verdicts];
  return [...cited, ...items.map(({ id }) => id), ...withdrawn.flatMap(shownBy)];
}

const contextOf = ({ context }: { context: string }): string => context;

export const RECALL: Reading<RecallResult> = { read: "recall", servedBy: servedByRecall, contextOf };
export const BRIEF: Reading<BriefResult> = { read: "brief", servedBy: ({ cited }) => cited, contextOf };
export const CHECK: Reading<CheckResult> = { read: "check", servedBy: shownBy, contextOf: JSON.stringify };
export const CONTEXT: Reading<ContextResult> = {
  read: "context",
  servedBy: ({ items }) => items.map(({ id }) => id),
  contextOf,
};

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

/** Other people's questions are for auditors, although the rest of the log is for any reader. */
export function isWithheld({ role = "admin" }: SpaceHandle, { type }: Entry): boolean {
  return type === "receipt" && !hasRole({ role }, "auditor");
}

/** By key and space, the receipts that are on their way to the log. */
const underWay = (): Map<string, number> => new Map();

/** Runs `append` unless a key that may not write has had its receipts for the day, since each grows the log. */
async function withinQuota<T>(handle: SpaceHandle, rows: SpaceRows, append: () => Promise<T>): Promise<T> {
  const { services, space, key, role = "admin" } = handle;
  if (key === undefined || hasRole({ role }, "writer")) return append();
  const pending = services.perBook(underWay);
  const name = JSON.stringify([key, space]);
  const now = handle.current();
  const { count, bytes } = receiptsSince(now, key, Date.now() - DAY_MS);
  if (rows.row.head === 0) throw refused("this space is empty, and only a writer may start one");
  if (policyOf(rows).receipts === "always") {
    const limit = READ_BOUNDS.receiptBytesADay;
    if (bytes >= limit) throw refused(`this key has had its limit of ${limit} bytes of receipts a day in this space`);
  } else if (count + (pending.get(name) ?? 0) >= READ_BOUNDS.receiptsADay) {
    throw refused(`this key has had its limit of ${READ_BOUNDS.receiptsADay} receipts a day in this space`);
  }
  pending.set(name, (pending.get(name) ?? 0) + 1);
  try {
    return await append();
  } finally {
    const left = (pending.get(name) ?? 0) - 1;
    if (left > 0) pending.set(name, left);
    else pending.delete(name);
  }
}

function refused(why: string): MinutebookError {
  const message = `No receipt can be logged: ${why}. Read without one, or use a key with the role writer.`;
  return new MinutebookError("forbidden", message, { field: "receipt" });
}

import { STATUS_CODES } from "node:http";
import { ERROR_CODES, type ErrorCode, HeldElsewhere, MinutebookError } from "@minutebook/core";
import { z } from "zod";

export const PROBLEM_TYPE = "application/problem+json";

export const problemSchema = z.object({
  type: z.string(),
  title: z.string(),
  status: z.int(),
  code: z.enum(ERROR_CODES),
  detail: z.string().describe("The cause and the remedy."),
  field: z.string().optional().describe("The field at fault."),
  index: z.int().optional().describe("The event at fault, from 0."),
  retryAfter: z.int().optional().describe("With 429: the seconds to wait, as in the header."),
  stored: z.int().optional().describe("How many events of a stream were stored before it failed."),
  partition: z.int().optional().describe("With 421: the partition of the space, which this node does not hold."),
  node: z.string().optional().describe("With 421: the URL of the node that does, if this one knows it."),
});

export type Problem = z.infer<typeof problemSchema>;

const STATUSES: Readonly<Record<ErrorCode, number>> = {
  invalid: 400,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  too_large: 413,
  corrupt: 500,
  unavailable: 503,
  unknown_outcome: 504,
};

/** An error for which HTTP has more to say than its code does. */
export class HttpError extends MinutebookError {
  readonly extra: Partial<Problem>;

  constructor(code: ErrorCode, message: string, extra: Partial<Problem>) {
    super(code, message);
    this.extra = extra;
  }
}

/** An RFC 9457 document. What is not an expected failure says nothing of itself, since it might say anything. */
export function problemOf(error: unknown): Problem {
  if (error instanceof HeldElsewhere) {
    return { ...problem(421, error.code, error.message), partition: error.partition, node: error.node };
  }
  if (error instanceof MinutebookError) {
    const { code, message, field, index, retryAfter } = error;
    const extra = error instanceof HttpError ? error.extra : {};
    const status = extra.status ?? (retryAfter === undefined ? STATUSES[code] : 429);
    return { ...problem(status, code, message), field, index, retryAfter, ...extra };
  }
  const { statusCode = 500 } = (error ?? {}) as { statusCode?: number };
  if (statusCode >= 400 && statusCode < 500) {
    return problem(statusCode, "invalid", "The request's address or headers are malformed. Check their encoding.");
  }
  return problem(500, "unknown_outcome", "The server failed. Its log says where. Repeat an append with the same ids.");
}

export function problem(status: number, code: ErrorCode, detail: string): Problem {
  return { type: "about:blank", title: STATUS_CODES[status] ?? "Error", status, code, detail };
}

export function shuttingDown(): MinutebookError {
  return new MinutebookError("unavailable", "The server is shutting down. Try again, or try another node.");
}

export function tooFast(message: string, retryAfter = 1): MinutebookError {
  return new MinutebookError("unavailable", message, { retryAfter });
}

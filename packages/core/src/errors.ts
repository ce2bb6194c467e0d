import { quote } from "./text.js";
export const ERROR_CODES = [
  "invalid",
  "conflict",
  "not_found",
  "too_large",
  "forbidden",
  "unavailable",
  "unknown_outcome",
  "corrupt",
] as const;

export type ErrorCode = (typeof ERROR_CODES)[number];

export interface ErrorDetails {
  cause?: unknown;
  /** Which event of the batch was refused, from 0. */
  index?: number;
  /** The field at fault, as a path such as `supports[0].id`. */
  field?: string;
  /** It is over a rate or a quota: the seconds to wait before asking again. */
  retryAfter?: number;
}

/** Every expected failure. `code` is stable; the message names the cause and the remedy. */
export class MinutebookError extends Error {
  override readonly name = "MinutebookError";
  readonly code: ErrorCode;
  readonly index?: number;
  readonly field?: string;
  readonly retryAfter?: number;

  constructor(code: ErrorCode, message: string, { cause, index, field, retryAfter }: ErrorDetails = {}) {
    super(message, { cause });
    this.code = code;
    if (index !== undefined) this.index = index;
    if (field !== undefined) this.field = field;
    if (retryAfter !== undefined) this.retryAfter = retryAfter;
  }
}

export function hasCode(error: unknown, code: ErrorCode): error is MinutebookError {
  return error instanceof MinutebookError && error.code === code;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** For what an invariant promises is there. Its absence means damaged views, never bad input. */
export function present<T>(value: T | undefined, what: string): T {
  if (value !== undefined) return value;
  throw new MinutebookError("corrupt", `The views lack ${what}. Rebuild them from the log with "minutebook rebuild".`);
}

/** A request for a space that this node does not hold. */
export class HeldElsewhere extends MinutebookError {
  readonly partition: number;
  readonly node: string | undefined;

  constructor(space: string, { partition, node }: { partition: number; node?: string }) {
    const remedy = node === undefined ? "Ask a node that holds it" : `Ask ${node}`;
    super(
      "unavailable",
      `Space ${quote(space)} is in partition ${partition}, which this node does not hold. ${remedy}.`,
    );
    this.partition = partition;
    this.node = node;
  }
}

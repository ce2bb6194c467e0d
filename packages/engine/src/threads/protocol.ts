import type { MessagePort } from "node:worker_threads";
import { type ErrorCode, type ErrorDetails, MinutebookError, messageOf } from "@minutebook/core";

/** Which service a thread runs, and what that is opened with. */
export interface Start {
  service: "indexer" | "projections" | "tasks";
  settings: unknown;
  /** Whether it should have a process of its own. */
  isApart?: boolean;
  /** The ports among the settings. */
  transferList?: MessagePort[];
}

/** The methods that a thread answers. */
export type Service = Record<string, (...args: never[]) => unknown> & { close(): Promise<void> };

export interface Request {
  id: number;
  method: string;
  args: unknown[];
}

export type Reply = { id: number; result?: unknown; error?: SentError } | { event: string; detail: unknown };

/** A message between threads keeps an error's text, but neither its class nor its fields. */
interface SentError extends ErrorDetails {
  message: string;
  stack?: string;
  code?: ErrorCode;
}

export function sendableError(error: unknown): SentError {
  const fields = error instanceof MinutebookError ? error : {};
  return { ...fields, message: messageOf(error), stack: (Object(error) as Error).stack };
}

export function reviveError({ message, stack, code, ...details }: SentError): Error {
  return Object.assign(code ? new MinutebookError(code, message, details) : new Error(message), { stack });
}

import {
  ERROR_CODES,
  type ErrorCode,
  type ErrorDetails,
  hasCode,
  inTime,
  MinutebookError,
  messageOf,
  type RetryRules,
  retryAfterOf,
} from "@minutebook/core";
import retry from "p-retry";
import { type Address, addressOf } from "./encoding.js";

export interface ConnectOptions {
  /** The server's address, such as `http://127.0.0.1:7410`. */
  url: string;
  /** An API key, if the server has any. */
  key?: string;
  /** How many times a failed request is repeated, where that is safe. 5 if absent. */
  retries?: number;
  /** How long to wait for an answer, or for a feed's next heartbeat. 75,000 if absent. */
  timeoutMs?: number;
  /** Told of each failure that is about to be retried. */
  onRetry?(error: MinutebookError): void;
}

export interface Request extends Address, RetryRules {
  method: "GET" | "POST" | "DELETE";
  body?: string | Blob | (() => ReadableStream<Uint8Array>);
  /** What the body is, if not JSON. */
  upload?: keyof typeof UPLOAD_TYPES;
  /** Ends a long-running request. */
  signal?: AbortSignal;
}

interface Retrying {
  retries?: number;
  signal?: AbortSignal;
  mayRepeat?(error: MinutebookError): boolean;
}

/** The failures in which the server surely did nothing. */
const untouched = new WeakSet<Error>();
const UPLOAD_TYPES = { bytes: "application/octet-stream", lines: "application/x-ndjson" };
const NEVER_CONNECTED = ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN", "UND_ERR_CONNECT_TIMEOUT"];
/** With jitter, so that the clients of a restarted server do not all return at once. */
const BACKOFF = { minTimeout: 100, maxTimeout: 5000, randomize: true };
/** A call that is asked to wait longer fails at once, with `retryAfter`. */
const MOST_RETRY_AFTER_SECONDS = 60;

export function isTransient(error: unknown): error is MinutebookError {
  if (!(error instanceof MinutebookError) || error.field === "minSeq") return false;
  // The space is held by another node, and asking this one again will not change that.
  if ((error.cause as { status?: number } | undefined)?.status === 421) return false;
  return error.code === "unavailable" || error.code === "unknown_outcome";
}

/** Requests to one server, with retries. */
export class Transport {
  readonly #retries: number;
  readonly timeoutMs: number;
  readonly #base: string;
  readonly #headers: Record<string, string>;
  readonly #onRetry: ConnectOptions["onRetry"];
  readonly #stops = new Set<() => void>();
  #closed = false;

  constructor({ url, key, retries = 5, timeoutMs = 75_000, onRetry }: ConnectOptions) {
    const base = URL.canParse(url) ? new URL(url) : undefined;
    if (!base || !/^https?:$/.test(base.protocol) || base.username || base.password) {
      throw new MinutebookError("invalid", '"url" must be an address such as http://127.0.0.1:7410.', { field: "url" });
    }
    if (key !== undefined && !/^[\x21-\x7e]+$/.test(key)) {
      throw new MinutebookError("invalid", '"key" is empty or has spaces in it. Copy it again.', { field: "key" });
    }
    this.#retries = retries;
    this.timeoutMs = timeoutMs;
    this.#base = base.origin + base.pathname.replace(/\/$/, "");
    this.#headers = key === undefined ? {} : { authorization: `Bearer ${key}` };
    this.#onRetry = onRetry;
  }

  json<T>(request: Request): Promise<T> {
    let doubt: MinutebookError | undefined;
    const attempt = async (): Promise<T> => {
      try {
        const signal = request.longRunning ? request.signal : AbortSignal.timeout(this.timeoutMs);
        const response = await this.send(request, signal);
        return (await response.json().catch((cause: unknown) => Promise.reject(this.lost(cause, request)))) as T;
      } catch (error) {
        if (hasCode(error, "unknown_outcome")) doubt = error;
        throw error;
      }
    };
    const isSafe = (error: MinutebookError): boolean =>
      (request.writes !== "once" && !request.costly) || (untouched.has(error) && typeof request.body !== "function");
    const mayRepeat = (error: MinutebookError): boolean =>
      isSafe(error) && (error.retryAfter ?? 0) <= MOST_RETRY_AFTER_SECONDS && !this.#closed;
    // An attempt that may have been stored outweighs a later one that surely was not.
    return this.retrying(attempt, { mayRepeat }).catch((error: unknown) =>
      Promise.reject(isTransient(error) ? (doubt ?? error) : error),
    );
  }

  /** One attempt. Anything but success is thrown as a `MinutebookError`. */
  async send(request: Request, signal: AbortSignal | undefined): Promise<Response> {
    if (this.#closed) throw new MinutebookError("unavailable", "The client is closed. Connect again.");
    const { method, body } = request;
    const url = this.#base + addressOf(request);
    const type = request.upload ? UPLOAD_TYPES[request.upload] : "application/json";
    const response = await fetch(url, {
      method,
      headers: body === undefined ? this.#headers : { ...this.#headers, "content-type": type },
      ...(typeof body === "function" ? { body: body(), duplex: "half" } : { body }),
      // Neither follows one. "error" spares `fetch` from keeping a copy of a streamed body, but with it Node 20 loses
      // hold of `signal` at a garbage collection, and a feed could then never be stopped.
      redirect: typeof body === "function" ? "error" : "manual",
      signal,
    }).catch((cause: unknown) => Promise.reject(this.lost(cause, request)));
    if (response.ok) return response;
    const problem: unknown = await response.json().catch(() => undefined);
    const askedMs = response.status === 429 ? retryAfterOf(response.headers, Date.now()) : undefined;
    const error = errorOf(problem) ?? this.#foreign(response.status, request, askedMs && Math.ceil(askedMs / 1000));
    if (response.status === 429) untouched.add(error);
    throw error;
  }

  /** A failure of the network. */
  lost(cause: unknown, { writes }: Request): MinutebookError {
    const inner = (cause as { cause?: { code?: string } }).cause;
    const isUntouched = NEVER_CONNECTED.includes(inner?.code ?? "");
    const fault = `No answer from ${this.#base} (${inner?.code ?? messageOf(inner ?? cause)})`;
    if (writes && !isUntouched) {
      return new MinutebookError("unknown_outcome", `${fault}. It may have been stored: repeat it with the same ids.`, {
        cause,
      });
    }
    const error = new MinutebookError("unavailable", `${fault}. Check the address, and that the server runs.`, {
      cause,
    });
    if (isUntouched) untouched.add(error);
    return error;
  }

  /** Repeats `attempt` after a failure that may pass, no sooner than the server has asked. */
  retrying<T>(attempt: () => Promise<T>, { retries = this.#retries, signal, mayRepeat }: Retrying): Promise<T> {
    const shouldRetry = async ({ error }: { error: Error }): Promise<boolean> => {
      if (!isTransient(error) || mayRepeat?.(error) === false || signal?.aborted) return false;
      this.#onRetry?.(error);
      const askedMs = Math.min(error.retryAfter ?? 0, MOST_RETRY_AFTER_SECONDS) * 1000;
      await inTime(new Promise(() => {}), askedMs, signal);
      return true;
    };
    return retry(attempt, { ...BACKOFF, retries, signal, shouldRetry });
  }

  /** Calls `stop` on closing, until the returned function is called. */
  onClose(stop: () => void): () => void {
    this.#stops.add(stop);
    return () => this.#stops.delete(stop);
  }

  close(): void {
    this.#closed = true;
    for (const stop of this.#stops) stop();
  }

  /** An answer that is not the server's own: a proxy's, or another program's. */
  #foreign(status: number, { writes }: Request, retryAfter?: number): MinutebookError {
    const isPassing = status >= 500 || status === 429;
    const code = !isPassing ? "invalid" : writes && status !== 429 ? "unknown_outcome" : "unavailable";
    return new MinutebookError(
      code,
      `${this.#base} answered ${status}, and not as Minutebook does. Check the address and any proxy.`,
      { retryAfter },
    );
  }
}

/** The error in a problem document. */
export function errorOf(problem: unknown): MinutebookError | undefined {
  const { code, detail, index, field, retryAfter } = (problem ?? {}) as ErrorDetails & {
    code: ErrorCode;
    detail: string;
  };
  return ERROR_CODES.includes(code)
    ? new MinutebookError(code, detail, { cause: problem, index, field, retryAfter })
    : undefined;
}

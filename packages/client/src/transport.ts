import { ERROR_CODES, type ErrorCode, MinutebookError, messageOf, type RetryRules } from "@minutebook/core";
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
  /** The media type of a body that is not JSON or JSON Lines. */
  type?: string;
  /** Ends a long-running request. */
  signal?: AbortSignal;
}

/** The failures in which the server surely did nothing. */
const untouched = new WeakSet<Error>();
const NEVER_CONNECTED = ["ECONNREFUSED", "ENOTFOUND", "EAI_AGAIN", "UND_ERR_CONNECT_TIMEOUT"];
const BACKOFF_MS = { first: 100, most: 5000 };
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
  readonly retries: number;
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
    this.retries = retries;
    this.timeoutMs = timeoutMs;
    this.#base = base.origin + base.pathname.replace(/\/$/, "");
    this.#headers = key === undefined ? {} : { authorization: `Bearer ${key}` };
    this.#onRetry = onRetry;
  }

  async json<T>(request: Request): Promise<T> {
    let doubt: MinutebookError | undefined;
    for (let failures = 0; ; failures++) {
      try {
        const response = await this.send(
          request,
          request.longRunning ? request.signal : AbortSignal.timeout(this.timeoutMs),
        );
        return (await response.json().catch((cause: unknown) => Promise.reject(this.lost(cause, request)))) as T;
      } catch (error) {
        if (!isTransient(error)) throw error;
        if (error.code === "unknown_outcome") doubt = error;
        const isSafe =
          (request.writes !== "once" && !request.costly) ||
          (untouched.has(error) && typeof request.body !== "function");
        // An attempt that may have been stored outweighs a later one that surely was not.
        const isWorthIt = failures < this.retries && (error.retryAfter ?? 0) <= MOST_RETRY_AFTER_SECONDS;
        if (!isSafe || !isWorthIt || this.#closed) throw doubt ?? error;
        await this.backOff(error, failures);
      }
    }
  }

  /** One attempt. Anything but success is thrown as a `MinutebookError`. */
  async send(request: Request, signal: AbortSignal | undefined): Promise<Response> {
    if (this.#closed) throw new MinutebookError("unavailable", "The client is closed. Connect again.");
    const { method, body } = request;
    const url = this.#base + addressOf(request);
    const type = request.type ?? (typeof body === "function" ? "application/x-ndjson" : "application/json");
    const response = await fetch(url, {
      method,
      headers: body === undefined ? this.#headers : { ...this.#headers, "content-type": type },
      ...(typeof body === "function" ? { body: body(), duplex: "half" } : { body }),
      // It also spares `fetch` from keeping a copy of a streamed body.
      redirect: "error",
      signal,
    }).catch((cause: unknown) => Promise.reject(this.lost(cause, request)));
    if (response.ok) return response;
    const problem: unknown = await response.json().catch(() => undefined);
    const retryAfter = response.status === 429 ? secondsIn(response.headers.get("retry-after")) : undefined;
    const error = errorOf(problem) ?? this.#foreign(response.status, request, retryAfter);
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

  /** With jitter, so that the clients of a restarted server do not all return at once. */
  backOff(error: MinutebookError, failures: number, signal?: AbortSignal): Promise<void> {
    this.#onRetry?.(error);
    return new Promise((resolve) => {
      const done = (): void => {
        clearTimeout(timer);
        signal?.removeEventListener("abort", done);
        resolve();
      };
      const ownMs = Math.min(BACKOFF_MS.first * 2 ** failures, BACKOFF_MS.most);
      const askedMs = Math.min(error.retryAfter ?? 0, MOST_RETRY_AFTER_SECONDS) * 1000;
      const timer = setTimeout(done, Math.max(ownMs, askedMs) + (ownMs * Math.random()) / 2);
      signal?.addEventListener("abort", done);
    });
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

/** The header holds seconds or a date. */
function secondsIn(retryAfter: string | null): number | undefined {
  const seconds = /^\d+$/.test(retryAfter ?? "")
    ? Number(retryAfter)
    : (Date.parse(retryAfter ?? "") - Date.now()) / 1000;
  return seconds >= 0 ? Math.ceil(seconds) : undefined;
}

/** The error in a problem document. */
export function errorOf(problem: unknown): MinutebookError | undefined {
  const { code, detail, index, field, retryAfter } = (problem ?? {}) as {
    code: ErrorCode;
    detail: string;
    index?: number;
    field?: string;
    retryAfter?: number;
  };
  return ERROR_CODES.includes(code)
    ? new MinutebookError(code, detail, { cause: problem, index, field, retryAfter })
    : undefined;
}

import { setMaxListeners } from "node:events";
import { MinutebookError, messageOf, oneLine, within } from "@minutebook/core";
import retry, { AbortError } from "p-retry";

const BACKOFF = { retries: Infinity, minTimeout: 25, maxTimeout: 500, unref: true };

/** Bounds the calls to one remote log: it retries what may pass, and gives up at a deadline or on closing. */
export class Retrier {
  readonly timeoutMs: number;
  /** For one request. It leaves time to learn what became of it, and to try another server. */
  readonly requestMs: number;
  readonly #shown: string;
  readonly #closing = new AbortController();
  readonly closed: AbortSignal = this.#closing.signal;

  constructor(shown: string, timeoutMs: number) {
    this.#shown = shown;
    this.timeoutMs = timeoutMs;
    this.requestMs = Math.ceil(timeoutMs / 3);
    setMaxListeners(0, this.closed);
  }

  /**
   * Repeats `attempt` until it succeeds or throws a `MinutebookError`. An attempt may outlive the deadline: it checks
   * its signal before anything that must not happen once the caller has been told of failure.
   */
  run<T>(attempt: (signal: AbortSignal) => Promise<T>, timeoutMs = this.timeoutMs): Promise<T> {
    let fault = "it did not answer";
    const failed = (error: unknown): never => {
      if (error instanceof MinutebookError) throw new AbortError(error);
      fault = oneLine(messageOf(error)).replace(/\.$/, "");
      // A plain one, since a `TypeError` would not be retried.
      throw new Error(fault);
    };
    // The client's own error is left out as a cause: it may hold the settings, and so the password.
    const late = (): Error => {
      const message = `The log at ${this.#shown} was out of reach for ${timeoutMs / 1000} s: ${fault}`;
      return new MinutebookError("unavailable", `${message}. Check the address, the servers and the network.`);
    };
    const repeat = (signal: AbortSignal): Promise<T> =>
      retry(() => attempt(signal).catch(failed), { ...BACKOFF, signal });
    return within(repeat, { timeoutMs, late, signal: this.closed });
  }

  close(): void {
    this.#closing.abort(new MinutebookError("unavailable", "The book is closed. Open it again."));
  }
}

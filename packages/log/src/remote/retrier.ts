import { MinutebookError, messageOf, oneLine } from "@minutebook/core";
import retry, { AbortError } from "p-retry";

const BACKOFF = { retries: Infinity, minTimeout: 25, maxTimeout: 500, unref: true };

/** Bounds the calls to one remote log: it retries what may pass, and gives up at a deadline or on closing. */
export class Retrier {
  readonly timeoutMs: number;
  readonly #shown: string;
  readonly #underWay = new Set<(error: unknown) => void>();
  #closed = false;

  constructor(shown: string, timeoutMs: number) {
    this.#shown = shown;
    this.timeoutMs = timeoutMs;
  }

  /** For one request. It leaves time to learn what became of it, and to try another server. */
  get requestMs(): number {
    return Math.ceil(this.timeoutMs / 3);
  }

  /**
   * Repeats `attempt` until it succeeds or throws a `MinutebookError`. An attempt may outlive the deadline: it calls
   * `goOn` before anything that must not happen once the caller has been told of failure.
   */
  run<T>(attempt: (goOn: () => void) => Promise<T>, timeoutMs = this.timeoutMs): Promise<T> {
    if (this.#closed) return Promise.reject(closedError());
    return new Promise((resolve, reject) => {
      let fault = "it did not answer";
      const timer = setTimeout(() => fail(this.#unreachable(fault, timeoutMs)), timeoutMs);
      const finish = (): void => {
        clearTimeout(timer);
        this.#underWay.delete(fail);
      };
      const fail = (error: unknown): void => {
        finish();
        reject(error);
      };
      const goOn = (): void => {
        if (!this.#underWay.has(fail)) throw closedError();
      };
      const once = async (): Promise<T> => {
        try {
          goOn();
          return await attempt(goOn);
        } catch (error) {
          if (error instanceof MinutebookError) throw new AbortError(error);
          fault = oneLine(messageOf(error)).replace(/\.$/, "");
          // A plain one, since a `TypeError` would not be retried.
          throw new Error(fault);
        }
      };
      this.#underWay.add(fail);
      retry(once, BACKOFF).then(resolve, reject).finally(finish);
    });
  }

  close(): void {
    this.#closed = true;
    for (const fail of this.#underWay) fail(closedError());
  }

  /** The client's own error is left out as a cause: it may hold the settings, and so the password. */
  #unreachable(fault: string, timeoutMs: number): MinutebookError {
    const message = `The log at ${this.#shown} was out of reach for ${timeoutMs / 1000} s: ${fault}`;
    return new MinutebookError("unavailable", `${message}. Check the address, the servers and the network.`);
  }
}

export function closedError(): MinutebookError {
  return new MinutebookError("unavailable", "The book is closed. Open it again.");
}

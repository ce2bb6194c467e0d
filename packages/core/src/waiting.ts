/**
 * Runs `work` until it ends, `signal` aborts or the time is up, whether or not it heeds the signal that it is given.
 * Not `AbortSignal.any` with `AbortSignal.timeout`: on Node 20 a garbage collection makes that wait for ever.
 */
export async function within<T>(
  work: (signal: AbortSignal) => Promise<T>,
  { timeoutMs, late, signal }: { timeoutMs: number; late(): Error; signal?: AbortSignal },
): Promise<T> {
  signal?.throwIfAborted();
  const controller = new AbortController();
  const stop = (): void => controller.abort(signal?.reason);
  const timer = setTimeout(() => controller.abort(late()), timeoutMs);
  signal?.addEventListener("abort", stop);
  try {
    return await new Promise<T>((resolve, reject) => {
      controller.signal.addEventListener("abort", () => reject(controller.signal.reason));
      Promise.resolve(work(controller.signal)).then(resolve, reject);
    });
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener("abort", stop);
  }
}

/** How long a server asks to be left alone. `Retry-After` is seconds or a date; OpenAI and Azure also send milliseconds. */
export function retryAfterOf(headers: { get(name: string): string | null }, nowMs: number): number | undefined {
  const [milliseconds, value] = [headers.get("retry-after-ms") ?? "", headers.get("retry-after") ?? ""];
  const number = /^\d+(?:\.\d+)?$/;
  if (number.test(milliseconds)) return Number(milliseconds);
  if (number.test(value)) return Number(value) * 1000;
  const dateMs = Date.parse(value);
  return Number.isNaN(dateMs) ? undefined : Math.max(0, dateMs - nowMs);
}

/** The result of `work`, or undefined if the time runs out or the signal aborts first. The work goes on. */
export function inTime<T>(work: Promise<T>, timeoutMs: number, signal?: AbortSignal): Promise<T | undefined> {
  return new Promise((resolve, reject) => {
    const giveUp = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener("abort", giveUp);
      resolve(undefined);
    };
    const timer = setTimeout(giveUp, signal?.aborted ? 0 : timeoutMs);
    signal?.addEventListener("abort", giveUp);
    work.then(resolve, reject).finally(giveUp);
  });
}

/**
 * A generator that `signal` or `return()` stops at once. A plain one runs `return()` only after the `next()` under
 * way, which on a quiet feed is never.
 */
export function stoppable<T>(
  signal: AbortSignal | undefined,
  generate: (stopped: AbortSignal) => AsyncGenerator<T>,
): AsyncIterableIterator<T> {
  const controller = new AbortController();
  const stop = (): void => controller.abort();
  const items = (async function* () {
    if (signal?.aborted) return;
    signal?.addEventListener("abort", stop);
    try {
      yield* generate(controller.signal);
    } finally {
      signal?.removeEventListener("abort", stop);
    }
  })();
  return {
    next: () => items.next(),
    return() {
      stop();
      return items.return(undefined);
    },
    [Symbol.asyncIterator]() {
      return this;
    },
  };
}

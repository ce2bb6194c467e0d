import { setTimeout as sleep } from "node:timers/promises";

/** Aborts at the first Ctrl-C or SIGTERM, so that a command can end in good order. A second Ctrl-C ends it at once. */
export function stopSignal(): AbortSignal {
  const controller = new AbortController();
  let firstMs: number | undefined;
  const stop = (): void => {
    firstMs ??= performance.now();
    // npm passes on the signal that the terminal has already sent, so one Ctrl-C comes twice.
    if (performance.now() - firstMs > 500) process.exit(130);
    controller.abort();
  };
  process.on("SIGINT", stop).on("SIGTERM", stop);
  return controller.signal;
}

/** Keeps the process alive meanwhile, which an open book does not. */
export async function untilAborted(signal: AbortSignal): Promise<void> {
  while (!signal.aborted) await sleep(2 ** 30, undefined, { signal }).catch(() => {});
}

import { MinutebookError } from "@minutebook/client";
import { useEffect, useLayoutEffect, useRef, useState } from "preact/hooks";

const RETRY_MS = 1000;

interface Outcome<T> {
  /** The last answer. It stays while the next is on its way, so that the page does not flicker under the slider. */
  value?: T;
  error?: unknown;
  isBusy: boolean;
}

export interface Loading<T> extends Outcome<T> {
  reload(): void;
}

/** Whether a failure is one that passes when the server answers again. */
export function isOutage(error: unknown): boolean {
  return error instanceof MinutebookError && error.code === "unavailable";
}

export function useRetry(error: unknown, retry: () => void): void {
  useEffect(() => {
    const timer = isOutage(error) ? setTimeout(retry, RETRY_MS) : undefined;
    return () => clearTimeout(timer);
  }, [error]);
}

/**
 * Reads again whenever `inputs` change, and through an outage. One read runs at a time and the latest goes next, so a
 * dragged slider queues no work at the server, and a space that grows faster than a read takes still gets answers.
 */
export function useLoad<T>(read: () => Promise<T>, inputs: readonly unknown[]): Loading<T> {
  const [state, setState] = useState<Outcome<T>>({ isBusy: true });
  const queue = useRef({ read, isWanted: false, isRunning: false, isGone: false }).current;
  queue.read = read;

  async function run(): Promise<void> {
    queue.isWanted = true;
    if (queue.isRunning) return;
    queue.isRunning = true;
    setState((last) => ({ ...last, isBusy: true }));
    while (queue.isWanted && !queue.isGone) {
      queue.isWanted = false;
      try {
        const value = await queue.read();
        setState({ value, isBusy: queue.isWanted });
      } catch (error) {
        const isBusy = queue.isWanted;
        setState((last) => ({ value: isOutage(error) ? last.value : undefined, error, isBusy }));
      }
    }
    queue.isRunning = false;
  }

  const reload = (): void => void run();
  // Not after the paint, which would add a frame to each read that waits on another.
  useLayoutEffect(reload, inputs);
  useLayoutEffect(() => () => void Object.assign(queue, { isGone: true }), []);
  useRetry(state.error, reload);
  return { ...state, reload };
}

/** As `useLoad`, and again every `everyMs` while the page is in view. */
export function usePoll<T>(read: () => Promise<T>, everyMs: number): Loading<T> {
  const loading = useLoad(read, []);
  useEffect(() => {
    const timer = setInterval(() => document.hidden || loading.reload(), everyMs);
    return () => clearInterval(timer);
  }, [everyMs]);
  return loading;
}

export interface Action<T> extends Outcome<T> {
  run(work: () => Promise<T>): void;
}

/** Work that the user starts. It is never repeated unasked. */
export function useAction<T>(): Action<T> {
  const [state, setState] = useState<Outcome<T>>({ isBusy: false });
  const run = (work: () => Promise<T>): void => {
    if (state.isBusy) return;
    setState({ isBusy: true });
    work().then(
      (value) => setState({ value, isBusy: false }),
      (error: unknown) => setState({ error, isBusy: false }),
    );
  };
  return { ...state, run };
}

/** For a read of one id, which may not exist at this position or for this viewer. */
export function orNull<T>(reading: Promise<T>): Promise<T | null> {
  return reading.catch((error: unknown) =>
    error instanceof MinutebookError && error.code === "not_found" ? null : Promise.reject(error),
  );
}

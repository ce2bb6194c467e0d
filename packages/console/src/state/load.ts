// How the page asks the server for anything.
import { hasCode } from "@minutebook/core";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";

const RETRY_MS = 1000;

export interface Loading<T> {
  /** The last answer. It stays while the next is on its way, so that the page does not flicker under the slider. */
  value?: T;
  error?: unknown;
  isBusy: boolean;
  reload(): void;
}

/**
 * Reads again whenever `inputs` change, and through an outage. One read runs at a time and the latest goes next, so a
 * dragged slider queues no work at the server, and a space that grows faster than a read takes still gets answers.
 */
export function useLoad<T>(read: () => Promise<T>, inputs: readonly unknown[]): Loading<T> {
  const [state, setState] = useState<Omit<Loading<T>, "reload">>({ isBusy: true });
  const queue = useRef({ read, isWanted: false, isRunning: false }).current;
  queue.read = read;

  async function run(): Promise<void> {
    while (queue.isWanted) {
      queue.isWanted = false;
      try {
        setState({ value: await queue.read(), isBusy: queue.isWanted });
      } catch (error) {
        const isBusy = queue.isWanted;
        setState((last) => ({ value: hasCode(error, "unavailable") ? last.value : undefined, error, isBusy }));
      }
    }
    queue.isRunning = false;
  }

  function reload(): void {
    // Whatever else asks in this tick shares the read.
    if (!queue.isRunning) queueMicrotask(run);
    Object.assign(queue, { isWanted: true, isRunning: true });
    setState((last) => (last.isBusy ? last : { ...last, isBusy: true }));
  }

  function cancel(): void {
    queue.isWanted = false;
  }

  // Not after the paint, which would add a frame to each read that waits on another.
  useLayoutEffect(reload, inputs);
  useLayoutEffect(() => cancel, []);
  useEffect(() => {
    const timer = hasCode(state.error, "unavailable") ? setTimeout(reload, RETRY_MS) : undefined;
    return () => clearTimeout(timer);
  }, [state.error]);
  return { ...state, reload };
}

let updateUnfinished: (change: (reads: Loading<unknown>[]) => Loading<unknown>[]) => void = () => {};

/** The reads that are on their way or have failed. The page shows them in one place, so no panel has to. */
export function useUnfinished(): Loading<unknown>[] {
  const [reads, update] = useState<Loading<unknown>[]>([]);
  updateUnfinished = update;
  return reads;
}

/** Lists a read among the unfinished for as long as it is one. */
export function useTracked<T>(loading: Loading<T>): Loading<T> {
  useLayoutEffect(() => {
    if (!loading.isBusy && loading.error === undefined) return;
    updateUnfinished((reads) => [...reads, loading]);
    return () => updateUnfinished((reads) => reads.filter((each) => each !== loading));
  }, [loading.isBusy, loading.error]);
  return loading;
}

/** Reads every `everyMs` while the page is in view. Only the first read counts as a wait. */
export function usePoll<T>(read: () => Promise<T>, everyMs: number): Loading<T> {
  const loading = useLoad(read, []);
  useEffect(() => {
    const timer = setInterval(() => document.hidden || loading.reload(), everyMs);
    return () => clearInterval(timer);
  }, []);
  return useTracked({ ...loading, isBusy: loading.isBusy && loading.value === undefined });
}

type Extend<T> = (known: T, afterSeq: number) => Promise<T>;

/** What is gathered from the whole log. As the head moves, only the new events are read; new `inputs` start afresh. */
export function useGathered<T>(nothing: T, extend: Extend<T>, head: number, inputs: readonly unknown[]): T {
  const gathered = useMemo(() => ({ value: nothing, through: 0 }), inputs);
  const catchUp = async (): Promise<T> => {
    const { value, through } = gathered.through > head ? { value: nothing, through: 0 } : gathered;
    return Object.assign(gathered, { value: await extend(value, through), through: head }).value;
  };
  return useTracked(useLoad(catchUp, [head, gathered])).value ?? nothing;
}

/** Work that the user starts. It is never repeated unasked. */
export function useAction(): { isBusy: boolean; error?: unknown; run(work: () => Promise<unknown>): void } {
  const [state, setState] = useState<{ isBusy: boolean; error?: unknown }>({ isBusy: false });
  const run = (work: () => Promise<unknown>): void => {
    if (state.isBusy) return;
    setState({ isBusy: true });
    work().then(
      () => setState({ isBusy: false }),
      (error: unknown) => setState({ isBusy: false, error }),
    );
  };
  return { ...state, run };
}

/** For a read of one id, which may not exist at this position or for this viewer. */
export function orNull<T>(reading: Promise<T>): Promise<T | null> {
  return reading.catch((error: unknown) => (hasCode(error, "not_found") ? null : Promise.reject(error)));
}

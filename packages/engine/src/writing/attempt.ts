import { messageOf, within } from "@minutebook/core";
import { ChatFailure } from "@minutebook/models";
import retry, { AbortError } from "p-retry";

const BACKOFF = { retries: 2, minTimeout: 100, factor: 4 };

/** Tries `work` a few times. Each try is cut off after `timeoutMs`, whether or not it heeds its signal. */
export function attempt<T>(
  work: (signal: AbortSignal) => Promise<T>,
  timeoutMs: number,
  stopping: AbortSignal,
): Promise<T> {
  const late = (): Error => new Error(`no reply within ${timeoutMs} ms`);
  const once = (): Promise<T> =>
    within(work, { timeoutMs, late, signal: stopping }).catch((cause: unknown) => {
      // The chat client has already tried as often as is useful, and calls cost money.
      if (cause instanceof ChatFailure) throw new AbortError(cause);
      // A plain one, since a `TypeError` would not be retried.
      throw new Error(messageOf(cause), { cause });
    });
  return retry(once, { ...BACKOFF, signal: stopping });
}

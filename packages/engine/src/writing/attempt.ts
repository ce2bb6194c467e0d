import { within } from "@minutebook/core";
import { ChatFailure } from "@minutebook/models";

const ATTEMPTS = 3;
const FIRST_BACKOFF_MS = 100;

/** Tries `work` a few times. Each try is cut off after `timeoutMs`, whether or not it heeds its signal. */
export async function attempt<T>(
  work: (signal: AbortSignal) => Promise<T>,
  timeoutMs: number,
  stopping: AbortSignal,
): Promise<T> {
  const late = (): Error => new Error(`no reply within ${timeoutMs} ms`);
  for (let tries = 1; ; tries++) {
    try {
      return await within(work, { timeoutMs, late, signal: stopping });
    } catch (error) {
      // The chat client has already tried as often as is useful, and calls cost money.
      if (tries === ATTEMPTS || error instanceof ChatFailure || stopping.aborted) throw error;
      await new Promise((resolve) => setTimeout(resolve, FIRST_BACKOFF_MS * 4 ** (tries - 1)));
    }
  }
}

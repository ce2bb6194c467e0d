import { messageOf, within } from "@minutebook/core";
import type { Compressor } from "./compressor.js";

export interface CallLimits {
  /** How long one call may take. */
  timeoutMs: number;
  /** Stops the whole run. That is no failure of the compressor's. */
  signal?: AbortSignal;
}

export type Output = { text: string } | { failure: string; hung?: true };

/** One call of a compressor. It fails if it throws, hangs, returns nothing, or returns more than `mostChars`, citations aside. */
export async function apply(
  compressor: Compressor,
  input: string,
  mostChars: number,
  { timeoutMs, signal }: CallLimits,
): Promise<Output> {
  const hung = new Error(`it took more than ${timeoutMs} ms`);
  try {
    const compress = async (stopped: AbortSignal): Promise<unknown> => compressor.compress(input, stopped);
    const result = await within(compress, { timeoutMs, late: () => hung, signal });
    const text = typeof result === "string" ? result.trim() : "";
    if (text === "") return { failure: "it returned no text" };
    return text.replace(/^- \[\d+(?: re \d+)?\] /gm, "").length > mostChars
      ? { failure: "it made the text longer" }
      : { text };
  } catch (error) {
    signal?.throwIfAborted();
    return error === hung ? { failure: messageOf(error), hung: true } : { failure: messageOf(error) };
  }
}

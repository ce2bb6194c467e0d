import { hasCode } from "@minutebook/core";
import type { LogFacts } from "../port.js";
import { replacedLog } from "./label.js";
import type { Retrier } from "./retrier.js";

const KNOWN_LOG_WAIT_MS = 3000;

/** Checks a log on opening. A node that knows the log does not wait long for it, since it has views to serve. */
export async function firstContact(
  retrier: Retrier,
  shown: string,
  known: LogFacts | undefined,
  inspect: () => Promise<LogFacts>,
  knownWaitMs = KNOWN_LOG_WAIT_MS,
): Promise<{ facts: LogFacts; reached: boolean }> {
  if (!known) return { facts: await retrier.run(inspect), reached: true };
  try {
    const facts = await retrier.run(inspect, Math.min(retrier.timeoutMs, knownWaitMs));
    if (facts.identity !== known.identity) throw replacedLog(shown);
    return { facts, reached: true };
  } catch (error) {
    if (hasCode(error, "unavailable")) return { facts: known, reached: false };
    throw hasCode(error, "not_found") ? replacedLog(shown) : error;
  }
}

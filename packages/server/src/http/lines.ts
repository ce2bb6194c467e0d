import type { IncomingMessage } from "node:http";
import { inTime, MinutebookError } from "@minutebook/core";
import type { Holding } from "./allowances.js";
import { BODY_BYTES, hold, nextChunk, parseJson, unlessIdle } from "./body.js";

/** A sender that is silent for this long has paused, and what it has sent should not wait for more. */
const PAUSE_MS = 20;
const IDLE_MS = 300_000;
const NEWLINE = 10;

export interface Line {
  value: unknown;
  bytes: number;
}

/**
 * A body of JSON Lines, with "pause" wherever the sender stops for a while. Blank lines are skipped. The socket is
 * read only as lines are taken, so a sender can go no faster than the log.
 */
export async function* readLines(
  request: IncomingMessage,
  holding: Holding,
  draining: AbortSignal,
  checkKey: () => Promise<unknown>,
): AsyncGenerator<Line | "pause"> {
  let parts: Buffer[] = [];
  let [bytes, index] = [0, 0];
  const keep = (part: Buffer): void => {
    parts.push(part);
    bytes += part.length;
    if (bytes <= BODY_BYTES) return;
    const message = `Event ${index + 1} is over the limit of ${BODY_BYTES} bytes for a line. Put one event on each line.`;
    throw new MinutebookError("too_large", message, { index });
  };
  const endLine = (): Line[] => {
    const line = Buffer.concat(parts);
    [parts, bytes] = [[], 0];
    if (line.every((byte) => byte <= 32)) return [];
    return [{ value: parseJson(line, `Event ${index + 1}`, index++), bytes: line.length }];
  };

  for (;;) {
    const next = nextChunk(request);
    if (!(await inTime(next, PAUSE_MS))) yield "pause";
    let chunk = await unlessIdle(next, IDLE_MS, draining);
    if (chunk.length === 0) return yield* endLine();
    await checkKey();
    for (let cut = chunk.indexOf(NEWLINE); cut >= 0; cut = chunk.indexOf(NEWLINE)) {
      keep(chunk.subarray(0, cut));
      chunk = chunk.subarray(cut + 1);
      yield* endLine();
    }
    keep(chunk);
    hold(holding, bytes);
  }
}

import type { IncomingMessage } from "node:http";
import { inTime, MinutebookError } from "@minutebook/core";
import { BODY_BYTES, cutShort, type Holding, overloaded, parseJson } from "./body.js";
import { HttpError, shuttingDown } from "./problem.js";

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
  // Destroying the request would take the socket with it, and the problem document could not be sent.
  const chunks: AsyncIterator<Buffer> = request.iterator({ destroyOnReturn: false });
  let parts: Buffer[] = [];
  let [bytes, index] = [0, 0];
  const hold = (part: Buffer): void => {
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

  try {
    for (;;) {
      const next = chunks.next().catch(() => Promise.reject(cutShort()));
      let result = await inTime(next, PAUSE_MS);
      if (!result) yield "pause";
      result ??= await inTime(next, IDLE_MS, draining);
      if (result?.done) return yield* endLine();
      if (draining.aborted) throw shuttingDown();
      if (!result)
        throw new HttpError("invalid", `Nothing came for ${IDLE_MS} ms. Open a new stream.`, { status: 408 });
      await checkKey();
      let chunk = result.value;
      for (let cut = chunk.indexOf(NEWLINE); cut >= 0; cut = chunk.indexOf(NEWLINE)) {
        hold(chunk.subarray(0, cut));
        chunk = chunk.subarray(cut + 1);
        yield* endLine();
      }
      hold(chunk);
      if (!holding.set(bytes)) throw overloaded();
    }
  } finally {
    chunks.return?.().catch(() => {});
  }
}

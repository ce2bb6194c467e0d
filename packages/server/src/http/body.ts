import { isUtf8 } from "node:buffer";
import type { IncomingMessage } from "node:http";
import { inTime, MinutebookError } from "@minutebook/core";
import type { Holding } from "./allowances.js";
import { HttpError, shuttingDown, tooFast } from "./problem.js";

/** Room for a full commit whose sender escaped every character outside ASCII. */
export const BODY_BYTES = 4_000_000;
/** All the bodies that may be in memory at once. */
export const HELD_BYTES = 128_000_000;
/** What a file or a bundle counts as while it arrives and is read. */
export const UPLOAD_BYTES = 8_000_000;

export const JSON_TYPE = "application/json";
export const LINES_TYPE = "application/x-ndjson";
export const BYTES_TYPE = "application/octet-stream";

/** The media type of a body. A browser sends neither of ours across origins without asking first. */
export function bodyType({ headers }: IncomingMessage, accepted: readonly string[]): string {
  const named = (headers["content-type"] ?? "").split(";")[0]?.trim().toLowerCase() ?? "";
  const type = named === "application/jsonl" ? LINES_TYPE : named;
  if ((headers["content-encoding"] ?? "identity") !== "identity") {
    throw new HttpError("invalid", "The body must not be compressed. Send it as it is.", { status: 415 });
  }
  if (accepted.includes(type)) return type;
  throw new HttpError("invalid", `Send the header "Content-Type: ${accepted.join('" or "Content-Type: ')}".`, {
    status: 415,
  });
}

export function hasBody({ headers }: IncomingMessage): boolean {
  return headers["transfer-encoding"] !== undefined || Number(headers["content-length"] ?? 0) > 0;
}

export function hold(holding: Holding, bytes: number): void {
  if (holding(bytes)) return;
  throw tooFast(
    "The server holds as many request bodies as it can for this key. Wait a second, and send fewer at once.",
  );
}

/** The next chunk of a body, which is empty at its end. The socket is read only as chunks are taken. */
export async function nextChunk(request: IncomingMessage): Promise<Buffer> {
  for (;;) {
    if (request.destroyed && !request.readableEnded)
      throw new MinutebookError("invalid", "The connection closed before the body ended. Send it again.");
    const chunk: Buffer | null = request.read();
    if (chunk || request.complete) return chunk ?? Buffer.alloc(0);
    await new Promise<void>((resolve) => {
      const wake = (): void => {
        request.off("readable", wake).off("close", wake);
        resolve();
      };
      request.on("readable", wake).on("close", wake);
    });
  }
}

/** Waits for a chunk of a body that may be of any length, unless the sender stalls or the server shuts down. */
export async function unlessIdle(next: Promise<Buffer>, idleMs: number, draining: AbortSignal): Promise<Buffer> {
  const chunk = await inTime(next, idleMs, draining);
  if (draining.aborted && chunk?.length !== 0) throw shuttingDown();
  if (!chunk) throw new HttpError("invalid", `Nothing came for ${idleMs} ms. Send it again.`, { status: 408 });
  return chunk;
}

/** A body of any length, a chunk at a time. */
export async function* readBytes(
  request: IncomingMessage,
  idleMs: number,
  draining: AbortSignal,
): AsyncGenerator<Buffer> {
  for (;;) {
    const chunk = await unlessIdle(nextChunk(request), idleMs, draining);
    if (chunk.length === 0) return;
    yield chunk;
  }
}

export async function readBody(request: IncomingMessage, holding: Holding, timeoutMs: number): Promise<Buffer> {
  if (Number(request.headers["content-length"]) > BODY_BYTES) throw tooLarge();
  const chunks: Buffer[] = [];
  for (let bytes = 0, deadline = performance.now() + timeoutMs; !request.complete || request.readableLength > 0; ) {
    // Most bodies came with their headers, and need no timer.
    const next = nextChunk(request);
    const chunk = await (request.complete ? next : inTime(next, deadline - performance.now()));
    if (!chunk)
      throw new HttpError("invalid", `The body did not arrive within ${timeoutMs} ms. Send it again.`, { status: 408 });
    bytes += chunk.length;
    if (bytes > BODY_BYTES) throw tooLarge();
    hold(holding, bytes);
    chunks.push(chunk);
  }
  return chunks.length === 1 ? (chunks[0] as Buffer) : Buffer.concat(chunks);
}

/** `JSON.parse` neither recurses nor sets a prototype, and the schemas bound the depth of what is kept. */
export function parseJson(bytes: Buffer, what: string, index?: number): unknown {
  const text = bytes.toString();
  if (text.includes("\uFFFD") && !isUtf8(bytes))
    throw new MinutebookError("invalid", `${what} is not UTF-8. Encode it so.`, { index });
  try {
    return JSON.parse(text.startsWith("\uFEFF") ? text.slice(1) : text);
  } catch (cause) {
    const position = /position \d+/.exec(String(cause))?.[0];
    const message = `${what} is not valid JSON${position ? ` at ${position}` : ""}. Check its quotes and brackets.`;
    throw new MinutebookError("invalid", message, { index });
  }
}

function tooLarge(): MinutebookError {
  const message = `The body is over the limit of ${BODY_BYTES} bytes. Split it, or stream it as ${LINES_TYPE}.`;
  return new MinutebookError("too_large", message);
}

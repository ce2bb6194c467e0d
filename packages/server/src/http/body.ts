import { isUtf8 } from "node:buffer";
import type { IncomingMessage } from "node:http";
import { MinutebookError } from "@minutebook/core";
import type { Pool } from "./pool.js";
import { HttpError, tooFast } from "./problem.js";

/** Room for a full commit whose sender escaped every character outside ASCII. */
export const BODY_BYTES = 4_000_000;
/** All the bodies that may be in memory at once. */
export const HELD_BYTES = 128_000_000;
/** What a file or a bundle counts as while it arrives and is read. */
export const UPLOAD_BYTES = 8_000_000;

export const JSON_TYPE = "application/json";
export const LINES_TYPE = "application/x-ndjson";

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

/** Counts the bytes that one request holds against its key's share of what all may hold together. */
export class Holding {
  readonly #pool: Pool;
  readonly #key: string | undefined;
  #bytes = 0;

  constructor(pool: Pool, key: string | undefined) {
    this.#pool = pool;
    this.#key = key;
  }

  /** Whether there is room. */
  set(bytes: number): boolean {
    if (bytes <= this.#bytes) this.#pool.release(this.#key, this.#bytes - bytes);
    else if (!this.#pool.take(this.#key, bytes - this.#bytes)) return false;
    this.#bytes = bytes;
    return true;
  }
}

export function overloaded(): MinutebookError {
  return tooFast(
    "The server holds as many request bodies as it can for this key. Wait a second, and send fewer at once.",
  );
}

export function cutShort(): MinutebookError {
  return new MinutebookError("invalid", "The connection closed before the body ended. Send it again.");
}

export function readBody(request: IncomingMessage, holding: Holding, timeoutMs: number): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    if (Number(request.headers["content-length"]) > BODY_BYTES) return reject(tooLarge());
    if (request.destroyed) return reject(cutShort());
    const chunks: Buffer[] = [];
    let bytes = 0;
    const finish = (error?: Error): void => {
      clearTimeout(timer);
      request.off("data", take).off("end", finish).off("close", onClose);
      if (error) reject(error);
      else resolve(Buffer.concat(chunks));
    };
    const take = (chunk: Buffer): void => {
      chunks.push(chunk);
      bytes += chunk.length;
      if (bytes > BODY_BYTES) finish(tooLarge());
      else if (!holding.set(bytes)) finish(overloaded());
    };
    const onClose = (): void => finish(cutShort());
    const timer = setTimeout(() => {
      finish(
        new HttpError("invalid", `The body did not arrive within ${timeoutMs} ms. Send it again.`, { status: 408 }),
      );
    }, timeoutMs);
    request.on("data", take).on("end", finish).on("close", onClose);
  });
}

/** `JSON.parse` neither recurses nor sets a prototype, and the schemas bound the depth of what is kept. */
export function parseJson(bytes: Buffer, what: string, index?: number): unknown {
  if (!isUtf8(bytes)) throw new MinutebookError("invalid", `${what} is not UTF-8. Encode it so.`, { index });
  try {
    const text = bytes.toString();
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

import { Readable } from "node:stream";
import { JSON_TYPE } from "./body.js";
import type { Call } from "./route.js";

const CHUNK_CHARS = 65_536;

/** A response of any length, read as fast as the caller takes it. A failure midway cuts the connection. */
export async function byteStream(call: Call, source: AsyncIterable<Uint8Array | string>): Promise<Readable> {
  const chunks = (async function* () {
    for await (const chunk of source) {
      yield chunk;
      await call.checkKey();
    }
  })();
  // An early failure still has a status to give.
  const first = await chunks.next();
  const stream = Readable.from(chunks, { objectMode: false });
  stream.unshift(first.value);
  return stream;
}

/** A JSON array of any length, sent likewise. */
export async function jsonArray(call: Call, items: AsyncIterable<unknown>): Promise<Readable> {
  async function* chunks(): AsyncGenerator<string> {
    let [chunk, comma] = ["[", ""];
    for await (const item of items) {
      chunk += comma + JSON.stringify(item);
      comma = ",";
      if (chunk.length < CHUNK_CHARS) continue;
      yield chunk;
      chunk = "";
    }
    yield `${chunk}]`;
  }
  const stream = await byteStream(call, chunks());
  call.reply.type(JSON_TYPE);
  return stream;
}

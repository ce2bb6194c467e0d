import { MinutebookError, messageOf } from "@minutebook/core";

export interface Address {
  /** Each `{name}` in it stands for that one of `params`. */
  path: string;
  params: Record<string, unknown>;
  query?: object;
}

/** The path and query of a request. */
export function addressOf({ path, params, query = {} }: Address): string {
  const search = new URLSearchParams();
  for (const [name, value] of Object.entries(query)) {
    // In `before`, bare digits are a seq, so an id goes in quotes.
    if (value !== undefined) search.set(name, typeof value === "string" && name !== "before" ? value : toJson(value));
  }
  const filled = path.replace(/\{(\w+)\}/g, (_, name: string) => {
    const value = params[name];
    if (typeof value !== "string" || value === "" || /\p{Cs}/u.test(value)) {
      throw new MinutebookError("invalid", `The ${name} must be well-formed text, and not empty.`);
    }
    if (value !== "." && value !== "..") return encodeURIComponent(value);
    // A URL would read these as steps between folders.
    search.set(name, value);
    return "-";
  });
  return `${filled}${search.size > 0 ? `?${search}` : ""}`;
}

export function toJson(value: unknown): string {
  try {
    return JSON.stringify(value) ?? "null";
  } catch (cause) {
    throw new MinutebookError("invalid", `It must hold only JSON values (${messageOf(cause)}).`, { cause });
  }
}

const CHUNK_CHARS = 65_536;

/** Items as JSON Lines, in chunks. */
export async function* toLines(items: Iterable<unknown> | AsyncIterable<unknown>): AsyncGenerator<Uint8Array> {
  const encoder = new TextEncoder();
  let chunk = "";
  for await (const item of items) {
    chunk += `${toJson(item)}\n`;
    if (chunk.length < CHUNK_CHARS) continue;
    yield encoder.encode(chunk);
    chunk = "";
  }
  yield encoder.encode(`${chunk}\n`);
}

/** Takes chunks only as fast as they are sent. `onError` gets what the source throws. */
export function toStream(
  source: Iterable<Uint8Array> | AsyncIterable<Uint8Array>,
  onError?: (error: unknown) => void,
): ReadableStream<Uint8Array> {
  const chunks = (async function* () {
    yield* source;
  })();
  return new ReadableStream({
    async pull(controller) {
      const { done, value } = await chunks.next().catch((error: unknown) => {
        onError?.(error);
        throw error;
      });
      if (done) controller.close();
      else controller.enqueue(value);
    },
    cancel: async () => void (await chunks.return()),
  });
}

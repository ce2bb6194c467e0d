// Stores what arrives as a stream: events, messages or a file.
import {
  type EventInput,
  type FileImportOptions,
  type FileImportResult,
  hasCode,
  importResultSchema,
  MinutebookError,
} from "@minutebook/core";
import type { ImportAudience, ImportedMessage, ImportResult, Space } from "@minutebook/engine";
import { chatOptionsOf, Spool } from "@minutebook/formats";
import { z } from "zod";
import type { Line } from "./http/lines.js";
import { HttpError, problemOf } from "./http/problem.js";
import { type Metrics, timed } from "./metrics.js";

const BATCH = { events: 1000, bytes: 500_000 };

export const ingestResultSchema = z.object({
  accepted: z.int(),
  duplicates: z.int(),
  erased: importResultSchema.shape.erased,
  head: z.int(),
});

type IngestResult = z.infer<typeof ingestResultSchema>;
type Lines = AsyncIterable<Line | "pause">;

/** Appends a stream of events as a series of commits. If one fails, the error says how many events came before it. */
export async function ingest(space: Space, lines: Lines, metrics: Metrics): Promise<IngestResult> {
  const counts: Omit<IngestResult, "head"> = { accepted: 0, duplicates: 0 };
  const stored = (): number => counts.accepted + counts.duplicates;
  const commit = async (events: EventInput[]): Promise<void> => {
    try {
      const receipts = await timed(metrics.appendSeconds, () => space.append(events));
      for (const { status } of receipts) {
        counts[status === "accepted" ? "accepted" : "duplicates"]++;
        if (status === "erased") counts.erased = (counts.erased ?? 0) + 1;
      }
    } catch (error) {
      // Headers add to a batch's size, by an amount that only the engine knows.
      if (!hasCode(error, "too_large") || error.index !== undefined || events.length === 1) {
        throw renumbered(error, stored());
      }
      await commit(events.slice(0, events.length >> 1));
      await commit(events.slice(events.length >> 1));
    }
  };

  let batch: EventInput[] = [];
  let bytes = 0;
  try {
    for await (const line of lines) {
      if (line !== "pause") {
        batch.push(line.value as EventInput);
        bytes += line.bytes;
        if (batch.length < BATCH.events && bytes < BATCH.bytes) continue;
      }
      if (batch.length > 0) await commit(batch);
      [batch, bytes] = [[], 0];
    }
    if (batch.length > 0) await commit(batch);
  } catch (error) {
    throw withStored(error, stored());
  }
  return { ...counts, head: await space.head() };
}

/** `Space.import` of a stream. */
export async function importLines(space: Space, lines: Lines, audience: ImportAudience): Promise<ImportResult> {
  let stored = 0;
  const messages = async function* (): AsyncGenerator<ImportedMessage> {
    for await (const line of lines) if (line !== "pause") yield line.value as ImportedMessage;
  };
  const onProgress = ({ imported, duplicates }: ImportResult): void => {
    stored = imported + duplicates;
  };
  return space
    .import(messages(), { ...audience, onProgress })
    .catch((error: unknown) => Promise.reject(withStored(error, stored)));
}

function renumbered(error: unknown, before: number): unknown {
  if (!(error instanceof MinutebookError) || error.index === undefined) return error;
  const index = before + error.index;
  const message = error.message.replace(/^Event \d+/, `Event ${index + 1}`);
  return new MinutebookError(error.code, message, { index, field: error.field });
}

/** The same problem, with how far the stream had come. */
function withStored(error: unknown, stored: number): unknown {
  if (!(error instanceof MinutebookError)) return error;
  const { detail, ...rest } = problemOf(error);
  const note = stored > 0 ? ` The first ${stored} of the stream are stored.` : "";
  return new HttpError(error.code, detail + note, { ...rest, stored });
}

type Bytes = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

/** A file is checked whole before any of it is stored, and a zip is read from its end. So it goes to disk first. */
export async function importUpload(
  space: Space,
  bytes: Bytes,
  { name = "The file", ...options }: FileImportOptions,
  { mostBytes, beforeStoring }: { mostBytes: number; beforeStoring(): Promise<unknown> },
): Promise<FileImportResult> {
  chatOptionsOf(options);
  const spool = await Spool.of(upTo(mostBytes, bytes));
  try {
    await beforeStoring();
    return await space.importFile(spool, { ...options, name });
  } finally {
    await spool.close();
  }
}

async function* upTo(mostBytes: number, bytes: Bytes): AsyncGenerator<Uint8Array> {
  let length = 0;
  for await (const chunk of bytes) {
    length += chunk.length;
    if (length > mostBytes) {
      const message = `The file is over the limit of ${mostBytes} bytes. Zip it, or use "minutebook import" on the server.`;
      throw new MinutebookError("too_large", message);
    }
    yield chunk;
  }
}

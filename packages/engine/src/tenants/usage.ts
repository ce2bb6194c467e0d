import { setImmediate } from "node:timers/promises";
import { messageOf, type SpaceUsage, toIso, type UsageOptions, usageOptionsSchema, validate } from "@minutebook/core";
import { statusFrom } from "../status.js";
import type { BookHandle, Services } from "./handle.js";

const SPACES_A_TURN = 200;

const MEASURES: Record<Exclude<UsageOptions["sort"], "name" | undefined>, (row: SpaceUsage) => number> = {
  bytes: ({ bytes }) => bytes,
  lag: ({ writerLag, embedderLag }) => writerLag + embedderLag,
  failures: ({ failedWindows, errors }) => failedWindows + errors.length,
};

export async function usage(book: BookHandle, input: UsageOptions): Promise<SpaceUsage[]> {
  const { services } = book;
  const { sort = "name", limit, ...range } = validate(usageOptionsSchema, input, "Options");
  const rows: SpaceUsage[] = [];
  for (const name of await book.spaces(sort === "name" ? { ...range, limit } : range)) {
    if (rows.push(usageOf(services, name)) % SPACES_A_TURN === 0) await setImmediate();
  }
  return sort === "name" ? rows : rows.sort((a, b) => MEASURES[sort](b) - MEASURES[sort](a)).slice(0, limit);
}

function usageOf(services: Services, space: string): SpaceUsage {
  const { views } = services.replica;
  const { head, bodyBytes, recordedAtMs } = views.evenIfHalted(space).row;
  const size = { space, events: head, bytes: bodyBytes, ...(head > 0 && { lastRecordedAt: toIso(recordedAtMs) }) };
  try {
    const { writer, embedder, projections = [] } = statusFrom(services.handle(space, {}), views.space(space));
    const errors = [...projections.map(({ error }) => error), writer.failed.at(-1)?.error, embedder.error];
    const work = { writerLag: writer.lag, embedderLag: embedder.lag, failedWindows: writer.failed.length };
    return { ...size, ...work, errors: errors.flatMap((error) => error || []) };
  } catch (error) {
    return { ...size, writerLag: 0, embedderLag: 0, failedWindows: 0, errors: [messageOf(error)] };
  }
}

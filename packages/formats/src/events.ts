import { APPENDABLE_TYPES, type Draft, parseEvent } from "@minutebook/core";
import { openFile } from "./files/bundle.js";
import type { InputFile } from "./files/source.js";
import { jsonRows } from "./json/rows.js";
import { showWhere, type Where } from "./where.js";

/** An event with where it came from, or the reason why a row was left out. */
export type EventItem = { where: Where; event: Draft } | { where: Where; skipped: string };

const STAMPS = new Set(["seq", "recordedAt", "key", "requires"]);

/**
 * Streams the events of JSON Lines, a JSON array or `{ "events": [] }`. Unlike a chat file's, their fields must be
 * spelled exactly: a mistyped `supports` that slid into metadata would leave a verdict that never falls.
 */
export async function* readEvents(path: InputFile, name = String(path)): AsyncGenerator<EventItem> {
  const layout = { holdsRows: (key: string) => key === "events", isRow: (fields: object) => "type" in fields };
  for await (const { fields, where } of jsonRows(openFile(path, name), layout)) {
    // What `minutebook events` printed can be appended again, less what belongs to the log that it came from.
    const isPrinted = "recordedAt" in fields;
    if (isPrinted && !APPENDABLE_TYPES.includes(String(fields.type))) {
      yield { where, skipped: "the engine's own events, which describe another log" };
      continue;
    }
    const given = Object.entries(fields).filter(([key, value]) => value !== null && !(isPrinted && STAMPS.has(key)));
    const input = Object.fromEntries(given);
    if ("speaker" in input && "text" in input) input.type ??= "message";
    yield { where, event: parseEvent(input, showWhere(where)) };
  }
}

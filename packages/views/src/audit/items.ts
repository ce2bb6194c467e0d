import { describeEvent, type Entry, type Item } from "@minutebook/core";
import { headerAt } from "../ledger/read.js";
import type { Lens } from "../runtime/lens.js";

const EXCERPT_CHARS = 200;

/** An event in one line: who, and the start of what it says. */
export function itemOf(lens: Lens, entry: Entry): Item {
  const { id, seq, type, erasedAt } = entry;
  const event = lens.event(entry);
  const fields: Partial<Record<string, unknown>> = event ?? {};
  const who = [fields.speaker, fields.owner, fields.reader, fields.actor].find((value) => typeof value === "string");
  const said = describeEvent(event ?? headerAt(lens.view, seq));
  const text = said !== undefined && said.length > EXCERPT_CHARS ? `${said.slice(0, EXCERPT_CHARS)}…` : said;
  return {
    id,
    seq,
    type,
    ...(who !== undefined && { who }),
    ...(text !== undefined && { text }),
    ...(erasedAt !== undefined && { erased: true }),
  };
}

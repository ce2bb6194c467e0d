import { type Entry, type Header, type Item, showRef } from "@minutebook/core";
import { headerAt } from "../ledger/read.js";
import type { Lens } from "../runtime/lens.js";

const EXCERPT_CHARS = 200;

/** An event in one line: who, and the start of what it says. */
export function itemOf(lens: Lens, entry: Entry): Item {
  const { id, seq, type, erasedAt } = entry;
  const fields: Partial<Record<string, unknown>> = lens.event(entry) ?? {};
  const first = (...keys: string[]): string | undefined =>
    keys.map((key) => fields[key]).find((value) => typeof value === "string");
  const who = first("speaker", "owner", "reader", "actor");
  const gist = type === "message" ? undefined : gistOf(headerAt(lens.view, seq));
  const words = first("text", "claim", "question", "note", "error", ...(type === "alias" ? ["name"] : []));
  const said = gist && words ? `${gist}: ${words}` : (gist ?? words);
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

function gistOf(header: Header): string | undefined {
  switch (header.type) {
    case "invalidation":
      return `${showRef(header.target)} ${header.reason}`;
    case "reinstatement":
      return `lifts ${header.invalidation}`;
    case "link":
      return `${header.relation}: ${header.between.join(" and ")}`;
    case "confirmation":
      return `confirms ${header.target.id}`;
    case "version":
      return `${header.name} is now ${header.version}`;
    case "dependency":
      return `${showRef(header.from)} rests on ${header.on.map(showRef).join(", ")}`;
    case "certificate":
      return header.decision;
    case "receipt":
      return header.read;
    case "policy":
      return `receipts ${header.receipts}`;
    default:
      return undefined;
  }
}

import { createHash } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { canonicalJson, type Entry } from "@minutebook/core";
import { digestedCompression } from "./certificates/rows.js";
import type { Lens } from "./runtime/lens.js";
import { recordRow } from "./state/records.js";
import { verdictRow } from "./tether/verdicts.js";
import { messageRow } from "./verbatim/messages.js";

const ROWS_A_TURN = 2000;

/**
 * SHA-256 of every row that the lens reaches, with its standing, in log order. It covers what the views say and not
 * how they are laid out, so it is the same on every node, after a rebuild, and in every release.
 */
export async function digestOf(lens: Lens): Promise<string> {
  const hash = createHash("sha256");
  for (let seq = 1; seq <= lens.position; seq++) {
    const entry = lens.entry(seq);
    const row = lens.reaches(entry) ? digestedRow(lens, entry) : undefined;
    if (row) hash.update(`${canonicalJson([entry.type, seq, entry.id, lens.standing(entry), row])}\n`);
    if (seq % ROWS_A_TURN === 0) await setImmediate();
  }
  return hash.digest("hex");
}

/** Fields are named one by one, so that a row may gain a field without changing any digest. */
const FIELDS = {
  message: "speaker speakerName text time kind channel replyTo audience supersedes callId attachments metadata".split(
    " ",
  ),
  record: "owner source layer text time supports chain matter".split(" "),
  verdict: "claim subject since supports alternatives lateSupports expiresAt".split(" "),
};

function digestedRow(lens: Lens, entry: Entry): unknown[] | undefined {
  const row = messageRow(lens, entry) ?? recordRow(lens, entry) ?? verdictRow(lens, entry);
  if (row) return FIELDS[entry.type as keyof typeof FIELDS].map((field) => Reflect.get(row, field));
  const alias = lens.eventOf("alias", entry);
  return alias ? [alias.speaker, alias.name] : digestedCompression(lens, entry);
}

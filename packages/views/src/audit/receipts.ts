import { type Entry, type Policy, type ReadReceipt, type ReceiptsOptions, toIso } from "@minutebook/core";
import { headerAt, positionAt, seqOf } from "../ledger/read.js";
import { eventsByType } from "../ledger/tables.js";
import type { Lens } from "../runtime/lens.js";
import { collect } from "../runtime/page.js";
import type { SpaceRows } from "../runtime/space.js";
import { check } from "../tether/causes.js";
import { standingAt } from "../tether/standing.js";
import { standings } from "../tether/tables.js";
import { standingFor } from "../tether/weighing.js";
import { copiesOf } from "./redaction.js";
import { basedOnReceipt, receiptsByKey, servedIn } from "./tables.js";

/** The policy in force at the head, which holds for reads of any position. */
export function policyOf({ view, row }: SpaceRows): Policy {
  const latest = eventsByType.last(view, ["policy"], row.head);
  const header = latest && headerAt(view, latest.seq);
  if (header?.type !== "policy") return { receipts: "on_request" };
  return { receipts: header.receipts, ...(header.summaries && { summaries: header.summaries }) };
}

/** What an API key's receipts have added to a space since a time. */
export function receiptsSince({ view, row }: SpaceRows, key: string, timeMs: number): { count: number; bytes: number } {
  const receipts = receiptsByKey.reader(view, [key], row.head);
  const earlier = receipts.rank(positionAt(view, row.head, timeMs));
  const total = (count: number): number => 1024 * (receipts.valueAt(count - 1) ?? 0);
  return { count: receipts.length - earlier, bytes: total(receipts.length) - total(earlier) };
}

/** In log order. */
export function listReceipts(lens: Lens, query: ReceiptsOptions): ReadReceipt[] {
  const { id, served, reader, withdrawn, after = 0, limit = Infinity } = query;
  const window = { after, through: lens.position };
  const pairs =
    id !== undefined
      ? [{ seq: seqOf(lens.view, id) }]
      : served !== undefined
        ? servedIn.forwards(lens.view, [seqOf(lens.view, served)], window)
        : eventsByType.forwards(lens.view, ["receipt"], window);
  return collect<{ seq: number }, ReadReceipt>(pairs, limit, ({ seq }) => {
    const entry = lens.entry(seq);
    const row = seq > after && lens.sees(entry) ? receiptRow(lens, entry) : undefined;
    if (!row || (reader ?? row.reader) !== row.reader) return undefined;
    if (served !== undefined && !row.served.includes(served)) return undefined;
    return withdrawn && row.withdrawn.length === 0 ? undefined : row;
  });
}

function receiptRow(lens: Lens, entry: Entry): ReadReceipt | undefined {
  const { view, position } = lens;
  const header = headerAt(view, entry.seq);
  if (header.type !== "receipt" || header.redacts !== undefined) return undefined;
  const { id, key, read, asOf, served } = header;
  const body = lens.eventOf("receipt", entry) ?? copiesOf(lens, id).at(-1);
  const withdrawn = served.flatMap((each) => {
    const seq = seqOf(view, each);
    if (standingAt(view, seq, asOf) !== "valid" || standingFor(lens, seq) === "valid") return [];
    const [cause] = check(lens, lens.entry(seq)).causes;
    return [{ id: each, since: standings.last(view, [seq], position)?.seq ?? seq, cause }];
  });
  const based = basedOnReceipt.forwards(view, [entry.seq], { through: position });
  return {
    id,
    seq: entry.seq,
    recordedAt: toIso(entry.recordedAtMs),
    ...(key !== undefined && { key }),
    read,
    asOf,
    served,
    ...(body?.reader !== undefined && { reader: body.reader }),
    ...(body ? { question: body.question, options: body.options, context: body.context } : { erased: true }),
    ...(body?.redacts !== undefined && { redacted: true }),
    withdrawn,
    verdicts: Array.from(based, ({ seq }) => lens.entry(seq).id),
  };
}

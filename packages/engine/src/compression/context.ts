import {
  type ContextOptions,
  type ContextResult,
  contextOptionsSchema,
  type RecallResult,
  type SummaryRow,
} from "@minutebook/core";
import { costOf, countTokens, Lines } from "@minutebook/recall";
import { eventsByType, type Lens, messageRow, messageTest, servedSummariesOf } from "@minutebook/views";
import { CONTEXT, withReadReceipt } from "../audit/receipts.js";
import type { SpaceHandle } from "../handle.js";
import { type Line, noteOn, SummaryLines } from "./lines.js";

const BUDGET = 4000;
/** So that a read does not cost as much as the whole history. */
const MOST_COUNTED = 10_000;
/** How many of recall's best messages bring their summaries. */
const LEADS = 3;
const HEADING = "Summaries of the conversation around them:";

/** A message, or the summaries under one heading with the messages that stand among them. */
interface Block {
  text: string;
  run: SummaryRow[];
  among: Required<Line>[];
}

export async function contextIn(handle: SpaceHandle<"chat">, input: ContextOptions): Promise<ContextResult> {
  // A compressor of the caller's may have changed since it was certified.
  if (handle.services.options.compressors) await (await import("./compressors.js")).announceVersions(handle);
  return withReadReceipt(handle, CONTEXT, { question: "", schema: contextOptionsSchema, input }, contextOf);
}

/** Walks back from the end of the stretch until the budget is spent, so what is given has no gap. */
function contextOf(lens: Lens, options: ContextOptions): ContextResult {
  const { budget = BUDGET, channel, after = 0, before = Infinity, certifiedOnly } = options;
  const [passes, originals, summaries] = [messageTest(lens, { channel }), new Lines(lens), new SummaryLines(lens)];
  const given = new Set<string>();
  const isFree = ({ id }: { id: string }): boolean => {
    const seq = lens.find(id)?.seq ?? 0;
    return seq > after && seq < before && !given.has(id);
  };
  const items: ContextResult["items"] = [];
  // The latest first.
  const blocks: Block[] = [];
  // The earliest summaries of each channel so far, and the seq at which they start.
  const hosts = new Map<string | undefined, { block: Block; from: number }>();
  // Under a budget that is too small for one summary, the latest of its messages are better than nothing.
  const isAffordable = (row: SummaryRow): boolean => items.length > 0 || costOf(summaries.show([row])) <= budget;
  const fits = (row: SummaryRow): boolean =>
    (row.certified || !certifiedOnly) && row.supports.every(isFree) && isAffordable(row);
  let { recent = 0 } = options;
  let left = budget;
  let next: number | undefined;
  let [omitted, isCut] = [0, false];
  const through = Math.min(before - 1, lens.position);
  for (const { seq } of eventsByType.backwards(lens.view, ["message"], { after, through })) {
    const entry = lens.entry(seq);
    if (given.has(entry.id) || !passes(seq)) continue;
    if (next !== undefined && ++omitted === MOST_COUNTED) break;
    const row = next === undefined ? messageRow(lens, entry) : undefined;
    if (!row) continue;
    const summary = recent-- > 0 ? undefined : [...servedSummariesOf(lens, seq)].find(fits);
    const latest = blocks.at(-1);
    const joined = summary && latest && summaries.joins(summary, latest.run) ? latest : undefined;
    const run = summary ? [summary, ...(joined?.run ?? [])] : [];
    let text = summary ? summaries.show(run) : originals.message(row);
    // A message that is over the whole budget is cut short, or no page could ever get past it.
    for (let length = row.text.length; !summary && items.length === 0 && costOf(text) > left && length > 24; ) {
      length = Math.floor(length * 0.8);
      [text, isCut] = [originals.message(row, length), true];
    }
    const cost = costOf(text) - (joined ? costOf(joined.text) : 0);
    if (cost > left) {
      [next, omitted] = [seq + 1, 1];
      continue;
    }
    left -= cost;
    const host = hosts.get(row.channel);
    const block = Object.assign(joined ?? { among: [] }, { text, run });
    if (!summary && host && host.from < seq) host.block.among.push({ seq, text });
    else if (!joined) blocks.push(block);
    if (summary) hosts.set(row.channel, { block, from: lens.find(summary.supports[0]?.id ?? "")?.seq ?? seq });
    const messages = (summary?.supports ?? [row]).map(({ id }) => id);
    for (const id of messages) given.add(id);
    items.push({ id: (summary ?? row).id, kind: summary ? summaries.kindOf(summary) : "original", messages });
  }
  const context = blocks
    .reverse()
    .map(({ text, run, among }) => (among.length > 0 ? summaries.show(run, among) : text))
    .join("\n");
  items.reverse();
  return {
    asOf: lens.position,
    context,
    tokens: countTokens(context),
    items,
    omitted,
    note: noteOn({ items, omitted }, omitted < MOST_COUNTED, isCut && items.length > 0),
    ...(next !== undefined && { before: next }),
  };
}

/** Adds the summaries that hold the best messages. They take only the budget that the evidence itself has left. */
export function withSummaries(lens: Lens, result: RecallResult, budget = Infinity): RecallResult {
  const leads = result.messages.slice(0, LEADS).flatMap(({ seq }) => [...servedSummariesOf(lens, seq)].slice(0, 1));
  const summaries = [...new Map(leads.map((row) => [row.id, row])).values()];
  const lines = new SummaryLines(lens);
  let left = budget - costOf(result.context) - costOf(HEADING);
  const shown = summaries.flatMap((row) => {
    const line = lines.show([row]);
    if (costOf(line) > left) return [];
    left -= costOf(line);
    return [{ id: row.id, line }];
  });
  if (shown.length === 0) return { ...result, summaries };
  const context = [result.context, HEADING, ...shown.map(({ line }) => line)].join("\n");
  return { ...result, summaries, context, cited: [...result.cited, ...shown.map(({ id }) => id)] };
}

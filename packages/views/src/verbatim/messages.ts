import {
  type Entry,
  filterTest,
  type MessageFilter,
  type MessageRow,
  MinutebookError,
  quote,
  toIso,
} from "@minutebook/core";
import { envelopeAt } from "../ledger/read.js";
import { eventsByType } from "../ledger/tables.js";
import { rosterOf } from "../people/roster.js";
import type { Lens } from "../runtime/lens.js";
import { collect, merge } from "../runtime/page.js";
import type { Window } from "../runtime/series.js";
import { messageFacts, messagesByCall, messagesByChannel, messagesBySpeaker } from "./tables.js";
import { threadOf } from "./threads.js";

const PAGE = 100;

/** Undefined if it is not a message, or its body is gone. */
export function messageRow(lens: Lens, entry: Entry): MessageRow | undefined {
  const event = lens.eventOf("message", entry);
  if (!event) return undefined;
  const { type, recordedAt, key, requires, id, seq, ...fields } = event;
  return { id, seq, ...fields, time: toIso(entry.timeMs), kind: fields.kind ?? "speech" };
}

/** The text of a message, for half the cost of its row. Undefined if its body is gone. */
export function messageText({ view }: Lens, seq: number): string | undefined {
  const { body } = envelopeAt(view, seq);
  return body === null ? undefined : (JSON.parse(body) as MessageRow).text;
}

/** Whether a message is served and passes a filter. Its text is read only if the filter names metadata. */
export function messageTest(
  lens: Lens,
  { channel, speaker, kind, metadata }: MessageFilter = {},
): (seq: number) => boolean {
  const speakers = speaker === undefined ? undefined : new Set(rosterOf(lens).identitiesOf(speaker));
  const matches = metadata && filterTest(metadata, "metadata");
  return (seq) => {
    const facts = lens.view.get(messageFacts, [seq]);
    if (!facts || (speakers && !speakers.has(facts.speaker))) return false;
    if ((channel ?? facts.channel) !== facts.channel || (kind ?? facts.kind) !== facts.kind) return false;
    const entry = lens.entry(seq);
    if (!lens.serves(entry)) return false;
    return !matches || matches(lens.eventOf("message", entry)?.metadata ?? {});
  };
}

export interface MessageQuery extends MessageFilter {
  thread?: string;
  callId?: string;
  before?: number | string;
  after?: number;
  limit?: number;
}

/** A page of the transcript in log order: the first after `after` if that is given, else the last. */
export function listMessages(lens: Lens, query: MessageQuery = {}): MessageRow[] {
  const { before = Infinity, after, limit = PAGE, callId } = query;
  const end = typeof before === "string" ? lens.find(before)?.seq : before;
  if (end === undefined) {
    throw new MinutebookError(
      "not_found",
      `"before" names ${quote(String(before))}, which is not an event of this space.`,
    );
  }
  const direction = after === undefined ? "backwards" : "forwards";
  const passes = messageTest(lens, query);
  const window = { after, through: Math.min(end - 1, lens.position) };
  const rows = collect(candidates(lens, query, window, direction), limit, ({ seq }) => {
    const row = passes(seq) ? messageRow(lens, lens.entry(seq)) : undefined;
    return callId === undefined || row?.callId === callId ? row : undefined;
  });
  return direction === "backwards" ? rows.reverse() : rows;
}

function candidates(
  lens: Lens,
  { thread, callId, speaker, channel }: MessageQuery,
  window: Window,
  direction: "forwards" | "backwards",
): Iterable<{ seq: number }> {
  if (thread !== undefined) {
    const members = threadOf(lens, thread).filter(({ seq }) => seq > (window.after ?? 0) && seq <= window.through);
    return direction === "forwards" ? members : members.reverse();
  }
  if (callId !== undefined) return messagesByCall[direction](lens.view, [callId], window);
  if (speaker !== undefined) {
    const lists = rosterOf(lens)
      .identitiesOf(speaker)
      .map((id) => messagesBySpeaker[direction](lens.view, [id], window));
    return merge(lists, direction === "forwards" ? 1 : -1);
  }
  if (channel !== undefined) return messagesByChannel[direction](lens.view, [channel], window);
  return eventsByType[direction](lens.view, ["message"], window);
}

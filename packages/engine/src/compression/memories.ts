import { CHARS_A_TOKEN, charsOf, cut, type Memory } from "@minutebook/certify";
import type { MessageRow } from "@minutebook/core";
import {
  entryById,
  eventsByType,
  isKeptFromWriters,
  type Lens,
  laneMessages,
  maskSecrets,
  messageRow,
} from "@minutebook/views";

/** A longer message is a document rather than a turn of talk, and is always served as it is. */
const MOST_MESSAGE_CHARS = 16_384;

/** The lanes that have had a message since `after`. A memory keeps to one, so it has one channel and one audience. */
export function lanesSince(lens: Lens, after: number): Set<string> {
  const lanes = new Set<string>();
  for (const { seq } of eventsByType.forwards(lens.view, ["message"], { after, through: lens.position })) {
    const { lane } = lens.entry(seq);
    if (lane !== undefined) lanes.add(lane);
  }
  return lanes;
}

/**
 * Cuts the messages of a lane that stand into memories, passing over those that `isTaken`. The last stretch may still
 * grow, so it waits until it is full. One that is hemmed in never will, and counts from half the size.
 */
export function* memoriesOfLane(
  lens: Lens,
  lane: string,
  tokens: number,
  { after = 0, isTaken }: { after?: number; isTaken?(seq: number): boolean } = {},
): Generator<MessageRow[]> {
  const seqs = laneMessages.forwards(lens.view, [lane], { after, through: lens.position });
  let ended = false;
  function* run(): Generator<MessageRow> {
    for (let next = seqs.next(); !next.done; next = seqs.next()) {
      const entry = lens.entry(next.value.seq);
      if (!lens.serves(entry) || isKeptFromWriters(lens.view, entry.seq)) continue;
      if (isTaken?.(entry.seq)) return;
      const row = messageRow(lens, entry);
      if (row && row.text.length <= MOST_MESSAGE_CHARS && !holdsSecret(lens, lane, row)) yield row;
    }
    ended = true;
  }
  while (!ended) {
    for (const { turns, full } of cut(run(), tokens, shownChars)) {
      const chars = turns.reduce((sum, row) => sum + shownChars(row), 0);
      if (full || (!ended && chars * 2 >= tokens * CHARS_A_TOKEN)) yield turns;
    }
  }
}

/** Such a message is left out, not masked, so that a summary can always be scored again against what it cites. */
function holdsSecret(lens: Lens, lane: string, { seq, text }: MessageRow): boolean {
  const before = laneMessages.last(lens.view, [lane], seq - 1);
  return maskSecrets(text, before && messageRow(lens, lens.entry(before.seq))?.text) !== text;
}

function shownChars({ speaker, speakerName = speaker, text }: MessageRow): number {
  return charsOf({ speaker: speakerName, text });
}

/** Anyone can choose a display name, so one that two speakers bear is shown with the identity. */
export function memoryOf(lens: Lens, rows: readonly MessageRow[]): Memory {
  const shown = ({ speaker, speakerName = speaker }: MessageRow): string => speakerName;
  return rows.map((row) => {
    const name = shown(row);
    const shared = rows.some(
      (other) => other.speaker !== row.speaker && shown(other).toLowerCase() === name.toLowerCase(),
    );
    const answered = row.replyTo === undefined ? undefined : entryById(lens.view, row.replyTo);
    const local = new Date(Date.parse(row.time) + (row.utcOffsetMinutes ?? 0) * 60_000);
    return {
      source: row.seq,
      speaker: shared && name !== row.speaker ? `${name} <${row.speaker}>` : name,
      day: local.toISOString().slice(0, 10),
      text: row.text,
      replyTo: answered && answered.seq < row.seq ? answered.seq : undefined,
    };
  });
}

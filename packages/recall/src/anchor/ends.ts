import { eventsByType, INDEXES, messagesBySpeaker, type SeriesReader } from "@minutebook/views";
import type { Inquiry } from "../inquiry.js";
import type { Ranked } from "./ranked.js";
import type { Transcript, Turn } from "./transcript.js";

/** There is no index by time, and an import may bring old messages late. So both ends of a list are looked at, this far. */
const SCAN = 10_000;

/** For a question about the first or the last: the messages that meet all its terms, speakers and period, from that end. */
export function turnsInOrder({ lens, roster, plan, k }: Inquiry, transcript: Transcript): Turn[] {
  const { order, period } = plan;
  if (!order) return [];
  const { view, position } = lens;
  const speakers = order.speakers.flatMap(({ id }) => roster.identitiesOf(id));
  // A message must be in one list of each group.
  const groups = [
    ...order.terms.map((term) => [INDEXES.message.postings.reader(view, [term], position)]),
    speakers.length > 0
      ? speakers.map((id) => messagesBySpeaker.reader(view, [id], position))
      : [eventsByType.reader(view, ["message"], position)],
  ].sort((a, b) => sizeOf(a) - sizeOf(b));
  const sign = order.from === "first" ? 1 : -1;
  const entries = [...new Set(groups[0]?.flatMap(endsOf))]
    .filter((seq) => groups.every((lists) => lists.some((list) => list.seqAt(list.rank(seq) - 1) === seq)))
    .map((seq) => lens.entry(seq))
    .filter(({ timeMs }) => !period || (timeMs >= period.from && timeMs < period.to))
    .sort((a, b) => sign * (a.timeMs - b.timeMs || (a.chain ?? a.seq) - (b.chain ?? b.seq)));

  // A matter may also be spoken of in other words, so half of the places are left to the ranking.
  const most = order.terms.length > 0 ? Math.ceil(k / 2) : k;
  const turns: Turn[] = [];
  for (const { seq } of entries) {
    const turn = transcript.turn(seq);
    if (turn && turns.push(turn) === most) break;
  }
  return turns;
}

function sizeOf(lists: readonly SeriesReader[]): number {
  return lists.reduce((sum, { length }) => sum + length, 0);
}

function endsOf(list: SeriesReader): number[] {
  const skipped = Math.max(0, list.length - 2 * SCAN);
  return Array.from({ length: list.length - skipped }, (_, at) => list.seqAt(at < SCAN ? at : at + skipped) as number);
}

/** Puts `leaders` first as they stand. What that adds to their scores counts as `time`. */
export function ledBy(leaders: readonly Ranked[], ranked: Ranked[]): Ranked[] {
  if (leaders.length === 0) return ranked;
  const rest = ranked.filter(({ turn }) => !leaders.some((leader) => leader.turn === turn));
  const raised = leaders.map((leader, at) => {
    const score = (ranked[0]?.score ?? 0) + leaders.length - at;
    return { ...leader, score, parts: { ...leader.parts, time: (leader.parts.time ?? 0) + score - leader.score } };
  });
  return [...raised, ...rest];
}

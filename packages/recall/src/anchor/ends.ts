import type { Query } from "../query.js";
import { inOrderOfTime, type Turn } from "./transcript.js";

/** There is no index by time, and an import may bring old messages late. So both ends of a list are looked at, this far. */
const SCAN = 10_000;

/** For a question about the first or the last: the messages that meet all its terms, speakers and period, from that end. */
export function turnsInOrder({ lens, roster, transcript, plan, k }: Query): Turn[] {
  const { order, period } = plan;
  if (!order) return [];
  const speakers = order.speakers.flatMap(({ id }) => roster.identitiesOf(id));
  const conditions = [
    ...order.terms.map((term) => transcript.holding([term])),
    speakers.length > 0 ? transcript.saidBy(speakers) : transcript.all,
  ].sort((a, b) => a.size - b.size);
  const [narrowest = transcript.all] = conditions;
  const entries = [...new Set([...narrowest.oldest(SCAN), ...narrowest.newest(SCAN)])]
    .filter((seq) => conditions.every((condition) => condition.has(seq)))
    .map((seq) => lens.entry(seq))
    .filter(({ timeMs }) => !period || (timeMs >= period.from && timeMs < period.to))
    .sort(inOrderOfTime);
  if (order.from === "last") entries.reverse();
  // A matter may also be spoken of in other words, so half of the places are left to the ranking.
  return transcript.take(
    entries.map(({ seq }) => seq),
    order.terms.length > 0 ? Math.ceil(k / 2) : k,
  );
}

/* A group that meets now and then, such as a class, a board or a game, dates things by the meeting. */
import { eventsByType, type Lens } from "@minutebook/views";
import type { Stretch } from "./period.js";

const ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth".split(" ");
const SITTING = "(?:session|meeting|conversation|lesson)s?";
const NAMED = new RegExp(
  `\\b${SITTING} (\\d\\d?(?:(?:,| and| or) \\d\\d?){0,3})\\b|\\b(${ORDINALS.join("|")}|\\d\\d?(?=st|nd|rd|th))\\w{0,2} ${SITTING}\\b`,
  "gi",
);
/** Talk that goes on after a lunch is the same meeting, and talk after a night is not. */
const BREAK_MS = 8 * 3_600_000;
const MOST_NAMED = 4;
const MOST_SCANNED = 10_000;

/** The sittings that a question names by number: "in session 3", "our second meeting". */
export function sittingsNamed(question: string, first: (count: number) => Stretch[]): Stretch[] {
  const numbers = [...question.matchAll(NAMED)].flatMap(([, list, ordinal = ""]) =>
    list ? list.split(/\D+/).map(Number) : Number(ordinal) || ORDINALS.indexOf(ordinal.toLowerCase()) + 1,
  );
  const named = [...new Set(numbers)].slice(0, MOST_NAMED);
  const all = named.length > 0 ? first(Math.max(...named)) : [];
  return named.flatMap((number) => all[number - 1] ?? []);
}

/** The first sittings of the messages that the viewer may see, in the order of the log. */
export function firstSittings(lens: Lens, count: number): Stretch[] {
  const sittings: Stretch[] = [];
  let scanned = 0;
  for (const { seq } of eventsByType.forwards(lens.view, ["message"], { through: lens.position })) {
    const entry = lens.entry(seq);
    if (++scanned > MOST_SCANNED) break;
    if (!lens.reaches(entry) || entry.chain !== undefined) continue;
    const last = sittings.at(-1);
    if (last && entry.timeMs < last.to + BREAK_MS) last.to = Math.max(last.to, entry.timeMs + 1);
    else if (sittings.length < count) sittings.push({ from: entry.timeMs, to: entry.timeMs + 1 });
    else break;
  }
  return sittings;
}

import type { Ranked } from "./ranked.js";
import type { Transcript, Turn } from "./transcript.js";

const MOST_ROUNDS = 2;
const LONGEST_ROUND = 40;
/** How much of the question a message must hold, by words or by meaning, to count as having put it. */
const ALIKE = 0.5;

/** How far after a question the last of so many people may answer it. */
export function roundLength(people: number): number {
  return Math.min(2 * people, LONGEST_ROUND);
}

/** Where someone put the same question to the group: the first thing that each other person said after it. */
export function answersInRounds(transcript: Transcript, ranked: readonly Ranked[], people: number): Set<Turn> {
  const asked = ranked.filter(
    ({ row, coverage, cosine = 0 }) => Math.max(coverage, cosine) >= ALIKE && /[?？؟]/.test(row.text),
  );
  const answers = new Set<Turn>();
  for (const { turn } of asked.slice(0, MOST_ROUNDS)) {
    const heard = new Set([turn.speaker]);
    for (let offset = 1; offset <= roundLength(people); offset++) {
      const next = transcript.beside(turn, offset);
      if (next && !heard.has(next.speaker)) answers.add(next);
      if (next) heard.add(next.speaker);
    }
  }
  return answers;
}

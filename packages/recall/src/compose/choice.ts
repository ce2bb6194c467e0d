/* Which of the ranked messages a budget is spent on, and how much of each. */
import type { MessageRow } from "@minutebook/core";
import { type Passage, termsOf } from "@minutebook/views";
import type { Ranked, WithRow } from "../anchor/ranked.js";
import { sameSession, type Transcript, type Turn } from "../anchor/transcript.js";
import type { Plan } from "../plan/plan.js";
import { isRelated } from "../relevance.js";

/** A message as a context takes it. */
export interface Choice {
  row: MessageRow;
  passage: Passage | undefined;
  /** The seqs of the turns around it that it needs. */
  needs: readonly number[];
  /** The seqs of the turns after it, which are wanted later. */
  sequel: readonly number[];
  /** One that is only `possible` is not worth the room of the newer statements that it would have to bring. */
  bearing: "likely" | "possible" | "none";
}

/** The best messages are shown whole. Any other takes at most about a seventh of a budget. */
const WHOLE = 2;
const CHARS_PER_BUDGET_TOKEN = 0.5;
const LEAST_EXCERPT_CHARS = 400;
/** Scores are log-odds, so a message this far behind the best is about a fiftieth as likely to be evidence. */
const FAR_BEHIND = 4;
/** The talk goes on for so many turns around so many of the best messages. */
const AROUND = { turns: 3, best: 3 };
/** The share of the best match that a message far behind must reach itself. */
const NEAR_BEST = 0.6;
/** A matter is often raised in one turn and settled in the next few, in other words: "fine, mine". */
const SEQUEL = { turns: 4, chars: 100 };
/** A longer message says what it is about. */
const ELLIPTICAL_CHARS = 60;
const SENTENCE = /[^\n]*?(?:[.!?]\s+|[。！？]|\n+|$)/g;

/**
 * `found` is best first. With a `transcript` the caller has asked for no number of messages. Then each brings the turns
 * that it needs, and a budget is left unspent rather than padded.
 */
export function choicesOf(
  found: readonly WithRow<Ranked>[],
  plan: Plan,
  budget = Infinity,
  transcript?: Transcript,
): Choice[] {
  const length = Math.max(LEAST_EXCERPT_CHARS, budget * CHARS_PER_BUDGET_TOKEN);
  const most = (measure: (message: Ranked) => number): number => Math.max(...found.map(measure));
  const top = {
    score: most(({ score }) => score),
    coverage: most(({ coverage }) => coverage),
    cosine: most(({ cosine = 0 }) => cosine),
  };
  const isLikely = ({ score }: Ranked): boolean => top.score - score < FAR_BEHIND;
  const best = found.slice(0, AROUND.best).filter(isLikely);
  const isPossible = ({ turn: own, coverage, cosine = 0 }: Ranked): boolean =>
    (isRelated({ coverage, cosine }) && (coverage > NEAR_BEST * top.coverage || cosine > NEAR_BEST * top.cosine)) ||
    best.some(({ turn }) => sameSession(turn, own) && Math.abs(turn.index - own.index) <= AROUND.turns) ||
    // What was said later may be a change in other words, which the Writer has missed or not yet read.
    best.some(({ turn }) => own.entry.timeMs >= turn.entry.timeMs);
  return found.map((message, rank) => {
    const { row, span, text, turn } = message;
    const isLong = rank >= WHOLE && text.length > length;
    const bearing = !transcript || isLikely(message) ? "likely" : isPossible(message) ? "possible" : "none";
    return {
      row,
      passage: (isLong && excerptOf(row.text, span ?? { start: 0, end: text.length }, plan, length)) || span,
      needs: transcript && bearing !== "none" ? neededBy(turn, transcript) : [],
      sequel: transcript && rank === 0 ? sequelOf(turn, transcript) : [],
      bearing,
    };
  });
}

function sequelOf(turn: Turn, transcript: Transcript): number[] {
  const after = Array.from({ length: SEQUEL.turns }, (_, at) => transcript.beside(turn, at + 1) ?? []).flat();
  return after.filter((each) => (transcript.text(each)?.length ?? 0) <= SEQUEL.chars).map(({ seq }) => seq);
}

/** A short answer and its question each need the other. Returns the seqs of those that go with this turn. */
function neededBy(turn: Turn, transcript: Transcript): number[] {
  const answers = (answer: Turn, question: Turn): boolean =>
    (answer.replyTo === question.entry.id || transcript.isQuestion(question)) &&
    (transcript.text(answer)?.length ?? 0) <= ELLIPTICAL_CHARS;
  const before = transcript.parent(turn) ?? transcript.beside(turn, -1);
  const after = transcript.replies(turn)[0] ?? transcript.beside(turn, 1);
  return [
    ...(before && answers(turn, before) ? [before.seq] : []),
    ...(after && answers(after, turn) ? [after.seq] : []),
  ];
}

/**
 * The run of whole sentences of a passage, within `length`, that holds the most of a question. Of equal runs, one that
 * opens with a match is taken, since an answer follows the words that announce it. Undefined if no sentence is so short.
 */
function excerptOf(text: string, passage: Passage, { terms, related }: Plan, length: number): Passage | undefined {
  const sentences = Array.from(text.slice(passage.start, passage.end).matchAll(SENTENCE), ({ 0: words, index }) => ({
    start: passage.start + index,
    end: passage.start + index + words.trimEnd().length,
    terms: termsOf(words),
  }));
  const worthOf = (said: string[]): number =>
    [...new Set(said)].reduce((sum, term) => sum + (terms.get(term) ?? (related.get(term)?.likeness ?? 0) / 2), 0);
  let [best, most]: [Passage | undefined, number] = [undefined, -1];
  for (const [at, { start, terms: opening }] of sentences.entries()) {
    const run = sentences.slice(at).filter(({ end }) => end - start <= length);
    const end = Math.max(start, ...run.map((each) => each.end));
    const worth = worthOf(run.flatMap((each) => each.terms)) + 0.01 * Math.sign(worthOf(opening));
    if (end > start && worth > most) [best, most] = [{ start, end }, worth];
  }
  return best;
}

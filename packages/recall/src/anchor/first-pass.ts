/* Scores a whole pool from the indexes alone, without reading a message. */
import { matchWords, statisticsOf, type TermMatch } from "@minutebook/views";
import type { FoundRecord } from "../derived/records.js";
import { BM25, type Inquiry } from "../inquiry.js";
import type { Stretch } from "../plan/period.js";
import type { Columns, Table } from "../ranker/features.js";
import { rank } from "../ranker/ranker.js";
import { importance } from "../relevance.js";
import type { Pool } from "./pool.js";
import type { Candidate } from "./ranked.js";
import { column, greatestOf, relative, Surroundings } from "./surroundings.js";
import type { Voice } from "./voices.js";

export interface FirstPass extends Table {
  /** Best first. */
  candidates: Candidate[];
  scores: Float64Array;
  surroundings: Surroundings;
  /** A cosine in the unit of `meaning`. */
  standardised(cosine: number): number;
}

/** The unit of `meaning`, in deviations above the mean cosine, and how much of it lends weight to a neighbour. */
const FAR_ABOVE = 2.5;
const NOTABLE = 0.6;
const DAY_MS = 86_400_000;

export function firstPass(inquiry: Inquiry, pool: Pool, voices: Voice[], records: FoundRecord[]): FirstPass {
  const { plan } = inquiry;
  const { turns } = pool;
  const surroundings = new Surroundings(pool);
  const words = byWords(inquiry, pool, surroundings);
  const meaning = byMeaning(inquiry, pool, surroundings, words.columns.words);
  const people = byPeople(inquiry, pool, surroundings, voices);
  const stretches = plan.period ? [plan.period] : plan.sittings;
  const period = column(turns.length, (at) => nearness(turns[at]?.entry.timeMs as number, stretches));
  const table: Table = {
    question: {
      ...plan.traits,
      history: Number(plan.history),
      broad: Number(plan.broad),
      namesOne: Number(voices.length > 0),
      namesSeveral: Number(voices.length > 1),
      terms: Math.log1p(Math.min(plan.terms.size, 16)),
      bestCoverage: greatestOf(words.columns.coverage),
      bestMeaning: Math.min(3, greatestOf(meaning.columns.meaning ?? [])),
    },
    columns: { ...words.columns, ...meaning.columns, ...people, period, ...byRecords(pool, voices, records) },
  };
  const candidates = turns.map((turn, at): Candidate => {
    const [hit, coverage] = [meaning.hits[at], words.columns.coverage[at] as number];
    return {
      turn,
      at,
      passage: (coverage >= 0.3 || !hit ? words.passages[at] : hit.passage) ?? 0,
      coverage,
      coverageNear: words.coverageNear[at] as number,
      cosine: hit?.score,
      isByNamed: Boolean(people.speaker?.[at]),
      mentions: Boolean(people.mention?.[at]),
      isInPeriod: period[at] === 1,
    };
  });
  const { scores } = rank(inquiry, "first", table, candidates);
  candidates.sort((a, b) => (scores[b.at] as number) - (scores[a.at] as number) || b.turn.seq - a.turn.seq);
  return { ...table, candidates, scores, surroundings, standardised: meaning.standardised };
}

function byWords({ lens, plan, signals }: Inquiry, { seqs }: Pool, around: Surroundings) {
  const match = (terms: ReadonlyMap<string, number>): ReturnType<typeof matchWords> =>
    matchWords(lens, "message", signals.has("words") ? terms : new Map(), seqs, BM25);
  const { terms, scores, passages } = match(plan.terms);
  const whole = terms.reduce((sum, term) => sum + importance(term), 0);
  const shares = new Map(terms.map((each) => [each.term, importance(each) / whole]));
  const sumOver = (weightOf: (term: TermMatch) => number, present: (term: TermMatch) => ArrayLike<number>) => {
    const sums = new Float64Array(seqs.length);
    for (const term of terms.filter(({ share }) => share > 0)) {
      const [weight, values] = [weightOf(term), present(term)];
      for (let at = 0; at < sums.length; at++) sums[at] = (sums[at] as number) + weight * (values[at] as number);
    }
    return sums;
  };
  const shareOf = ({ term }: TermMatch): number => shares.get(term) as number;
  const within = (reach: number): Float64Array => {
    const present = ({ holds }: TermMatch): Float64Array => saturated(around.spread(holds, reach));
    return around.threaded(relative(sumOver(({ idf }) => idf, present)));
  };

  // A term that a message lacks counts as far as the likest of its own does.
  const likest = new Map(terms.map(({ term }) => [term, new Float64Array(seqs.length)]));
  for (const { term, holds, share } of match(new Map([...plan.related.keys()].map((each) => [each, 1]))).terms) {
    if (share === 0) continue;
    const { to, likeness } = plan.related.get(term) as { to: string; likeness: number };
    const [values, value] = [likest.get(to), likeness * Math.min(1, rarity(share))];
    for (let at = holds.indexOf(1); values && at >= 0; at = holds.indexOf(1, at + 1)) {
      values[at] = Math.max(values[at] as number, value);
    }
  }
  const relatedWords = new Float64Array(seqs.length);
  const rarestWord = new Float64Array(seqs.length);
  for (const { term, holds, share, weight } of terms) {
    const [values, part, rare] = [likest.get(term) as Float64Array, shares.get(term) as number, weight * rarity(share)];
    for (let at = 0; at < seqs.length; at++) {
      if (holds[at]) rarestWord[at] = Math.max(rarestWord[at] as number, rare);
      else relatedWords[at] = (relatedWords[at] as number) + part * (values[at] as number);
    }
  }
  const words = relative(scores);
  const coverage = sumOver(shareOf, ({ holds }) => holds);
  const wordsBefore = around.before(words);
  const columns = {
    words,
    coverage,
    rarestWord,
    // With the words themselves, so that a like word can never count for more than the one that was asked for.
    relatedWords: relatedWords.map((value, at) => value + (coverage[at] as number)),
    wordsBefore,
    wordsTwoBefore: around.threaded(around.before(wordsBefore), words),
    wordsAfter: around.after(words),
    wordsNear: within(2),
    wordsAround: within(8),
    wordsWide: within(24),
    relatedNear: around.others(relatedWords, 2),
  } satisfies Columns;
  const near = sumOver(shareOf, ({ holds }) => around.spread(holds, 2).map((count) => Math.min(1, count)));
  return { columns, passages, coverageNear: around.threaded(near) };
}

function byMeaning({ lens, meaning: { among } }: Inquiry, pool: Pool, around: Surroundings, words: Float64Array) {
  const hits = pool.seqs.map((seq) => among?.message.of(seq));
  const { mean = 0, deviation = 0 } = among?.message.spread(statisticsOf(lens, "message").hidden) ?? {};
  const standardised = (cosine: number): number => (cosine - mean) / (FAR_ABOVE * deviation || 1);
  if (!among) return { columns: {} as Columns, hits, standardised };
  // A message that the embedder has not reached is taken to mean what its words suggest.
  const meaning = words.map((byWords, at) => (hits[at] ? standardised(hits[at].score) : byWords));
  const notable = meaning.map((value) => Math.max(0, value - NOTABLE));
  const excess = column(hits.length, (at) => Math.max(0, (hits[at]?.score ?? -1) - pool.meaningFloor));
  const columns: Columns = {
    meaning,
    meaningOfBest: relative(notable),
    meaningBefore: around.before(notable),
    meaningAfter: around.after(notable),
    meaningNear: around.others(notable, 2),
    meaningAround: around.threaded(relative(around.spread(excess, 8))),
    meaningWide: around.threaded(relative(around.spread(excess, 24))),
  };
  return { columns, hits, standardised };
}

function byPeople({ lens, plan }: Inquiry, { turns, seqs }: Pool, around: Surroundings, voices: Voice[]): Columns {
  if (voices.length === 0) return {};
  const names = matchWords(lens, "message", new Map(plan.names.map((term) => [term, 1])), seqs, BM25).terms;
  const whose = turns.map(({ speaker }) => voices.findIndex(({ identities }) => identities.has(speaker)));
  const of = (value: (at: number) => number): Float64Array => column(turns.length, value);
  const speaker = of((at) => Number(whose[at] !== -1));
  const columns: Columns = {
    speaker,
    subject: of((at) => Number(whose[at] !== -1 && (whose[at] as number) < plan.subjects)),
    rareSpeaker: of((at) => rarity(voices[whose[at] as number]?.share ?? 1)),
    mention: of((at) => names.reduce((most, { holds, share }) => Math.max(most, holds[at] ? rarity(share) : 0), 0)),
  };
  if (voices.length === 1) return columns;
  const present = voices.map(({ names: own }, index) => {
    const terms = names.filter(({ term }) => own.includes(term));
    return of((at) => Number(whose[at] === index || terms.some(({ holds }) => holds[at])));
  });
  const near = present.map((values) => around.spread(values, 2));
  const count = (at: number): number => near.reduce((sum, values) => sum + Math.min(1, values[at] as number), 0);
  return { ...columns, allNamedNear: of((at) => Math.max(0, count(at) - 1) / (near.length - 1)) };
}

function byRecords({ seqs }: Pool, voices: Voice[], records: FoundRecord[]): Columns {
  const best = records[0]?.score || 1;
  const citedBy = (citesOf: (record: FoundRecord) => readonly number[]): Float64Array => {
    const cited = new Map(records.toReversed().flatMap((each) => citesOf(each).map((seq) => [seq, each.score / best])));
    return column(seqs.length, (at) => cited.get(seqs[at] as number) ?? 0);
  };
  if (records.length === 0) return {};
  return {
    cited: citedBy(({ cites }) => cites),
    citedBefore: citedBy(({ citedBefore }) => citedBefore),
    citedOfNamed: citedBy(({ row, cites }) =>
      voices.some(({ identities }) => identities.has(row.owner)) ? cites : [],
    ),
  };
}

function saturated(counts: Float64Array): Float64Array {
  for (let at = 0; at < counts.length; at++) counts[at] = (counts[at] as number) / ((counts[at] as number) + 0.7);
  return counts;
}

/** Naming one of twenty people says far more than naming one of two. */
function rarity(share: number): number {
  return -Math.log(Math.max(share, 0.01)) / 3;
}

/** People tell of a day for some days after it, and seldom before. */
function nearness(timeMs: number, stretches: readonly Stretch[]): number {
  let nearest = 0;
  for (const { from, to } of stretches) {
    const after = timeMs < to ? 1 : 0.8 * Math.exp((to - timeMs) / (6 * DAY_MS));
    nearest = Math.max(nearest, timeMs < from ? 0.5 * Math.exp((timeMs - from) / DAY_MS) : after);
  }
  return nearest;
}

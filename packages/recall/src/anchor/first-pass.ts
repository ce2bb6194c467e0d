/* Scores a whole pool from the indexes alone, without reading a message. */
import { collect, matchWords, statisticsOf, termsOf } from "@minutebook/views";
import type { FoundRecord } from "../derived/records.js";
import type { Stretch } from "../plan/period.js";
import type { Query } from "../query.js";
import { add, type Column, columnOf, greatestOf, raise, relative, zeros } from "../ranker/columns.js";
import type { Columns, Table } from "../ranker/features.js";
import { rank } from "../ranker/ranker.js";
import { sharesOf } from "../relevance.js";
import type { Pool } from "./pool.js";
import type { Candidate } from "./ranked.js";

export interface FirstPass extends Table {
  /** Best first. */
  candidates: Candidate[];
  scores: Column;
  /** Each term's part in the question. */
  shares: ReadonlyMap<string, number>;
  /** A cosine in the unit of `meaning`. */
  standardised(cosine: number): number;
}

/** The unit of `meaning`, in deviations above the mean cosine, and how much of it lends weight to a neighbour. */
const FAR_ABOVE = 2.5;
const NOTABLE = 0.6;
/** A message that holds less of the question is shown by its nearest passage in meaning. */
const ENOUGH_WORDS = 0.3;
const DAY_MS = 86_400_000;

export function firstPass(query: Query, pool: Pool, records: FoundRecord[]): FirstPass {
  const { plan, roster } = query;
  const { turns } = pool;
  const seqs = turns.map(({ seq }) => seq);
  const words = byWords(query, pool, seqs);
  const meaning = byMeaning(query, pool, words.columns.words);
  const people = byPeople(query, pool, seqs);
  const period = columnOf(turns, ({ entry }) => (plan.period ? nearness(entry.timeMs, plan.period) : 0));
  const question = {
    history: Number(plan.history),
    broad: Number(plan.broad),
    namesOne: Number(plan.people.length > 0),
    namesSeveral: Number(plan.people.length > 1),
    twoSpeakers: Number(collect(roster.participants(), 3, ({ spoke }) => spoke || undefined).length === 2),
    terms: Math.log1p(Math.min(plan.terms.size, 16)),
    bestCoverage: greatestOf(words.columns.coverage),
    bestMeaning: Math.min(3, greatestOf(meaning.columns.meaning ?? zeros(0))),
    ...plan.traits,
  };
  const columns = Object.assign(words.columns, meaning.columns, people, { period }, byRecords(seqs, records));
  const candidates = turns.map((turn, at): Candidate => {
    const hit = meaning.hits[at];
    const coverage = words.columns.coverage[at] as number;
    return {
      turn,
      at,
      passage: (coverage >= ENOUGH_WORDS || !hit ? words.best[at] : hit)?.passage ?? 0,
      coverage,
      coverageNear: words.coverageNear[at] as number,
      cosine: hit?.score,
      isByNamed: Boolean(people.speaker?.[at]),
      mentions: Boolean(people.mention?.[at]),
      isInPeriod: period[at] === 1,
    };
  });
  const { scores } = rank(query, "first", { question, columns }, candidates);
  candidates.sort((a, b) => (scores[b.at] as number) - (scores[a.at] as number) || b.turn.seq - a.turn.seq);
  return { question, columns, candidates, scores, shares: words.shares, standardised: meaning.standardised };
}

function byWords({ lens, plan, signals }: Query, { around, related }: Pool, seqs: number[]) {
  const { terms, best } = matchWords(lens, "message", signals.has("words") ? plan.terms : new Map(), seqs);
  const shares = sharesOf(terms);
  const empty = (): Column => zeros(seqs.length);
  const [coverage, relatedWords, introduces, coverageNear, rarestWord] = [empty(), empty(), empty(), empty(), empty()];
  const [near, further, wide] = [empty(), empty(), empty()];
  const likes = matchWords(lens, "message", related, seqs).terms;
  for (const { term, holds, idf, weight, share } of terms) {
    const part = shares.get(term) as number;
    // A term that a message lacks counts as far as the likest of its own does.
    const likest = add(empty(), holds, 1);
    for (const like of likes.filter((each) => plan.related.get(each.term)?.to === term)) {
      raise(likest, like.holds, like.weight * Math.min(1, rarity(like.share)));
    }
    add(relatedWords, likest, part);
    if (!holds.includes(1)) continue;
    const [counts, earlier] = [around.spread(holds, 2), around.spread(holds, 8, "earlier")];
    add(coverage, holds, part);
    const isNear = columnOf(counts, (count) => Math.min(1, count));
    const isFirst = columnOf(earlier, (count, at) => (holds[at] ? 1 / (count * count) : 0));
    add(coverageNear, isNear, part);
    add(introduces, isFirst, part);
    add(near, saturated(counts), idf);
    add(further, saturated(around.spread(holds, 8)), idf);
    add(wide, saturated(around.spread(holds, 24)), idf);
    raise(rarestWord, holds, weight * rarity(share));
  }
  const words = relative(columnOf(best, ({ score }) => score));
  const wordsBefore = around.before(words);
  const likeOnly = columnOf(relatedWords, (value, at) => value - (coverage[at] as number));
  const columns = {
    words,
    coverage,
    relatedWords,
    rarestWord,
    introduces,
    wordsBefore,
    wordsTwoBefore: around.threaded(around.before(wordsBefore), words),
    wordsAfter: around.after(words),
    wordsNear: around.threaded(relative(near)),
    wordsAround: around.threaded(relative(further)),
    wordsWide: around.threaded(relative(wide)),
    relatedNear: around.others(likeOnly, 2),
  } satisfies Columns;
  return { columns, best, shares, coverageNear: around.threaded(coverageNear) };
}

function byMeaning({ lens, meaning: { among } }: Query, { turns, around, meaningFloor }: Pool, words: Column) {
  const hits = among ? turns.map(({ seq }) => among.message.of(seq)) : [];
  const { mean = 0, deviation = 0 } = among?.message.spread(statisticsOf(lens, "message").hidden) ?? {};
  const standardised = (cosine: number): number => (cosine - mean) / (FAR_ABOVE * deviation || 1);
  if (!among) return { columns: {} as Columns, hits, standardised };
  // A message that the embedder has not reached is taken to mean what its words suggest.
  const meaning = columnOf(hits, (hit, at) => (hit ? standardised(hit.score) : (words[at] as number)));
  const notable = columnOf(meaning, (value) => Math.max(0, value - NOTABLE));
  const excess = columnOf(hits, (hit) => Math.max(0, (hit?.score ?? -1) - meaningFloor));
  const columns: Columns = {
    meaning,
    meaningBefore: around.before(notable),
    meaningAfter: around.after(notable),
    meaningNear: around.others(notable, 2),
    meaningAround: around.threaded(relative(around.spread(excess, 8))),
    meaningWide: around.threaded(relative(around.spread(excess, 24))),
  };
  return { columns, hits, standardised };
}

function byPeople({ lens, roster, transcript, plan }: Query, { turns, around }: Pool, seqs: number[]): Columns {
  if (plan.people.length === 0) return {};
  const identities = plan.people.map(({ id }) => roster.identitiesOf(id));
  const rarities = identities.map((ids) => rarity(transcript.saidBy(ids).size / transcript.all.size));
  const names = matchWords(lens, "message", new Map(plan.names.map((term) => [term, 1])), seqs).terms;
  const whose = turns.map(({ speaker }) => identities.findIndex((ids) => ids.includes(speaker)));
  const mention = zeros(seqs.length);
  for (const { holds, share } of names) raise(mention, holds, rarity(share));
  const columns: Columns = {
    speaker: columnOf(whose, (person) => Number(person >= 0)),
    subject: columnOf(whose, (person) => Number(person >= 0 && person < plan.subjects)),
    rareSpeaker: columnOf(whose, (person) => (person >= 0 ? (rarities[person] as number) : 0)),
    mention,
  };
  if (plan.people.length === 1) return columns;
  const near = plan.people.map(({ name, aliases }, index) => {
    const own = [name, ...aliases].flatMap(termsOf);
    const terms = names.filter(({ term }) => own.includes(term));
    const isPresent = columnOf(whose, (person, at) => Number(person === index || terms.some(({ holds }) => holds[at])));
    return around.spread(isPresent, 2);
  });
  const count = (at: number): number => near.reduce((sum, values) => sum + Math.min(1, values[at] as number), 0);
  columns.allNamedNear = columnOf(seqs, (_, at) => Math.max(0, count(at) - 1) / (near.length - 1));
  return columns;
}

function byRecords(seqs: number[], records: FoundRecord[]): Columns {
  if (records.length === 0) return {};
  const best = records[0]?.score || 1;
  const citedBy = (citesOf: (record: FoundRecord) => readonly number[]): Column => {
    const cited = new Map(records.toReversed().flatMap((each) => citesOf(each).map((seq) => [seq, each.score / best])));
    return columnOf(seqs, (seq) => cited.get(seq) ?? 0);
  };
  return { cited: citedBy(({ cites }) => cites), citedBefore: citedBy(({ citedBefore }) => citedBefore) };
}

/** Naming one of twenty people says far more than naming one of two. */
function rarity(share: number): number {
  return -Math.log(Math.max(share, 0.01)) / 3;
}

/** People tell of a day for some days after it, and seldom before. */
function nearness(timeMs: number, { from, to }: Stretch): number {
  if (timeMs < from) return 0.5 * Math.exp((timeMs - from) / DAY_MS);
  return timeMs < to ? 1 : 0.8 * Math.exp((to - timeMs) / (6 * DAY_MS));
}

/** A term counts for less each further time that it is said nearby. */
function saturated(counts: Column): Column {
  return columnOf(counts, (count) => count / (count + 0.7));
}

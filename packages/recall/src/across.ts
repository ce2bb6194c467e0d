/*
 * One recall over several spaces.
 *
 * A score says how a message stands within its space, where something is always best. So each space ranks its own
 * messages, and its places in the joint ranking go by how strongly they match, which means the same in every space.
 */
import type { BookRecallResult, Participant, RecallRow } from "@minutebook/core";
import { type Lens, rosterOf } from "@minutebook/views";
import { compose } from "./compose/compose.js";
import { type Findings, findIn, nowOf, type Options, type SearchByMeaning } from "./recall.js";

export interface Source {
  lens: Lens;
  byMeaning?: SearchByMeaning;
}

const PLAIN_LABEL = /^[\w./:@-]{1,24}$/;
/** Of the question's words in a message and around it, its cosine, and its being by someone or in a period named. */
const WEIGHTS = { words: 0.25, wordsNear: 0.75, cosine: 1, speaker: 0.6, period: 0.6 };
const EMBEDDER_STATES = ["unavailable", "behind", "current", "none"] as const;

export async function recallAcross(
  sources: readonly Source[],
  question: string,
  options: Options,
): Promise<BookRecallResult> {
  const lenses = sources.map(({ lens }) => lens);
  // Every space reads the question alike: "Bo" is a person, and "last week" one week, wherever Bo or that week is absent.
  const people = new Map<string, Participant>();
  for (const lens of lenses)
    for (const person of rosterOf(lens).participants()) people.set(person.id, { ...person, spoke: false });
  const [now] = lenses
    .flatMap((lens) => nowOf(lens, options.asker ?? options.viewer) ?? [])
    .sort((a, b) => b.epochMs - a.epochMs);
  const shared = { people: [...people.values()], now };
  const all = await Promise.all(
    sources.map(({ lens, byMeaning }) => findIn(lens, question, options, { byMeaning, shared })),
  );

  const { k = 10, budget } = options;
  const ranking = all
    .flatMap((findings) => scoresOf(findings).map((score, place) => ({ findings, place, score })))
    .sort((a, b) => b.score - a.score || a.place - b.place);
  const taken = budget !== undefined && options.k === undefined ? ranking : ranking.slice(0, k);
  const labels = labelsOf(lenses.map(({ space }) => space));
  const kept = rowsToKeep(all.flatMap(({ evidence }) => evidence.rows));
  const weak = all.every(({ evidence }) => evidence.weak);
  const parts = all.map((findings, at) => {
    const { query, evidence, toCompose } = findings;
    const ranks = taken.flatMap((each, rank) => (each.findings === findings ? rank : []));
    const rows = evidence.rows.filter((row) => kept.has(row));
    return {
      query,
      label: labels[at] as string,
      evidence: { ...evidence, rows, weak, messages: toCompose.slice(0, ranks.length) },
      withdrawn: evidence.withdrawn,
      rankOf: (rank: number) => (ranks[Math.floor(rank)] ?? taken.length + Math.floor(rank)) + (rank % 1),
    };
  });
  const bestFirst = parts.toSorted((a, b) => a.rankOf(0) - b.rankOf(0));
  const each = <T>(itemsOf: (part: (typeof parts)[number]) => readonly T[]): (T & { space: string })[] =>
    bestFirst.flatMap((part) => itemsOf(part).map((item) => ({ space: part.query.lens.space, ...item })));
  return {
    spaces: parts.map(({ query: { lens }, label }) => ({ space: lens.space, asOf: lens.position, label })),
    messages: ranking.slice(0, k).flatMap(({ findings: { query, evidence }, place, score }) => {
      const message = evidence.messages[place];
      return message ? { space: query.lens.space, ...message, score } : [];
    }),
    records: each(({ evidence }) => evidence.records),
    rows: each(({ evidence }) => evidence.rows),
    verdicts: each(({ evidence }) => evidence.verdicts),
    withdrawn: each(({ withdrawn }) => withdrawn),
    ...compose(parts, budget),
    weak,
    embedder: EMBEDDER_STATES.find((state) => all.some(({ query }) => query.meaning.state === state)) ?? "none",
  };
}

/** A score for each place of a space's own ranking: halfway between its nth strongest match, and the strongest from there on. */
function scoresOf({ query: { plan }, found }: Findings): number[] {
  const { order, people, topic, scope } = plan;
  const named = new Set(scope === "people" ? people.map(({ id }) => id) : []);
  const strengths = found.map(({ turn, coverage, coverageNear, cosine = 0, isInPeriod }) => {
    const fit = WEIGHTS.speaker * Number(named.has(turn.speaker)) + WEIGHTS.period * Number(isInPeriod);
    if (order && topic.length === 0) return fit + ((order.from === "last" ? 1 : -1) * turn.entry.timeMs) / 1e15;
    return fit + WEIGHTS.words * coverage + WEIGHTS.wordsNear * coverageNear + WEIGHTS.cosine * Math.max(0, cosine);
  });
  const sorted = strengths.toSorted((a, b) => b - a);
  return sorted.map((strength, place) => (strength + Math.max(...strengths.slice(place))) / 2);
}

/** That a person did not speak in one space is no news if they did in another. */
function rowsToKeep(rows: readonly RecallRow[]): Set<RecallRow> {
  const found = rows.filter(({ status }) => status === "found");
  const told = new Set(found.map(({ id }) => id));
  const lacks = ["nothing_found", "did_not_speak"].flatMap((lack) => rows.filter(({ status }) => status === lack));
  return new Set([...found, ...lacks.filter(({ id }) => !told.has(id) && told.add(id))]);
}

/** A name that is long or odd would cost every line dearly, so such a space goes by its place in the list. */
function labelsOf(names: readonly string[]): string[] {
  return names.map((name, at) => (PLAIN_LABEL.test(name) ? name : `~${at + 1}`));
}

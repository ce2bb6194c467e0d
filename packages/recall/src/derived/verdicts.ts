import type { RecallResult } from "@minutebook/core";
import { check, citing, eventsByType, verdictRow } from "@minutebook/views";
import type { Query } from "../query.js";
import { isRelated, type Match, matchesOf, searchBoth, strengthOf, termsWithNames } from "../relevance.js";

const NEAR_BEST = 0.6;
const GROUNDED = 0.6;
const MOST_GROUNDED = 50;

/**
 * The verdicts that bear on a question: those that match it, and those that rest directly on its best evidence.
 * Standing and fallen ones are searched apart, so that neither can crowd the other out.
 */
export function verdictsOn(
  query: Query,
  evidence: readonly number[],
): Pick<RecallResult, "verdicts" | "withdrawn"> & { best?: Match } {
  const { lens, plan, k } = query;
  if (!eventsByType.last(lens.view, ["verdict"], lens.position)) return { verdicts: [], withdrawn: [] };
  const is = (standing: string) => (seq: number) => {
    const entry = lens.entry(seq);
    return lens.reaches(entry) && lens.standing(entry) === standing;
  };
  const verdictsCiting = (seq: number): number[] =>
    citing(lens, seq).flatMap((entry) => (entry.type === "verdict" ? entry.seq : []));
  const grounded = new Set(evidence.flatMap((seq) => verdictsCiting(seq).slice(-MOST_GROUNDED)));
  const searched = ["valid", "withdrawn"].flatMap((standing) => searchBoth(query, "verdict", k, is(standing)));
  const seqs = [...new Set([...searched, ...grounded])];
  const bearing = matchesOf(query, "verdict", termsWithNames(query), seqs)
    .map((match, at) => {
      const seq = seqs[at] as number;
      return { match, seq, score: strengthOf(match) + (grounded.has(seq) ? GROUNDED : 0) };
    })
    .filter(({ match, seq }) => isRelated(match) || grounded.has(seq) || (match.coverage > 0 && plan.names.length > 0))
    .sort((a, b) => b.score - a.score || b.seq - a.seq)
    .filter(({ score }, _, [best]) => score >= NEAR_BEST * (best?.score ?? 0));

  const best = (standing: string): typeof bearing => bearing.filter(({ seq }) => is(standing)(seq)).slice(0, k);
  const rowOf = ({ seq }: { seq: number }) => verdictRow(lens, lens.entry(seq)) ?? [];
  const [valid, fallen] = [best("valid"), best("withdrawn").flatMap(rowOf)];
  return {
    verdicts: valid.flatMap(rowOf),
    withdrawn: fallen.map((row) => Object.assign(row, { causes: check(lens, lens.entry(row.seq)).causes })),
    best: valid[0]?.match,
  };
}

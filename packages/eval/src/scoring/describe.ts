import { type Document, percent, type Section, shown, signed, table } from "../report/document.js";
import type { Means, Rescoring, RunScores } from "./rescore.js";
import { byTarget, METRICS, TARGETS } from "./targets.js";

const NAMES = { ndcg: "nDCG", mrr: "MRR", recall: "recall", hitRate: "hit rate" } as const;

export function describeRescoring(rescoring: Rescoring): Document {
  return {
    title: "Saved rankings under three scoring targets",
    summary: ["Raw credits the gold messages, canonical the derived items that cite them, and source either."],
    sections: [...targetSections(rescoring), ...detailSections(rescoring)],
  };
}

/** With `focus`, only that run's flips are listed. */
export function targetSections({ k, credit, runs, flips, sharedQueries }: Rescoring, focus?: string): Section[] {
  const listed = flips.filter((flip) => focus === undefined || flip.runs.includes(focus));
  return [
    {
      title: `nDCG@${k} by target, ${credit} credit`,
      note: "Coverage is the share of queries for which a target is not empty. The others are skipped.",
      rows: table(runs, {
        run: (run) => run.name,
        ...byTarget((target) => (run: RunScores) => run.intervals[target]),
        "canonical coverage": (run) => percent(run.coverage.canonical),
      }),
    },
    {
      title: `On the shared subset of ${sharedQueries} queries`,
      note: "Every target is defined for these in every run. Changed: the share whose nDCG depends on the target.",
      rows: table(runs, {
        run: (run) => run.name,
        ...byTarget((target) => (run: RunScores) => run.shared.ndcg[target]),
        changed: (run) => percent(run.changed.any),
        "raw to canonical": (run) => percent(run.changed["raw-canonical"]),
      }),
    },
    {
      title: `Winner flips: ${flips.length}, of which ${flips.filter(({ firm }) => firm).length} firm`,
      note: `A flip is firm when both paired intervals exclude zero.${listed.length < flips.length ? ` Those of "${focus}" are listed.` : ""}`,
      rows: table(listed, {
        runs: (flip) => flip.runs.join(" less "),
        "under one target": ({ targets, differences }) => `${targets[0]} ${signed(differences[0])}`,
        "under another": ({ targets, differences }) => `${targets[1]} ${signed(differences[1])}`,
        firm: (flip) => (flip.firm ? "yes" : "no"),
      }),
    },
  ];
}

function detailSections({ runs }: Rescoring): Section[] {
  const triple = (means: Means["ndcg"]): string => TARGETS.map((target) => shown(means[target])).join(" / ");
  const metrics = (title: string, pick: (run: RunScores) => Means): Section => ({
    title: `${title}, as raw / source / canonical`,
    rows: [
      ["run", ...METRICS.map((metric) => NAMES[metric])],
      ...runs.map((run) => [run.name, ...METRICS.map((metric) => triple(pick(run)[metric]))]),
    ],
  });
  return [
    metrics("All queries", (run) => run),
    metrics("Shared queries", (run) => run.shared),
    {
      title: "Density sweep: nDCG as raw / source / canonical",
      note: "Derived items past the limit for their message are taken out of both the target and the ranking.",
      rows: [
        ["run", ...(runs[0]?.density ?? []).map(({ most }) => `at most ${most}`)],
        ...runs.map(({ name, density }) => [name, ...density.map(({ ndcg }) => triple(ndcg))]),
      ],
    },
    {
      title: "Audit of queries on which only a derived item earned credit",
      note: "The last column projects the labelled rate from that contested pool to all queries.",
      rows: table(runs, {
        run: (run) => run.name,
        contested: ({ audit }) => `${audit.contested} (${percent(audit.contestedShare)})`,
        labelled: ({ audit }) => String(audit.labelled),
        supporting: ({ audit }) => percent(audit.supporting?.mean),
        partial: ({ audit }) => percent(audit.partial?.mean),
        "not supporting": ({ audit }) => percent(audit.notSupporting?.mean),
        "of all queries": ({ audit }) => percent(audit.projectedUnsupported),
      }),
    },
  ];
}

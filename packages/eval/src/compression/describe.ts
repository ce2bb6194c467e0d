import { type Document, figure, interval, percent, type Section } from "../report/document.js";
import type { CompressionReport } from "./experiment.js";

export function describeCompression(report: CompressionReport): Document {
  const { calibration, heldOut, decision, criteria } = report;
  const route = decision.route.map(({ compressor }) => compressor).join(" + ");
  return {
    title: "Certified compression",
    summary: [
      `Calibrated on ${calibration.memories} memories of ${calibration.conversations} conversations; ` +
        `tested on ${heldOut.memories} of ${heldOut.conversations} others. Allowance ${percent(criteria.allowance)}, delta ${criteria.delta}.`,
      route
        ? `Deploy ${route}, at ${percent(decision.size)} of the size, for ${decision.required.join(", ")}.`
        : "Refuse.",
      ...decision.reasons,
    ],
    sections: [...answers(report), map(report), coverage(report), rounds(report)],
  };
}

function map({ cells }: CompressionReport): Section {
  return {
    title: "The map, and how it held",
    note: "Violations in the worst round.",
    rows: [
      ["Compressor and type", "Calibration", "Bound", "Certified", "Held out", "Rate"],
      ...cells.map((cell) => [
        `${cell.compressor}: ${cell.factType}`,
        `${cell.violations}/${cell.n}`,
        percent(cell.upperBound),
        cell.certified ? "yes" : "no",
        `${cell.heldOutViolations}/${cell.heldOutN}`,
        percent(cell.heldOutN > 0 ? cell.heldOutViolations / cell.heldOutN : null),
      ]),
    ],
  };
}

function coverage({ coverage: rows, splits, criteria }: CompressionReport): Section {
  return {
    title: `Coverage over ${splits} splits by conversation`,
    note:
      `The loss bound should cover ${criteria.level}% of held-out memories; a bound of 1 covers all and says nothing. ` +
      "The rate bound should hold in nearly every split.",
    rows: [
      ["Compressor and type", "Loss bound", "Covers", "Rate bound", "Holds", "Certified", "Falsely"],
      ...rows.map((row) => [
        `${row.compressor}: ${row.factType}`,
        figure(row.lossBound),
        ...[row.lossCovered, row.rateBound, row.rateCovered, row.certified, row.falselyCertified].map(percent),
      ]),
    ],
  };
}

function rounds({ compressors, criteria }: CompressionReport): Section {
  const steps = Array.from({ length: criteria.rounds }, (_, round) => String(round + 1));
  return {
    title: "Size, and mean loss by round",
    note: "Held-out memories. Size is after the first round. Violating is the share that breaks any threshold.",
    rows: [
      ["Compressor", "Size", ...steps, "Violating", "Invented", "Failures"],
      ...compressors.map((each) => [
        each.name,
        percent(each.size),
        ...each.lossByRound.map(figure),
        percent(each.violating),
        `${each.invented}`,
        `${each.failures}`,
      ]),
    ],
    chart: {
      kind: "lines",
      axis: "Round",
      steps,
      lines: compressors.map(({ name, lossByRound }) => ({ label: name, values: lossByRound })),
    },
  };
}

function answers({ answers: asked, decision }: CompressionReport): Section[] {
  if (!asked?.scores[0]) return [];
  const { reader, scores } = asked;
  const section: Section = {
    title: `Answers to ${scores[0]?.f1?.n} held-out questions`,
    note:
      `${reader} reads the memories that hold each question's evidence. Each baseline has the size of the summary.` +
      (decision.decision === "refuse" ? " The summaries are those that an override would serve." : ""),
    rows: [
      ["Read from", "Size", "Token-F1", "Of the originals'", "Behind the summaries"],
      ...scores.map((each) => [
        each.source,
        percent(each.size),
        interval(each.f1),
        percent(each.kept),
        interval(each.behindSummaries),
      ]),
    ],
    chart: { kind: "bars", bars: scores.flatMap(({ source, f1 }) => (f1 ? { label: source, value: f1 } : [])) },
  };
  return [section];
}

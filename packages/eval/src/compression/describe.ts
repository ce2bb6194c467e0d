import { type Document, percent, type Section, signed, table } from "../report/document.js";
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
  const rows = table(cells, {
    "Compressor and type": (cell) => `${cell.compressor}: ${cell.factType}`,
    Calibration: (cell) => `${cell.violations}/${cell.n}`,
    Bound: (cell) => percent(cell.upperBound),
    Certified: (cell) => (cell.certified ? "yes" : "no"),
    "Held out": (cell) => `${cell.heldOutViolations}/${cell.heldOutN}`,
    Rate: (cell) => percent(cell.heldOutN > 0 ? cell.heldOutViolations / cell.heldOutN : null),
  });
  return { title: "The map, and how it held", note: "Violations in the worst round.", rows };
}

function coverage({ coverage: means, splits, criteria }: CompressionReport): Section {
  const rows = table(means, {
    "Compressor and type": (row) => `${row.compressor}: ${row.factType}`,
    "Loss bound": (row) => row.lossBound,
    Covers: (row) => percent(row.lossCovered),
    "Rate bound": (row) => percent(row.rateBound),
    Holds: (row) => percent(row.rateCovered),
    Certified: (row) => percent(row.certified),
    Falsely: (row) => percent(row.falselyCertified),
  });
  const note = `The loss bound should cover ${criteria.level}% of held-out memories; a bound of 1 covers all and says nothing. The rate bound should hold in nearly every split.`;
  return { title: `Coverage over ${splits} splits by conversation`, note, rows };
}

function rounds({ compressors, criteria }: CompressionReport): Section {
  const steps = Array.from({ length: criteria.rounds }, (_, round) => String(round + 1));
  const rows = compressors.map(({ name, size, lossByRound, violating, invented, failures }) => {
    return [name, percent(size), ...lossByRound, percent(violating), `${invented}`, `${failures}`];
  });
  return {
    title: "Size, and mean loss by round",
    note: "Held-out memories. Size is after the first round. Violating is the share that breaks any threshold.",
    rows: [["Compressor", "Size", ...steps, "Violating", "Invented", "Failures"], ...rows],
  };
}

function answers({ answers: asked, decision }: CompressionReport): Section[] {
  if (!asked?.scores[0]) return [];
  const rows = table(asked.scores, {
    "Read from": (each) => each.source,
    Size: (each) => percent(each.size),
    "Token-F1": (each) => each.f1,
    "Of the originals'": (each) => percent(each.kept),
    "Behind the summaries": (each) => signed(each.behindSummaries),
  });
  const refused = decision.decision === "refuse" ? " The summaries are those that an override would serve." : "";
  const note = `${asked.reader} reads the memories that hold each question's evidence. Each baseline has the size of the summary.${refused}`;
  return [{ title: `Answers to ${asked.scores[0].f1?.n} held-out questions`, note, rows }];
}

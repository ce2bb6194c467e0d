import { type Document, percent, type Section, signed, table } from "../report/document.js";
import { targetSections } from "../scoring/describe.js";
import type { Evaluation } from "./evaluate.js";

export function describeEvaluation(report: Evaluation): Document {
  const { layout, headline, k, conversations, messages, records, questions, unscored, embedder, writer } = report;
  const summary = [
    `Conversations: ${conversations}. Messages: ${messages}. Records: ${records}. Scored questions: ${questions}.`,
    ...(unscored > 0 ? [`Questions that name no evidence, and are ranked but not scored: ${unscored}.`] : []),
    ...report.systems
      .filter(({ skipped }) => skipped > 0)
      .map(({ label, skipped }) => `In "${label}", questions on which the model failed and was left out: ${skipped}.`),
    `Embedder: ${embedder}. Writer: ${writer}. Intervals are 95%, resampled by ${conversations > 1 ? "conversation" : "question"}.`,
  ];
  const sections = [...recallSections(report), ...targetSections(report.targets, report.systems.at(-1)?.name)];
  return {
    title: `Evidence ${headline}@${k}, ${layout} layout`,
    summary,
    sections: questions > 0 ? sections.filter(({ rows }) => (rows[1]?.length ?? 0) > 1) : [],
  };
}

function recallSections({ systems, budgets, headline, k }: Evaluation): Section[] {
  const last = systems.at(-1);
  return [
    {
      title: "By system",
      rows: table(systems, {
        system: (each) => each.label,
        [`${headline}@${k}`]: (each) => each.score,
        "against the default": (each) => signed(each.difference),
        "called weak": (each) => percent(each.weak),
        "median ms": (each) => each.medianMs?.toFixed(1),
      }),
    },
    {
      title: "By category",
      note: "The number of questions is in brackets.",
      rows: [
        ["system", ...(last?.categories ?? []).map(({ category, score }) => `${category} (${score?.n})`)],
        ...systems.map((each) => [
          each.label,
          ...each.categories.map(({ score }) => (each === last ? score : score?.mean)),
        ]),
      ],
    },
    {
      title: "By the number of messages returned",
      rows: [
        ["system", ...(last?.cuts ?? []).map((cut) => String(cut.k))],
        ...systems.map(({ label, cuts }) => [label, ...cuts.map(({ score }) => score)]),
      ],
    },
    {
      title: "Gold messages that reach the default's context, by its budget",
      rows: [
        ["tokens", ...budgets.map(({ tokens }) => String(tokens))],
        ["word for word", ...budgets.map(({ raw }) => raw)],
        ["or through a record", ...budgets.map(({ source }) => source)],
      ],
    },
  ];
}

import { type Document, percent, table } from "../report/document.js";
import type { AnswerEvaluation } from "./evaluate.js";

export function describeAnswers(report: AnswerEvaluation): Document {
  const { layout, model, judge, embedder, writer, questions, followUps, citations, failures } = report;
  const categories = table(
    [...(report.categories.length > 1 ? report.categories : []), { ...report, category: "all" }],
    {
      category: (each) => each.category,
      questions: (each) => String(each.f1?.n ?? 0),
      accuracy: (each) => each.accuracy,
      "token-F1": (each) => each.f1,
      abstained: (each) => percent(each.abstained),
    },
  );
  const outcomes = table(Object.entries(report.outcomes), {
    outcome: ([name]) => name,
    questions: ([, n]) => String(n),
  });
  const usage = table(Object.entries(report.usage), {
    stage: ([stage]) => stage,
    calls: ([, each]) => String(each.calls),
    failures: ([, each]) => String(each.failures),
    "tokens in": ([, each]) => String(each.inputTokens),
    "tokens out": ([, each]) => String(each.outputTokens),
  });
  return {
    title: `Answers, ${layout} layout`,
    summary: [
      `Questions: ${questions}. Model: ${model}. Judge: ${judge ?? "none"}. Embedder: ${embedder}. Writer: ${writer}.`,
      `Second searches: ${followUps}. Citations that passed: ${citations.passed}; rejected: ${citations.rejected}.`,
      `Failed calls count as wrong: ${failures.answer} of the model, ${failures.judge} of the judge. Intervals are 95%.`,
    ],
    sections: [
      { title: "By category", rows: categories },
      { title: "Outcomes", rows: outcomes },
      {
        title: "Calls and tokens",
        note: "Those of a failed answer are left out, and so are the Writer's.",
        rows: usage,
      },
    ],
  };
}

import type { AnswerResult, BookRecallResult, Participant, RecalledMessage, RecallResult } from "@minutebook/core";
import { showMessage, showRecords, showVerdict } from "./rows.js";
import { showCauses } from "./tethers.js";
import { type Lines, linesOf, orElse, section } from "./words.js";

const ABSTENTIONS = {
  nothing_found: "Nothing bears on that",
  not_in_evidence: "The model found no answer in the evidence",
  unsupported: "The model's answer was held back, since its citations do not support it",
} as const;

const REJECTIONS = {
  not_shown: "was not in the evidence",
  misquoted: "does not hold the words quoted",
  withdrawn: "fell while the model was reading",
} as const;

/** Each id is shown with its space. */
export function showBookRecall({ spaces, messages, records, verdicts, withdrawn, ...rest }: BookRecallResult): Lines {
  const placed = <T extends { space: string; id: string }>(items: T[]): T[] =>
    items.map((item) => ({ ...item, id: `${item.space}#${item.id}` }));
  const evidence = { messages: placed(messages), records: placed(records) };
  return [
    showRecall({ ...rest, ...evidence, verdicts: placed(verdicts), withdrawn: placed(withdrawn) }, []),
    spaces.map(({ space, receipt }) => receipt && `Receipt in ${space}: ${receipt}`),
  ];
}

export function showRecall(
  result: Omit<RecallResult, "asOf" | "cited"> & { asOf?: number },
  people: readonly Participant[],
): Lines {
  const { asOf, messages, records, rows, verdicts, withdrawn, summaries = [], weak, embedder, plan } = result;
  const silent = rows.filter(({ status }) => status !== "found");
  const evidence = linesOf([
    section("Records", showRecords(records, people)),
    section("Verdicts", verdicts.map(showVerdict)),
    section(
      "Withdrawn",
      withdrawn.map((each) => [showVerdict(each), showCauses(each)]),
    ),
    section("Messages, best first", messages.map(showRecalled)),
    summaries.map(({ id, text }) => section(`Summary  [${id}]`, text?.split("\n"))),
  ]);
  return [
    section(
      "Plan",
      Object.entries(plan ?? {}).map(([key, value]) => `${key}: ${value}`),
    ),
    orElse(evidence, `Nothing bears on that${asOf === undefined ? "" : `, as of seq ${asOf}`}.`),
    ...silent.map(({ name, status }) =>
      status === "did_not_speak" ? `${name} did not speak.` : `Nothing was found for ${name}.`,
    ),
    weak && evidence.length > 0 && "The evidence is weak.",
    embedder === "behind" && "The newest messages were searched by their words alone.",
  ];
}

function showRecalled({ passage, signals, ...message }: RecalledMessage): Lines {
  const { text } = message;
  const { start, end } = passage ?? { start: 0, end: text.length };
  const excerpt = `${start > 0 ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`;
  const parts = Object.entries(signals ?? {}).map(([name, score]) => `${name} ${score.toFixed(2)}`);
  return [showMessage({ ...message, text: excerpt }), signals && `  ${parts.join(", ")}`];
}

export function showAnswer({ asOf, answer, abstained, citations, rejected, followUp }: AnswerResult): Lines {
  const quoted = citations.map(({ id, quote }) => `${id}  ${JSON.stringify(quote)}`);
  const faults = rejected.map(({ id, reason }) => `${id} ${REJECTIONS[reason]}`);
  return [
    abstained ? `No answer. ${ABSTENTIONS[abstained]}, as of seq ${asOf}.` : `${answer}`,
    section("Citations", quoted),
    section("Rejected citations", faults),
    Boolean(followUp) && `It also searched for ${JSON.stringify(followUp)}.`,
  ];
}

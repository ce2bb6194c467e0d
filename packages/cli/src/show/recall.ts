import type { BookRecallResult, Participant, RecalledMessage, RecallResult } from "@minutebook/core";
import { showMessage, showRecords, showVerdict } from "./rows.js";
import { showCause } from "./tethers.js";
import { orElse, section } from "./words.js";

/** Each id is shown with its space. */
export function showBookRecall({ spaces, ...result }: BookRecallResult): readonly string[] {
  const placed = <T extends { space: string; id: string }>(items: T[]): T[] =>
    items.map((item) => ({ ...item, id: `${item.space}#${item.id}` }));
  const { messages, records, verdicts, withdrawn } = result;
  const shown = {
    messages: placed(messages),
    records: placed(records),
    verdicts: placed(verdicts),
    withdrawn: placed(withdrawn),
  };
  return [
    ...showRecall({ ...result, ...shown }, []),
    ...spaces.flatMap(({ space, receipt }) => (receipt ? `Receipt in ${space}: ${receipt}` : [])),
  ];
}

export function showRecall(
  result: Omit<RecallResult, "asOf" | "cited"> & { asOf?: number },
  people: readonly Participant[],
): readonly string[] {
  const { asOf, messages, records, rows, verdicts, withdrawn, weak, embedder, plan } = result;
  const silent = rows.filter(({ status }) => status !== "found");
  const evidence = [
    ...section("Records", showRecords(records, people)),
    ...section("Verdicts", verdicts.map(showVerdict)),
    ...section(
      "Withdrawn",
      withdrawn.flatMap((each) => [showVerdict(each), ...each.causes.map((cause) => `  ${showCause(cause)}`)]),
    ),
    ...section("Messages, best first", messages.flatMap(showRecalled)),
  ];
  return [
    ...section(
      "Plan",
      Object.entries(plan ?? {}).map(([key, value]) => `${key}: ${value}`),
    ),
    ...orElse(evidence, `Nothing bears on that${asOf === undefined ? "" : `, as of seq ${asOf}`}.`),
    ...silent.map(({ name, status }) =>
      status === "did_not_speak" ? `${name} did not speak.` : `Nothing was found for ${name}.`,
    ),
    ...(weak && evidence.length > 0 ? ["The evidence is weak."] : []),
    ...(embedder === "behind" ? ["The newest messages were searched by their words alone."] : []),
  ];
}

function showRecalled({ passage, signals, ...message }: RecalledMessage): string[] {
  const { text } = message;
  const { start, end } = passage ?? { start: 0, end: text.length };
  const excerpt = `${start > 0 ? "…" : ""}${text.slice(start, end)}${end < text.length ? "…" : ""}`;
  const parts = Object.entries(signals ?? {}).map(([name, score]) => `${name} ${score.toFixed(2)}`);
  return [showMessage({ ...message, text: excerpt }), ...(signals ? [`  ${parts.join(", ")}`] : [])];
}

import { type Cell, type CertificateRow, type Consolidation, FACT_TYPES } from "@minutebook/core";
import { count } from "./words.js";

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

export function showDecision(
  row: Pick<CertificateRow, "decision" | "route" | "size" | "required" | "borrowed" | "overrides">,
): string {
  const route = `${row.route.map(({ compressor }) => compressor).join(" + ")} at ${percent(row.size)} of the size`;
  if (row.overrides) return `override, uncertified: ${route} (${row.overrides.reason})`;
  if (row.decision === "refuse") return "refuse";
  return `deploy ${route}, for ${row.required.join(", ")}${row.borrowed ? `; borrowed from ${row.borrowed.space}` : ""}`;
}

export function showCertificate(row: CertificateRow): string[] {
  const { criteria, untested, mixedSize, singleSize } = row;
  const spent = row.attempt === undefined ? "No delta was spent." : `This was attempt ${row.attempt} of the space.`;
  const map = [
    `Measured on ${count(row.memories, "memory", "memories")}, worst of ${count(criteria.rounds, "round")}. ${spent}`,
    "",
    ...table(row, "Violations", ({ violations, n }) => `${violations}/${n}`),
    "",
    ...table(row, "Rate at most", ({ upperBound, certified }) => `${percent(upperBound)}${certified ? " ✓" : "  "}`),
    `✓ certified: within the allowance of ${percent(criteria.allowance)}`,
    "",
    ...table(row, `Loss at most (${criteria.level}%)`, ({ lossBound }) =>
      lossBound === null ? "–" : percent(lossBound),
    ),
    "",
  ];
  const sizes = [
    ...(mixedSize === null ? [] : [`cheapest for each type ${percent(mixedSize)}`]),
    ...(singleSize === null ? [] : [`best single compressor ${percent(singleSize)}`]),
  ];
  return [
    ...(row.cells.length > 0 ? map : []),
    `Decision: ${showDecision(row)}  [${row.id}]`,
    ...(sizes.length > 0 ? [`  Sizes: ${sizes.join("; ")}.`] : []),
    ...(row.decision === "deploy" && untested.length > 0
      ? [`  Too rare to certify, but checked in each summary: ${untested.join(", ")}.`]
      : []),
    ...row.reasons.map((reason) => `  ${reason}`),
  ];
}

function table({ compressors, cells }: CertificateRow, title: string, show: (cell: Cell) => string): string[] {
  const rows = [
    [title, "size", ...FACT_TYPES],
    ...compressors.map(({ name, size }) => [
      name,
      percent(size),
      ...cells.filter(({ compressor }) => compressor === name).map(show),
    ]),
  ];
  const width = (column: number): number =>
    Math.max(column === 0 ? 18 : 7, ...rows.map((row) => row[column]?.length ?? 0));
  return rows.map((row) =>
    row
      .map((cell, column) => cell[column === 0 ? "padEnd" : "padStart"](width(column)))
      .join("  ")
      .trimEnd(),
  );
}

export function showConsolidation(result: Consolidation): string[] {
  const { written, violated, failed, failure, originalChars, chars, drift } = result;
  const kind = result.certified ? "certified" : "UNCERTIFIED";
  const retry = drift.alarm ? "" : " Run again with --retry.";
  const size = written > 0 ? `, at ${percent(chars / originalChars)} of the size` : "";
  return [
    `Wrote ${count(written, `${kind} summary`, `${kind} summaries`)}${size}, under ${result.certificate}.`,
    ...(violated > 0 ? [`${violated} broke a threshold and were not kept: their originals are served.`] : []),
    ...(failed > 0 ? [`The compressor failed on ${failed}, last because ${failure}.${retry}`] : []),
    ...(drift.alarm
      ? ["Drift alarm: the certificate is withdrawn and the originals are served again. Run certify anew."]
      : []),
  ];
}

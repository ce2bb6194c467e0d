import { type Cell, type CertificateRow, type Consolidation, count } from "@minutebook/core";
import type { Lines } from "./words.js";

const percent = (share: number): string => `${(100 * share).toFixed(1)}%`;

export function showDecision(
  row: Pick<CertificateRow, "decision" | "route" | "size" | "required" | "borrowed" | "overrides" | "pool">,
): string {
  const route = `${row.route.map(({ compressor }) => compressor).join(" + ")} at ${percent(row.size)} of the size`;
  if (row.overrides) return `override, uncertified: ${route} (${row.overrides.reason})`;
  if (row.decision === "refuse") return "refuse";
  const pooled = row.pool?.memories
    ? `; ${row.pool.memories} of its memories are from ${count(row.pool.spaces, "other space")}`
    : "";
  return `deploy ${route}, for ${row.required.join(", ")}${pooled}${row.borrowed ? `; borrowed from ${row.borrowed.space}` : ""}`;
}

export function showCertificate(row: CertificateRow): Lines {
  const { criteria, untested, mixedSize, singleSize } = row;
  const spent = row.attempt === undefined ? "No delta was spent." : `This was attempt ${row.attempt} of the space.`;
  const map = [
    `Measured on ${count(row.memories, "memory", "memories")} of ${criteria.memoryTokens} tokens, worst of ${count(criteria.rounds, "round")}. ${spent}`,
    "",
    table(
      row,
      "Violations, rate at most",
      ({ violations, n, upperBound, certified }) =>
        `${violations}/${n} ${percent(upperBound).padStart(6)} ${certified ? "✓" : " "}`,
    ),
    `✓ certified: within the allowance of ${percent(criteria.allowance)}`,
    "",
    table(row, `Loss at most (${criteria.level}%)`, ({ lossBound }) => (lossBound === null ? "–" : percent(lossBound))),
    "",
  ];
  const sizes = [
    ...(mixedSize === null ? [] : [`cheapest for each type ${percent(mixedSize)}`]),
    ...(singleSize === null ? [] : [`best single compressor ${percent(singleSize)}`]),
  ];
  return [
    row.cells.length > 0 && map,
    `Decision: ${showDecision(row)}  [${row.id}]`,
    sizes.length > 0 && `  Sizes: ${sizes.join("; ")}.`,
    row.decision === "deploy" &&
      untested.length > 0 &&
      `  Too few samples to certify, so only checked in each summary: ${untested.join(", ")}.`,
    ...row.reasons.map((reason) => `  ${reason}`),
    row.decision === "refuse" &&
      "  Nothing is summarised under a refusal: context serves the originals, as many as fit.",
  ];
}

function table({ compressors, cells }: CertificateRow, title: string, show: (cell: Cell) => string): Lines {
  const rows = [
    [title, ...compressors.map(({ name }) => name)],
    ["size", ...compressors.map(({ size }) => percent(size))],
    ...[...new Set(cells.map(({ factType }) => factType))].map((type) => [
      type,
      ...cells.filter(({ factType }) => factType === type).map(show),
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

export function showConsolidation(result: Consolidation): Lines {
  const { written, violated, failed, failure, originalChars, chars, drift } = result;
  const kind = result.certified ? "certified" : "UNCERTIFIED";
  const retry = drift.alarm ? "" : " Run again with --retry.";
  const size = written > 0 ? `, at ${percent(chars / originalChars)} of the size` : "";
  return [
    `Wrote ${count(written, `${kind} summary`, `${kind} summaries`)}${size}, under ${result.certificate}.`,
    violated > 0 && `${violated} broke a threshold and were not kept: their originals are served.`,
    failed > 0 && `The compressor failed on ${failed}, last because ${failure}.${retry}`,
    drift.alarm && "Drift alarm: the certificate is withdrawn and the originals are served again. Run certify anew.",
  ];
}

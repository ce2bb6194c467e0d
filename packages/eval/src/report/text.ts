import { oneLine } from "@minutebook/core";
import { type Cell, type Document, shown } from "./document.js";

/** A report as lines for a terminal. */
export function renderText({ title, summary, sections }: Document): string[] {
  const body = sections.flatMap(({ title, note, rows }) => [
    "",
    title,
    ...(note ? [note] : []),
    ...(rows.length > 1 ? aligned(rows) : []),
  ]);
  return [title, ...summary, ...body].map(oneLine);
}

function aligned(rows: readonly Cell[][]): string[] {
  const cells = rows.map((row) => row.map((cell) => oneLine(shown(cell))));
  const widths = (cells[0] ?? []).map((_, column) => Math.max(...cells.map((row) => row[column]?.length ?? 0)));
  const pad = (cell: string, column: number): string => cell[column === 0 ? "padEnd" : "padStart"](widths[column] ?? 0);
  return cells.map((row) => `  ${row.map(pad).join("  ")}`);
}

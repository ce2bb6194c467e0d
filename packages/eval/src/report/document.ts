import type { Estimate } from "../statistics.js";

/** A report, apart from how it is shown. Every string is plain text. */
export interface Document {
  title: string;
  summary: string[];
  sections: Section[];
}

/** A number or an estimate is a measure between 0 and 1, which a page draws as a bar. */
export type Cell = string | number | Estimate | null | undefined;

export interface Section {
  title: string;
  note?: string;
  /** The first row is the heading, and the first column a label. */
  rows: Cell[][];
}

/** A row for each item, and a column for each heading. */
export function table<T>(items: readonly T[], columns: Record<string, (item: T) => Cell>): Cell[][] {
  return [Object.keys(columns), ...items.map((item) => Object.values(columns).map((cellOf) => cellOf(item)))];
}

export function shown(cell: Cell, format = (value: number): string => value.toFixed(3)): string {
  if (cell == null || typeof cell === "string") return cell ?? "–";
  return typeof cell === "number" ? format(cell) : `${format(cell.mean)} [${format(cell.low)}, ${format(cell.high)}]`;
}

export function percent(cell: Cell): string {
  return shown(cell, (value) => `${(100 * value).toFixed(1)}%`);
}

export function signed(cell: Cell): string {
  return shown(cell, (value) => `${value < 0 ? "" : "+"}${shown(value)}`);
}

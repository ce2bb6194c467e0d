import { type Cell, escaped, type Section, shown } from "./document.js";

const WIDTH = 760;
const TICKS = [0, 0.25, 0.5, 0.75, 1];
/** Okabe and Ito's colours, which stay apart for colour-blind readers. */
const COLOURS = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#d55e00", "#56b4e9"];

type Drawing = { height: number; marks: string[] };

/** Every measure lies between 0 and 1, and every axis shows that whole range. */
export function chartSvg({ title, chart, rows: [heading = [], ...rows] }: Section): string {
  if (!chart) return "";
  const { height, marks } = chart === "bars" ? bars(heading, rows) : lines(heading, rows, chart.axis);
  return `<svg viewBox="0 0 ${WIDTH} ${height}" role="img" aria-label="${escaped(title)}">${marks.join("")}</svg>`;
}

function text(x: number, y: number, anchor: "start" | "middle" | "end", cell: Cell): string {
  const words = shown(cell).replace(/^(.{37}).{2,}/su, "$1…");
  return `<text x="${x}" y="${y}" text-anchor="${anchor}" dominant-baseline="middle">${escaped(words)}</text>`;
}

function bars(heading: Cell[], rows: Cell[][]): Drawing {
  const [left, span, pitch] = [260, 440, 26];
  const x = (value: number): number => Math.round(left + span * value);
  const all = rows.flatMap((row) =>
    row.flatMap((cell, at) => (cell && typeof cell === "object" ? { ...cell, row, at } : [])),
  );
  const isOneColumn = all.every(({ at }) => at === all[0]?.at);
  const bottom = all.length * pitch + 4;
  const grid = TICKS.map(
    (tick) => `<path class="grid" d="M${x(tick)} 0V${bottom}"/>${text(x(tick), bottom + 12, "middle", String(tick))}`,
  );
  const marks = all.flatMap(({ mean, low, high, row, at }, place) => {
    const y = place * pitch + 15;
    return [
      text(left - 10, y, "end", isOneColumn ? row[0] : `${row[0]}, ${heading[at]}`),
      `<rect x="${left}" y="${y - 9}" width="${x(mean) - left}" height="18" fill="${COLOURS.at(-1)}"/>`,
      `<path class="whisker" d="M${x(low)} ${y - 4}v8m0 -4H${x(high)}m0 -4v8"/>`,
      text(x(high) + 8, y, "start", mean),
    ];
  });
  return { height: bottom + 24, marks: [...grid, ...marks] };
}

function lines(heading: Cell[], rows: Cell[][], axis: string): Drawing {
  const [left, span, bottom] = [44, 440, 230];
  const steps = [...heading.keys()].filter((at) => rows.some((row) => typeof row[at] !== "string"));
  const x = (step: number): number => Math.round(left + 14 + ((span - 28) * step) / Math.max(1, steps.length - 1));
  const y = (value: number): number => Math.round(bottom - 220 * value);
  const axes = [
    ...TICKS.map(
      (tick) => `<path class="grid" d="M${left} ${y(tick)}h${span}"/>${text(left - 8, y(tick), "end", String(tick))}`,
    ),
    ...steps.map((at, step) => text(x(step), bottom + 14, "middle", heading[at])),
    text(left + span / 2, bottom + 34, "middle", axis),
  ];
  // Baselines open a table, and the default ends it.
  const drawn = rows.filter((_, at) => at < COLOURS.length / 2 || at >= rows.length - COLOURS.length / 2);
  const marks = drawn.flatMap((row, at) => {
    const values = steps.map((column) => row[column]).map((cell) => (typeof cell === "object" ? cell?.mean : cell));
    const points = values.flatMap((value, step) => (typeof value === "number" ? [[x(step), y(value)]] : []));
    return [
      `<polyline points="${points.join(" ")}" fill="none" stroke="${COLOURS[at]}" stroke-width="2"/>`,
      ...points.map(([cx, cy]) => `<circle cx="${cx}" cy="${cy}" r="3.5" fill="${COLOURS[at]}"/>`),
      `<rect x="${left + span + 18}" y="${12 + at * 22}" width="12" height="12" fill="${COLOURS[at]}"/>`,
      text(left + span + 36, 19 + at * 22, "start", row[0]),
    ];
  });
  return { height: bottom + 46, marks: [...axes, ...marks] };
}

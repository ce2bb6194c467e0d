import { type Cell, type Document, percent, type Section, shown } from "./document.js";

const STYLE = `
:root { color-scheme: light dark; --rule: #8884; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.6rem; } h2 { font-size: 1.15rem; margin: 2.4rem 0 0.2rem; }
p { margin: 0.2rem 0; opacity: 0.8; }
.scroll { overflow-x: auto; margin-top: 0.6rem; }
table { border-collapse: collapse; font-size: 0.88rem; font-variant-numeric: tabular-nums; }
th, td { padding: 0.25rem 0.7rem; border-bottom: 1px solid var(--rule); text-align: right; }
td, tbody th { white-space: nowrap; } tbody th { font-weight: normal; } tr > :first-child { text-align: left; padding-left: 0; }
svg { display: block; width: 8rem; margin-left: auto; height: 0.6rem; background: var(--rule); }
svg rect { fill: #56b4e9; } svg line { stroke: currentColor; }`;

/** A report as one page that loads nothing and runs nothing. */
export function renderHtml({ title, summary, sections }: Document): string {
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${escaped(title)}</title>
<style>${STYLE}</style>
<h1>${escaped(title)}</h1>
${summary.map((line) => `<p>${escaped(line)}</p>`).join("\n")}
${sections.map(sectionHtml).join("\n")}
</html>
`;
}

function sectionHtml({ title, note, rows: [heading = [], ...rows] }: Section): string {
  const row = ([label = "", ...figures]: Cell[]): string =>
    `<tr><th scope="row">${escaped(label)}</th>${figures.map((cell) => `<td>${escaped(cell)}${barOf(cell)}</td>`).join("")}</tr>`;
  return `<h2>${escaped(title)}</h2>
${note ? `<p>${escaped(note)}</p>` : ""}
<div class="scroll"><table><thead><tr>${heading.map((cell) => `<th scope="col">${escaped(cell)}</th>`).join("")}</tr></thead>
<tbody>${rows.map(row).join("\n")}</tbody></table></div>`;
}

/** A measure's bar, with a line along its interval. Every bar's track is the whole range from 0 to 1. */
function barOf(cell: Cell): string {
  if (cell == null || typeof cell === "string") return "";
  const { mean, low, high } = typeof cell === "number" ? { mean: cell, low: cell, high: cell } : cell;
  const interval = `<line x1="${percent(low)}" x2="${percent(high)}" y1="50%" y2="50%"/>`;
  return `<svg aria-hidden="true"><rect width="${percent(mean)}" height="100%"/>${interval}</svg>`;
}

/** Safe between tags and inside a quoted attribute. */
function escaped(cell: Cell): string {
  return shown(cell).replace(/[&<>"']/g, (char) => `&#${char.charCodeAt(0)};`);
}

import { chartSvg } from "./charts.js";
import { type Cell, type Document, escaped, type Section } from "./document.js";

const STYLE = `
:root { color-scheme: light dark; --rule: #8884; }
body { font: 15px/1.5 system-ui, sans-serif; max-width: 62rem; margin: 2rem auto; padding: 0 1rem; }
h1 { font-size: 1.6rem; } h2 { font-size: 1.15rem; margin: 2.4rem 0 0.2rem; }
p { margin: 0.2rem 0; opacity: 0.8; }
.scroll { overflow-x: auto; margin-top: 0.6rem; }
table { border-collapse: collapse; font-size: 0.88rem; font-variant-numeric: tabular-nums; }
th, td { padding: 0.25rem 0.7rem; border-bottom: 1px solid var(--rule); text-align: right; }
td, tbody th { white-space: nowrap; } tbody th { font-weight: normal; } tr > :first-child { text-align: left; padding-left: 0; }
svg { display: block; width: 100%; max-width: 760px; margin-top: 0.8rem; font-size: 13px; }
svg text { fill: currentColor; } .grid { stroke: var(--rule); } .whisker { stroke: currentColor; fill: none; }`;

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

function sectionHtml(section: Section): string {
  const { title, note } = section;
  const [heading = [], ...rows] = section.rows;
  const row = ([label = "", ...figures]: Cell[]): string =>
    `<tr><th scope="row">${escaped(label)}</th>${figures.map((cell) => `<td>${escaped(cell)}</td>`).join("")}</tr>`;
  return [
    `<h2>${escaped(title)}</h2>`,
    note ? `<p>${escaped(note)}</p>` : "",
    chartSvg(section),
    `<div class="scroll"><table><thead><tr>${heading.map((cell) => `<th scope="col">${escaped(cell)}</th>`).join("")}</tr></thead>`,
    `<tbody>${rows.map(row).join("\n")}</tbody></table></div>`,
  ].join("\n");
}

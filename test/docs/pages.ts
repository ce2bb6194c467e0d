import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "../support/needs.js";

export const PAGES = [
  "README.md",
  "CHANGELOG.md",
  "CONTRIBUTING.md",
  ...readdirSync(join(ROOT, "docs")).flatMap((name) => (name.endsWith(".md") ? [`docs/${name}`] : [])),
];

export const read = (page) => readFileSync(join(ROOT, page), "utf8");

export function blocksOf(page, languages) {
  const blocks = [...read(page).matchAll(/^```(\w*)\n(.*?)^```$/gms)];
  return blocks.filter(([, language]) => languages.includes(language)).map(([, , code]) => code);
}

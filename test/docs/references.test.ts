// The manual's commands exist, and its links lead somewhere.
import { execFileSync } from "node:child_process";
import { existsSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, it } from "vitest";
import { newProgram } from "../../packages/cli/src/program.js";
import { ROOT } from "../support/needs.js";
import { blocksOf, PAGES, read } from "./pages.js";

const prose = (page) => read(page).replace(/^```.*?^```$/gms, "");

function anchorsOf(page) {
  const headings = [...prose(page).matchAll(/^#+ (.*)$/gm)].map(([, heading]) => heading.toLowerCase());
  return headings.map((heading) => heading.replace(/[^\w -]/g, "").replaceAll(" ", "-"));
}

describe.each(PAGES)("%s", (page) => {
  it("links to files and headings that exist", () => {
    const links = [...prose(page).matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)];
    const broken = links.filter(([, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return !existsSync(join(ROOT, target)) || (anchor && !anchorsOf(target).includes(anchor));
    });
    expect(broken.map(([link]) => link)).toEqual([]);
  });

  it("names commands and flags that exist", () => {
    const lines = blocksOf(page, ["sh"]).flatMap((code) => code.replaceAll("\\\n", " ").split("\n"));
    const calls = lines.flatMap((line) => [...line.matchAll(/(?:^|[|&] |npx )minutebook ((?:"[^"]*"|[^"|&#])*)/g)]);
    expect(calls.flatMap(([, call]) => unknownIn(call.replace(/"[^"]*"|'[^']*'/g, "text").split(/\s+/)))).toEqual([]);
  });
});

function unknownIn(words) {
  const path = [newProgram(words)];
  for (const word of words) {
    const next = path.at(-1).commands.find((command) => command.name() === word);
    if (next) path.push(next);
  }
  const commands = [...path, ...(path.length > 1 ? path.at(-1).commands : [])];
  const flags = commands.flatMap(({ options }) => options.map(({ long }) => long));
  const unknown = words.filter((word) => /^--\w/.test(word) && ![...flags, "--help"].includes(word.split("=")[0]));
  return path.length > 1 || words[0] === "help" ? unknown : [words.join(" ")];
}

it("lists every page in the README", () => {
  expect(PAGES.slice(1).filter((page) => !read("README.md").includes(`](${page})`))).toEqual([]);
});

it("shows contributors diffs that apply", () => {
  const diffs = blocksOf("CONTRIBUTING.md", ["diff"]);
  expect(diffs).toHaveLength(2);
  for (const input of diffs) execFileSync("git", ["apply", "--check"], { cwd: ROOT, input });
});

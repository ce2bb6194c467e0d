import { readdirSync, readFileSync } from "node:fs";
import { dirname, join, relative } from "node:path";
import { expect, it } from "vitest";
import { ROOT } from "./support/needs.js";

const read = (...path) => readFileSync(join(ROOT, ...path), "utf8");

/** From the table of packages in the manual, so that the two cannot differ. */
const LAYERS = new Map(
  [...read("docs/architecture.md").matchAll(/^\| (\d) +\| `(\w+)`/gm)].map(([, layer, name]) => [name, Number(layer)]),
);

const PACKAGES = readdirSync(join(ROOT, "packages"));
const sourcesIn = (folder) =>
  readdirSync(join(ROOT, folder), { recursive: true }).filter((path) => /(?<!\.test)\.tsx?$/.test(path));

it.each(PACKAGES)("%s imports only from lower layers, and by their names", (name) => {
  const folder = join("packages", name, "src");
  const wrong = sourcesIn(folder).flatMap((path) =>
    [...read(folder, path).matchAll(/(?:from |import\()"(@minutebook\/(\w+)[^"]*|\.[^"]*\.js)"/g)]
      .filter(([, specifier, other]) =>
        other
          ? !(LAYERS.get(other) < LAYERS.get(name))
          : relative(folder, join(folder, dirname(path), specifier)).startsWith(".."),
      )
      .map(([, specifier]) => `${path}: ${specifier}`),
  );
  expect({ listed: LAYERS.has(name), wrong }).toEqual({ listed: true, wrong: [] });
});

/** One circle for each import that closes one. */
function circlesIn(imports) {
  const [circles, done] = [[], new Set()];
  const visit = (file, path) => {
    if (path.includes(file)) circles.push([...path.slice(path.indexOf(file)), file].join(" → "));
    else if (!done.has(file)) {
      for (const next of imports.get(file) ?? []) visit(next, [...path, file]);
      done.add(file);
    }
  };
  for (const file of imports.keys()) visit(file, []);
  return circles;
}

it("finds a circle, and takes no diamond for one", () => {
  const graph = (edges) => new Map(Object.entries(edges));
  expect(circlesIn(graph({ a: ["b", "c"], b: ["d"], c: ["d"] }))).toEqual([]);
  expect(circlesIn(graph({ a: ["b"], b: ["c"], c: ["b"] }))).toEqual(["b → c → b"]);
});

it.each(PACKAGES)("%s has no circle of imports, even of types or late ones", (name) => {
  const folder = join("packages", name, "src");
  const importsOf = (path) =>
    [...read(folder, path).matchAll(/(?:from |import\()"(\.[^"]*)\.js"/g)].map(([, to]) => join(dirname(path), to));
  const imports = new Map(sourcesIn(folder).map((path) => [path.replace(/\.tsx?$/, ""), importsOf(path)]));
  expect(circlesIn(imports)).toEqual([]);
});

// Cuts the compiler's declarations down to what the entry points reach, so that the package describes no internals.
// It reads tsc's own layout, in which every top-level statement starts a line: TypeScript 7 has no API to parse with.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";

const STATEMENT = /^(?:\/\*\*(?:(?!\*\/)[\s\S])*\*\/\n)?[a-z].*\n(?:[\s}\])>].*\n)*/gm;
const DECLARED = /^(?:export )?(?:declare )?(?:abstract )?(?:class|const|enum|function|interface|let|type) ([\w$]+)/;
const LINK = /^(import|export) (?:type )?(?:\{(.*)\}|\*(?: as ([\w$]+))?|([\w$]+)) from "(.*)";/;
const SPECIFIER = /(?<=from |import\()"@minutebook\/([a-z]+)(?:\/([a-z]+))?"/g;

/**
 * @typedef {object} Statement
 * @property {string} text
 * @property {string} [name] What it declares or brings into the file. Absent for `export *`.
 * @property {{ file: string, name: string }} [source] Where that comes from, if from a workspace. `*` is all of it.
 * @property {boolean} [isKept]
 */

/**
 * @param {string} from the folder that tsc wrote
 * @param {string} to
 * @param {readonly string[]} entries the entry points' declaration files, relative to `from`
 */
export function keepReached(from, to, entries) {
  /** @type {Map<string, Statement[]>} */
  const files = new Map();
  /** @param {string} file */
  const statementsOf = (file) => {
    if (!files.has(file)) files.set(file, parse(file, readFileSync(join(from, file), "utf8")));
    return files.get(file) ?? [];
  };

  /** @type {(file: string, name: string) => boolean} Whether the file has that name. */
  const reach = (file, name) => {
    const own = statementsOf(file).filter((statement) => statement.name === name);
    for (const statement of own) keep(file, statement);
    if (own.length > 0) return true;
    const star = statementsOf(file).find((each) => !each.name && each.source && exportsName(each.source.file, name));
    if (!star?.source) return false;
    star.isKept = true;
    return reach(star.source.file, name);
  };

  /** @type {(file: string, name: string) => boolean} */
  const exportsName = (file, name) =>
    statementsOf(file).some((each) =>
      each.name
        ? each.name === name && /^export /m.test(each.text)
        : each.source && exportsName(each.source.file, name),
    );

  /** @type {(file: string, statement: Statement) => void} */
  const keep = (file, statement) => {
    if (statement.isKept) return;
    statement.isKept = true;
    const { source, text } = statement;
    if (source && source.name !== "*" && !reach(source.file, source.name)) {
      throw new Error(`${file} needs ${source.name}, which ${source.file} does not declare. Is it marked @internal?`);
    }
    if (LINK.test(text)) return;
    const code = text.replace(/\/\*[\s\S]*?\*\//g, "");
    for (const [, path = "", name = ""] of code.matchAll(/import\("(\.[^"]*)"\)\.([\w$]+)/g))
      reach(resolve(file, path), name);
    // Neither a member's own name nor a string names a type.
    for (const [, name, member] of code.matchAll(/"[^"\n]*"|(?<![\w$.])([\w$]+)(?![\w$]|\??: |\()(?:\.([\w$]+))?/g)) {
      for (const used of statementsOf(file).filter((each) => name && each.name === name)) {
        keep(file, used);
        if (used.source?.name === "*" && member) reach(used.source.file, member);
      }
    }
  };

  /** @type {(file: string) => string[]} */
  const typesOf = (file) =>
    statementsOf(file).flatMap(({ name, text, source }) => {
      if (!name) return source ? typesOf(source.file) : [];
      return /^export (?:type|interface) /m.test(text) ? [name] : [];
    });

  for (const entry of entries) {
    for (const statement of statementsOf(entry)) {
      if (statement.name) keep(entry, statement);
      else if (statement.source && statement.text.startsWith("export type *")) {
        // By name, or the schemas behind the types would be exported too.
        const names = typesOf(statement.source.file);
        for (const name of names) reach(entry, name);
        statement.text = statement.text.replace("*", `{ ${names.join(", ")} }`);
      } else throw new Error(`${entry} is an entry point, so it must name each value that it exports.`);
    }
  }
  for (const [file, statements] of files) {
    const kept = statements.filter(({ isKept }) => isKept).map(({ text }) => text);
    if (kept.length === 0) continue;
    mkdirSync(dirname(join(to, file)), { recursive: true });
    writeFileSync(join(to, file), `${kept.join("")}export {};\n`);
  }
}

/**
 * Makes each operation's summary the comment of its method, so that an editor shows it.
 *
 * @param {string} sources the folder of the operations
 * @param {string} declarations the folder that tsc wrote for it
 */
export function commentOperations(sources, declarations) {
  for (const name of readdirSync(sources).filter((each) => !each.includes(".test."))) {
    const defined = readFileSync(join(sources, name), "utf8").matchAll(/: operation\(.*?summary:\s+"(.*?)",/gs);
    const summaries = Array.from(defined, ([, summary]) => summary);
    const file = join(declarations, name.replace(/\.ts$/, ".d.ts"));
    const commented = readFileSync(file, "utf8").replace(
      /^ {4}(?:\/\*\* (.*) \*\/\s+)?(?=\w+: (?:import\(.*?\)\.)?Operation<)/gm,
      (_, tags) => `    /** ${summaries.shift()}.${tags ? ` ${tags}` : ""} */\n    `,
    );
    if (summaries.length > 0) throw new Error(`${file} does not declare each operation of ${name}.`);
    writeFileSync(file, commented);
  }
}

/**
 * One statement for each name that is imported or passed on. Workspace names mean nothing in a user's install, so
 * they become paths.
 *
 * @type {(file: string, declarations: string) => Statement[]}
 */
function parse(file, declarations) {
  const located = declarations.replaceAll("\r\n", "\n").replace(SPECIFIER, (_, workspace, entry = "index") => {
    const path = posix.relative(posix.dirname(file), `${workspace}/src/${entry}.js`);
    return `"${path.startsWith(".") ? path : `./${path}`}"`;
  });
  return (located.match(STATEMENT) ?? []).flatMap((text) => {
    const code = text.replace(/^\/\*\*[\s\S]*?\*\/\n/, "");
    const [link, verb, names, namespace, byDefault, path = ""] = LINK.exec(code) ?? [];
    if (!link) return DECLARED.test(code) ? [{ text, name: DECLARED.exec(code)?.[1] }] : [];
    /** @param {string} name */
    const source = (name) => (path.startsWith(".") ? { file: resolve(file, path), name } : undefined);
    if (names === undefined) return [{ text: code, name: namespace ?? byDefault, source: source("*") }];
    return (names.match(/[^,\s][^,]*[^,\s]|\w/g) ?? []).map((each) => {
      const [original = "", name = original] = each.replace(/^type /, "").split(" as ");
      const text = `${verb} ${code.startsWith(`${verb} type `) ? "type " : ""}{ ${each} } from "${path}";\n`;
      return { text, name, source: source(original) };
    });
  });
}

/** @type {(file: string, path: string) => string} */
function resolve(file, path) {
  return posix.join(posix.dirname(file), path).replace(/\.js$/, ".d.ts");
}

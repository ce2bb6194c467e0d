import { createHash } from "node:crypto";
import {
  canonicalJson,
  type DraftOf,
  type LockfileOptions,
  type Premise,
  parseEvent,
  quote,
  showRef,
} from "@minutebook/core";
import { type Fields, fieldsOf, isFields, nameOf } from "../json/values.js";
import { faultAt, showWhere } from "../where.js";

export interface PackageGraph {
  root: Premise;
  /** What the root asks for itself. */
  direct: Premise[];
  packages: number;
  /** One event for each package that has dependencies, and more where they are many. */
  events: DraftOf<"dependency">[];
}

/** Well under a commit's size, even with the longest names. */
const REFS_PER_EVENT = 500;
/** For the root or a workspace that has no version. */
const NO_VERSION = "0.0.0";

/** The dependency graph of a parsed `package-lock.json` or `npm-shrinkwrap.json`, resolved as Node resolves it. */
export function graphOfLockfile(
  lock: unknown,
  { name: file = "The lock file", omit = [] }: LockfileOptions = {},
): PackageGraph {
  const entries = entriesOf(fieldsOf(lock), file);
  const target = (path: string): string => (entries.get(path)?.link ? String(entries.get(path)?.resolved) : path);
  const links = [...entries].filter(([, entry]) => entry.link);
  const linkNames = new Map(links.map(([path]) => [target(path), folderName(path)]));
  const premiseAt = (path: string): Premise => {
    const entry = entries.get(path) ?? {};
    // An alias is installed under one name and recorded under its real one, which is the one that advisories use.
    const name = nameOf(entry.name) ?? linkNames.get(path) ?? (folderName(path) || nameOf(fieldsOf(lock).name));
    return { name: name ?? "root", version: nameOf(entry.version) ?? NO_VERSION };
  };
  const resolve = (from: string, name: string): string | undefined => {
    for (let folder = from; ; folder = folder.slice(0, Math.max(0, folder.lastIndexOf("/")))) {
      const path = `${folder ? `${folder}/` : ""}node_modules/${name}`;
      if (entries.has(path)) return target(path);
      if (folder === "") return undefined;
    }
  };

  // Copies of one version in several folders are one premise, resting on all that any copy loads.
  const edges = new Map<string, { from: Premise; on: Map<string, Premise> }>();
  for (const [path, entry] of entries) {
    if (entry.link || omit.some((kind) => entry[kind] === true)) continue;
    const from = premiseAt(path);
    const { on } = edges.get(showRef(from)) ?? { on: new Map<string, Premise>() };
    edges.set(showRef(from), { from, on });
    const found = wanted(entry, omit).flatMap(({ name, required }) => {
      const resolved = resolve(path, name);
      // npm does not lock the dependencies of a linked folder outside the project.
      if (resolved !== undefined || !required || path.startsWith("..")) return resolved ?? [];
      const message = `${quote(showRef(from))} needs ${quote(name)}, which the file does not list. Run "npm install" to bring it up to date.`;
      throw faultAt({ file }, message, { field: `packages.${path}` });
    });
    if (path === "" && entry.workspaces)
      found.push(...[...linkNames.keys()].filter((to) => isWorkspace(to, entry.workspaces)));
    for (const premise of found.map(premiseAt)) on.set(showRef(premise), premise);
    on.delete(showRef(from));
  }

  const root = premiseAt("");
  const events = sorted(edges).flatMap(({ from, on }) => dependencyEvents(from, sorted(on), file));
  return { root, direct: sorted(edges.get(showRef(root))?.on ?? new Map()), packages: edges.size, events };
}

function sorted<T>(byKey: Map<string, T>): T[] {
  return [...byKey].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, value]) => value);
}

function dependencyEvents(from: Premise, all: Premise[], file: string): DraftOf<"dependency">[] {
  return Array.from({ length: Math.ceil(all.length / REFS_PER_EVENT) }, (_, part) => {
    const on = all.slice(part * REFS_PER_EVENT, (part + 1) * REFS_PER_EVENT);
    const id = `npm:${createHash("sha256").update(canonicalJson({ from, on })).digest("hex").slice(0, 32)}`;
    const what = `${showWhere({ file })}, package ${quote(showRef(from))}`;
    return parseEvent({ type: "dependency", id, from, on }, what) as DraftOf<"dependency">;
  });
}

function wanted(entry: Fields, omit: readonly string[]): { name: string; required: boolean }[] {
  const optional = fieldsOf(entry.optionalDependencies);
  const names = (kind: string, list: unknown): string[] => (omit.includes(kind) ? [] : Object.keys(fieldsOf(list)));
  const required = [...names("prod", entry.dependencies), ...names("dev", entry.devDependencies)];
  return [
    // What an optional package needs may be absent with it.
    ...required
      .filter((name) => !Object.hasOwn(optional, name))
      .map((name) => ({ name, required: !entry.optional && !entry.extraneous })),
    ...[...names("optional", optional), ...names("peer", entry.peerDependencies)].map((name) => ({
      name,
      required: false,
    })),
  ];
}

function folderName(path: string): string {
  const at = path.lastIndexOf("node_modules/");
  return at >= 0 ? path.slice(at + "node_modules/".length) : (/(?:@[^/]+\/)?[^/]*$/.exec(path)?.[0] ?? "");
}

function isWorkspace(path: string, workspaces: unknown): boolean {
  const patterns = [fieldsOf(workspaces).packages ?? workspaces].flat().map(String);
  // The fixed start of a pattern is enough: only folders that npm linked are asked about.
  return patterns.some((pattern) => path.startsWith(pattern.replace(/^\.\/|\/$/g, "").split(/[*?{[]/)[0] ?? ""));
}

function entriesOf(lock: Fields, file: string): Map<string, Fields> {
  if (isFields(lock.packages) && lock.lockfileVersion !== undefined) {
    return new Map(Object.entries(lock.packages).map(([path, entry]) => [path, fieldsOf(entry)]));
  }
  if (Number(lock.lockfileVersion) === 1) return entriesOfVersion1(lock);
  const message = 'is not an npm lock file. Give package-lock.json; "npm install --package-lock-only" writes one.';
  throw faultAt({ file }, message, { field: "lockfileVersion" });
}

/** Version 1 nests its entries, and does not say what the root asks for: it is taken to rest on every top package. */
function entriesOfVersion1(lock: Fields): Map<string, Fields> {
  const top = Object.entries(fieldsOf(lock.dependencies));
  const group = (dev: boolean): Fields => Object.fromEntries(top.filter(([, entry]) => !!fieldsOf(entry).dev === dev));
  const entries = new Map<string, Fields>([
    ["", { name: lock.name, version: lock.version, dependencies: group(false), devDependencies: group(true) }],
  ]);
  const folders: [string, Fields][] = [["", lock]];
  for (const [prefix, parent] of folders) {
    for (const [name, value] of Object.entries(fieldsOf(parent.dependencies))) {
      const entry = fieldsOf(value);
      const alias = /^npm:(.+)@([^@]+)$/.exec(String(entry.version));
      const path = `${prefix}node_modules/${name}`;
      entries.set(path, {
        ...entry,
        name: alias?.[1],
        version: alias?.[2] ?? entry.version,
        dependencies: entry.requires,
      });
      folders.push([`${path}/`, entry]);
    }
  }
  return entries;
}

import { existsSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { MinutebookError, oneLine, quote, validate } from "@minutebook/core";
import { readJsonLines, readText } from "@minutebook/eval";
import { parseChat, parseLabels } from "./notation.js";
import { type Part, type Trajectory, trajectorySchema } from "./trajectory.js";

export interface CorpusOptions {
  parts: readonly Part[];
  /** The folder of the public conversations that `.labels` files cite. */
  texts?: string;
  /** Of a folder, only the files whose names match. */
  only?: RegExp;
}

const { messages: messagesSchema } = trajectorySchema.shape;
const UNTIMED = "2026-01-01T00:00:00Z";
const publicMessageSchema = messagesSchema.element.extend({ time: messagesSchema.element.shape.time.default(UNTIMED) });

/** Reads files of exported trajectories, and labelled folders. Of a folder, other parts are not even opened. */
export function loadCorpus(paths: readonly string[], options: CorpusOptions): Trajectory[] {
  const all = paths.flatMap((path) =>
    statSync(path, { throwIfNoEntry: false })?.isDirectory()
      ? options.parts.flatMap((part) => readPart(join(path, part), part, options))
      : readJsonLines(path, trajectorySchema).filter(({ part }) => options.parts.includes(part)),
  );
  if (!all.some(({ part }) => part === options.parts[0])) {
    const where = paths.map(oneLine).join(", ");
    throw new MinutebookError("invalid", `There is no conversation of the part "${options.parts[0]}" in ${where}.`);
  }
  return all;
}

function readPart(folder: string, part: Part, { texts, only }: CorpusOptions): Trajectory[] {
  const files = existsSync(folder) ? readdirSync(folder, { encoding: "utf8" }).sort() : [];
  return files.flatMap((file) => {
    const [, name, type] = /^(.+)\.(chat|labels)$/.exec(file) ?? [];
    if (!name || only?.test(name) === false) return [];
    const path = join(folder, file);
    const body = type === "chat" ? parseChat(readText(path), path) : readPublic(path, texts);
    return validate(trajectorySchema, { name, part, ...body }, `The conversation ${quote(name)}`);
  });
}

/** A `.labels` file starts with `# PATH`, or for an IRC log `# PATH FIRST-LAST`: where in `texts` its messages are. */
function readPublic(file: string, texts: string | undefined): Partial<Trajectory> {
  const notation = readText(file);
  const [, path, first, last] = /^# (\S+)(?: (\d+)-(\d+))?/.exec(notation) ?? [];
  if (texts === undefined || path === undefined) {
    const remedy = path
      ? "Give the folder that holds them with --texts"
      : 'Name their file in its first line, after "# "';
    throw new MinutebookError("invalid", `${oneLine(file)} comes without its messages. ${remedy}.`);
  }
  if (first === undefined) return parseLabels(notation, readJsonLines(join(texts, path), publicMessageSchema), file);
  const lines = [...readText(join(texts, path)).split("\n").entries()].slice(Number(first), Number(last) + 1);
  const messages = lines.flatMap(([id, line]) => {
    const [, speaker, text = ""] = /<([^>\s]+)> (.*)/.exec(line) ?? [];
    return speaker ? [{ id: String(id), speaker, text, time: UNTIMED }] : [];
  });
  return parseLabels(notation, messages, file);
}

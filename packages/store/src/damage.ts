// LMDB maps its file and trusts it. On a file that it cannot use it kills the process, so these checks come first.
import { spawnSync } from "node:child_process";
import { accessSync, closeSync, constants, existsSync, openSync, readdirSync, readSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { MinutebookError } from "@minutebook/core";
import { Gate } from "./gate.js";

export const DATA = "data.mdb";
const MAGIC = Buffer.from([0xde, 0xc0, 0xef, 0xbe]);
/** Two meta pages. */
const LEAST_BYTES = 8192;

const READ_EVERYTHING = `const [lmdb, path] = process.argv.slice(1);
  const db = require(lmdb).open({ path, noSubdir: false, readOnly: true, encoding: "binary", keyEncoding: "binary" });
  for (const _ of db.getRange());
  process.exit(0);`;

function damaged(folder: string, how: string): MinutebookError {
  return new MinutebookError("corrupt", `${join(folder, DATA)} is damaged: ${how}. Restore it from a backup.`);
}

export function checkBeforeOpening(folder: string): void {
  for (const path of [folder, join(folder, DATA), join(folder, "lock.mdb")]) {
    if (existsSync(path)) accessSync(path, constants.R_OK | constants.W_OK);
  }
  if (!existsSync(join(folder, DATA))) return;
  const start = Buffer.alloc(LEAST_BYTES);
  const file = openSync(join(folder, DATA), "r");
  try {
    const length = readSync(file, start);
    if (length === 0) return;
    if (!start.subarray(0, 64).includes(MAGIC)) throw damaged(folder, "it is not an LMDB file");
    // Tried again, since a process that is creating the file may be part of the way through its first write.
    if (length < LEAST_BYTES && !canBeRead(folder)) throw damaged(folder, "it was cut short");
  } finally {
    closeSync(file);
  }
}

/** A sound file may end before its last page, if that page is free. So a short one is tried, not condemned. */
export function checkLength(folder: string, claimedBytes: number): void {
  const bytes = statSync(join(folder, DATA), { throwIfNoEntry: false })?.size ?? Infinity;
  if (bytes < claimedBytes && !canBeRead(folder)) throw damaged(folder, "it was cut short");
}

/** Whether every generation of a store can be read to its end. It takes as long as reading them. */
export function isReadable(store: string): boolean {
  const generations = existsSync(store) ? readdirSync(store).filter((name) => /^\d+$/.test(name)) : [];
  return generations.map((name) => join(store, name)).every((folder) => Gate.alone(folder, () => canBeRead(folder)));
}

/** In a process of its own, which may crash. */
function canBeRead(folder: string): boolean {
  const lmdb = createRequire(import.meta.url).resolve("lmdb");
  const { status, error } = spawnSync(process.execPath, ["--eval", READ_EVERYTHING, lmdb, folder], { stdio: "ignore" });
  if (error) throw error;
  return status === 0;
}

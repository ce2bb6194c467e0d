// A signature vouches for a history, so a space that has failed its verification gets none until it passes. Each failure
// is a file, since all processes of the folder must know of it, and a rebuild must not clear it.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { bodyDigest, type Checkpoint, MinutebookError, quote, toIso, type Verification } from "@minutebook/core";
import { z } from "zod";
import { readJsonFile, writeJsonFile } from "../cluster/json-file.js";

const FOLDER = "failed";
/** Stands for damage that names no space. */
const EVERY_SPACE = "";

/** It has no message, which could quote words that are later erased. `root` is that of a checkpoint that did not hold. */
const failureSchema = z.object({ at: z.string(), root: z.string().optional() });

const fileOf = (space: string): string => join(FOLDER, `${bodyDigest(space)}.json`);

export function noteVerification(
  data: string,
  only: string | undefined,
  result: Verification,
  against?: Checkpoint,
): void {
  // An unsound certificate, or a checkpoint with a bad signature, casts no doubt on the history.
  const faults = result.faults.filter(({ kind, seq }) => kind !== "check" && (kind !== "checkpoint" || seq));
  const failed = new Set(faults.map(({ space }) => space ?? only ?? EVERY_SPACE));
  for (const space of failed) {
    const file = join(data, fileOf(space));
    const departs = faults.some((fault) => fault.space === space && fault.kind === "checkpoint");
    const root = readJsonFile(file, failureSchema)?.root ?? (departs ? against?.root : undefined);
    writeJsonFile(file, { at: toIso(Date.now()), root });
  }
  if (failed.has(EVERY_SPACE) || !existsSync(join(data, FOLDER))) return;
  for (const space of only === undefined ? [EVERY_SPACE, ...result.spaces.map(({ space }) => space)] : [only]) {
    const { root } = readJsonFile(join(data, fileOf(space)), failureSchema) ?? {};
    const isMended = !failed.has(space) && (root === undefined || (result.ok && root === against?.root));
    if (isMended) rmSync(join(data, fileOf(space)), { force: true });
  }
}

export function refuseIfFailed(data: string, space: string): void {
  const file = [space, EVERY_SPACE].map(fileOf).find((each) => existsSync(join(data, each)));
  if (file === undefined) return;
  const { at, root } = readJsonFile(join(data, file), failureSchema) ?? {};
  const fault = `Space ${quote(space)} is not signed, since a verification${at ? ` at ${at}` : ""} failed`;
  const remedy = `Mend it, and run "minutebook verify"${root ? " with the same checkpoint" : ""}`;
  throw new MinutebookError(
    "corrupt",
    `${fault}. ${remedy}. To accept it as it is, delete ${file} in the data folder.`,
  );
}

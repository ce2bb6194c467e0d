/*
 * How a node with no Writer learns that there is one to wait for, before that one has read anything in a space.
 * On one folder each book that has a Writer keeps a file while it is open. Across machines only the log can tell.
 */
import { existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { randomToken } from "@minutebook/core";
import { eventsByType, Lens, type SpaceView } from "@minutebook/views";
import { isAlive } from "../alive.js";
import type { BookServices } from "../handle.js";

/** How far back to look among the spaces of a remote log. */
const GROWTHS = 200;

const folderIn = (data: string): string => join(data, "writers");

/** Returns what to call when the Writer stops. */
export function announceWriter(data: string): () => void {
  const file = join(folderIn(data), `${process.pid}.${Date.now()}.${randomToken()}`);
  mkdirSync(folderIn(data), { recursive: true });
  writeFileSync(file, "");
  return () => rmSync(file, { force: true });
}

export function hasWriterElsewhere({ data, replica }: BookServices<"replica">, space: SpaceView): boolean {
  if (hasBeenRead(space) || isWriterOpen(data)) return true;
  const { log, views } = replica;
  return log.remote === true && views.latestSpaces(GROWTHS).some((each) => hasBeenRead(views.evenIfHalted(each)));
}

/** A Writer of an earlier release withdraws no verdicts, so there is nothing to wait for. */
function hasBeenRead(space: SpaceView): boolean {
  const run = eventsByType.last(space.view, ["writer_run"], space.row.head);
  return run !== undefined && new Lens(space).entry(run.seq).rules >= 2;
}

function isWriterOpen(data: string): boolean {
  const folder = folderIn(data);
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const [pid = 0, atMs = 0] = name.split(".", 2).map(Number);
    if (pid > 0 && isAlive({ pid, atMs })) return true;
    rmSync(join(folder, name), { force: true });
  }
  return false;
}

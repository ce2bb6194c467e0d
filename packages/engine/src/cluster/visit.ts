/*
 * Work on a tenant must reach the spaces of other shards, and nodes never talk to each other. So this node reads every
 * partition itself, and folds that tenant's spaces alone into views that it throws away afterwards. What the work
 * appends, their holders read from the log like anything else.
 */
import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { threadId } from "node:worker_threads";
import { GAP, isReserved, spaceOfCommit } from "@minutebook/core";
import type { Log } from "@minutebook/log";
import { isAlive } from "../alive.js";
import { Engine } from "../engine.js";
import type { BookServices } from "../handle.js";

const FOLDER = "visits";

/** One at a time, so that tenants cannot fill the disk between them. */
const turns = (): { last: Promise<unknown> } => ({ last: Promise.resolve() });

export function visit<T>(
  host: BookServices,
  wants: (space: string) => boolean,
  work: (engine: Engine) => Promise<T>,
): Promise<T> {
  const queue = host.perBook(turns);
  const result = queue.last.then(async () => {
    const data = join(host.data, FOLDER, `${process.pid}-${Date.now()}-${threadId}`);
    const { log, onNotice } = host.options;
    const options = {
      data,
      log,
      onNotice,
      partitions: "all",
      create: false,
      writer: "none",
      embedder: "none",
      consolidate: false,
    } as const;
    let engine: Engine | undefined;
    const close = async (): Promise<void> => engine?.close();
    host.stopping.addEventListener("abort", close);
    try {
      engine = await Engine.open(options, "for tasks", (opened) => hideOthers(opened, wants));
      host.stopping.throwIfAborted();
      return await work(engine);
    } finally {
      host.stopping.removeEventListener("abort", close);
      await close();
      rmSync(data, { recursive: true, force: true });
    }
  });
  queue.last = result.catch(() => undefined);
  return result;
}

/** Those of a process that was killed hold words that no erasure would find. */
export function removeDeadVisits(data: string): void {
  const folder = join(data, FOLDER);
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const [pid = 0, atMs = 0] = name.split("-").map(Number);
    if (!isAlive({ pid, atMs })) rmSync(join(folder, name), { recursive: true, force: true });
  }
}

function hideOthers(log: Log, wants: (space: string) => boolean): void {
  const read = log.read.bind(log);
  const isWanted = (space: string | undefined): boolean => space !== undefined && (isReserved(space) || wants(space));
  log.read = async (partition, after) =>
    (await read(partition, after)).map((entry) =>
      isWanted(spaceOfCommit(entry.commit)) ? entry : { ...entry, commit: GAP },
    );
}

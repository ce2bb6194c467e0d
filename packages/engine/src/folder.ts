import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { MinutebookError } from "@minutebook/core";
import { EmbeddedLog, type Log, openRemoteLog } from "@minutebook/log";
import { Views } from "@minutebook/views";
import { z } from "zod";
import { readJsonFile, writeJsonFile } from "./cluster/json-file.js";
import { Shard } from "./cluster/shard.js";
import { notifierOf, type OpenOptions } from "./options.js";
import { Replica } from "./replica.js";

/** Kept in the folder of a node of a remote log. It never holds the address, which may hold a password. */
const nodeSchema = z.object({
  log: z.object({ identity: z.string(), partitions: z.int(), forgets: z.boolean() }),
  held: z.array(z.int()),
});

const nodeFile = (data: string): string => join(data, "node.json");

/** Opens the log and the views of a data folder. */
export async function openReplica(data: string, options: OpenOptions): Promise<Replica> {
  const { rebuild = false, peers } = options;
  const before = options.log === undefined ? undefined : readJsonFile(nodeFile(data), nodeSchema);
  const log = await openLog(data, options);
  try {
    // The shard belongs to the folder, since every process that uses the folder shares its views.
    const held = before?.log.identity === log.identity ? before.held : undefined;
    const shard = new Shard(log, options.partitions ?? held, peers);
    // The rows of a partition that is no longer followed would miss its erasures.
    const hasShrunk = held?.some((partition) => !shard.partitions.includes(partition)) ?? false;
    const { identity, partitions } = log;
    const node = { log: { identity, partitions, forgets: log.forget !== undefined }, held: shard.partitions };
    // First for a new folder and last for an old one: a crash between the two must leave no views unaccounted for.
    if (log.remote && !before) writeJsonFile(nodeFile(data), node);
    const views = new Views(join(data, "views"), identity, rebuild || hasShrunk);
    if (!log.remote) rmSync(nodeFile(data), { force: true });
    else if (before && JSON.stringify(before) !== JSON.stringify(node)) writeJsonFile(nodeFile(data), node);
    return new Replica(log, views, shard, notifierOf(options));
  } catch (error) {
    await log.close();
    throw error;
  }
}

/** Opens the log alone. */
export async function openLog(data: string, options: OpenOptions): Promise<Log> {
  const { log: address, create = true, rebuild } = options;
  const logFolder = join(data, "log");
  // Views first: a process that is creating the store makes them after the log.
  const hasViews = existsSync(join(data, "views"));
  const isNode = existsSync(nodeFile(data));
  if (address !== undefined) {
    if (existsSync(logFolder) && !isNode && !rebuild) {
      const remedy = 'Use another data folder for this log, and "minutebook copy" to move the store there';
      throw new MinutebookError("conflict", `${data} holds a store with a log of its own. ${remedy}.`);
    }
    const known = rebuild ? undefined : readJsonFile(nodeFile(data), nodeSchema)?.log;
    return openRemoteLog(address, { create, known, onNotice: notifierOf(options) });
  }
  if (!existsSync(logFolder)) {
    if (isNode) throw new MinutebookError("invalid", `${data} follows a remote log. Give its address, as --log.`);
    if (hasViews) {
      const remedy = `Restore ${logFolder} from a backup, or use another folder`;
      throw new MinutebookError("corrupt", `${data} has views but no log. ${remedy}.`);
    }
    if (!create) {
      const remedy = "Check the path, or import a chat first";
      throw new MinutebookError("not_found", `There is no Minutebook store in ${data}. ${remedy}.`);
    }
  }
  return new EmbeddedLog(logFolder);
}

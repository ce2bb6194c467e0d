/*
 *   fold the source ─► append its accepted commits, in order ─► fold the copy ─► compare every space's digest
 *
 * 1. Heads, headers and bodies keep their bytes, so ids, seqs, times and proofs hold in the copy.
 * 2. Rejected commits, foreign records and erased bodies stay behind: the new log may be one that cannot forget.
 * 3. Both folds go into scratch views. The source is only read, and the comparison owes nothing to earlier work.
 * 4. Commits that the destination holds are passed over, so a second run resumes, or brings over what is new.
 */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import {
  bodyDigest,
  type Commit,
  commitVersionSchema,
  type LogEntry,
  MinutebookError,
  quote,
  RESERVED_PREFIX,
  validate,
} from "@minutebook/core";
import { allPartitions, type Log, pagesOf } from "@minutebook/log";
import { digestOf, fingerprintOf, firstMissing, Lens, Views } from "@minutebook/views";
import { z } from "zod";
import { openLog } from "../folder.js";
import type { OpenOptions } from "../options.js";
import { Replica } from "../replica.js";

export interface CopyOptions extends Pick<OpenOptions, "onNotice" | "onProgress"> {
  /** Each is the address of a log, or the folder of a store with an embedded one. */
  from: string;
  to: string;
}

export interface CopyResult {
  /** Appended by this run. */
  commits: number;
  /** The digest is the same in both logs. */
  spaces: { name: string; head: number; digest: string }[];
  /** Spaces that are halted or damaged in the source. They are copied as they are, and cannot be compared. */
  halted: string[];
  /** The source grew meanwhile: copy again to bring over the rest. */
  behind: boolean;
}

const copyOptionsSchema = z.object({ from: z.string().min(1), to: z.string().min(1) });

/**
 * Copies a store from any log to any other, and checks that every space has the same digest in both.
 *
 * @example
 * await copy({ from: ".minutebook", to: "kafka://localhost:9092/minutebook" });
 */
export async function copy(options: CopyOptions): Promise<CopyResult> {
  validate(copyOptionsSchema, options, "Options of copy");
  const { from, to, onNotice, onProgress } = options;
  const scratch = mkdtempSync(join(tmpdir(), "minutebook-copy-"));
  // The scratch views hold everyone's words, where no erasure would find them.
  const clean = (): void => rmSync(scratch, { recursive: true, force: true });
  process.on("exit", clean);
  const replicas: Replica[] = [];
  const attach = async (place: string, isSource: boolean): Promise<Replica> => {
    const address = place.includes("://") ? place : undefined;
    const log = await openLog(
      address ? scratch : resolve(place),
      { log: address, create: !isSource, onNotice },
      isSource,
    );
    const views = new Views(join(scratch, String(replicas.length)), log.identity);
    return replicas[replicas.push(new Replica(log, views, undefined, onNotice)) - 1] as Replica;
  };
  const progress = (task: string) => (done: number, total: number) => onProgress?.({ task, done, total });
  try {
    const source = await attach(from, true);
    await foldWhole(source, progress("Reading the source"));
    const target = await attach(to, false);
    if (source.log.identity === target.log.identity) {
      throw new MinutebookError("invalid", "The source and the destination are the same log. Name another.");
    }
    const commits = await transfer(source, target.log, progress("Copying"));
    await foldWhole(target, progress("Checking the copy"));
    return { commits, ...(await compare(source.views, target.views)), behind: await hasGrown(source) };
  } finally {
    for (const replica of replicas) await replica.close();
    process.off("exit", clean);
    clean();
  }
}

async function foldWhole(replica: Replica, onProgress: (done: number, total: number) => void): Promise<void> {
  for (;;) {
    await replica.catchUp(onProgress);
    const halt = replica.shard.partitions.map((partition) => replica.haltOf(partition)).find(Boolean);
    if (halt) throw new MinutebookError("corrupt", halt);
    // A body that was folded before its erasure was known leaves traces, which a second fold does not make.
    const debt = replica.views.pendingCleanup();
    if (!debt?.refold) return;
    const payment = replica.views.planCleanup(debt);
    if (payment) await replica.views.finishCleanup(payment, (partition, after) => replica.log.read(partition, after));
  }
}

async function transfer(
  source: Replica,
  target: Log,
  onProgress: (done: number, total: number) => void,
): Promise<number> {
  const held = await marksIn(target);
  if (held.size > 0) {
    const alien = new Set(held);
    for await (const page of commitsOf(source)) for (const { commit } of page) alien.delete(fingerprintOf(commit));
    if (alien.size > 0) {
      const fault = `The destination holds ${alien.size} commits that did not come from this source, so nothing was copied`;
      throw new MinutebookError("conflict", `${fault}. Copy to a new topic, stream or folder.`);
    }
  }
  const ends = allPartitions(source.log).map((partition) => source.views.foldedTo(partition)?.offset ?? 0);
  const total = (offsets: number[]): number => offsets.reduce((sum, offset) => sum + offset, 0);
  let commits = 0;
  for await (const page of commitsOf(source)) {
    const missing = page.filter(({ commit }) => !held.has(fingerprintOf(commit)));
    await Promise.all(missing.map(({ commit }) => target.append(spaceOf(commit), withoutErased(commit, source.views))));
    commits += missing.length;
    const at = page.at(-1)?.position;
    if (at) onProgress(total(ends.slice(0, at.partition)) + at.offset, total(ends));
  }
  return commits;
}

/** As far as the views have come: all that the ledger did not reject. */
async function* commitsOf({ log, views }: Replica): AsyncGenerator<LogEntry[]> {
  const isKept = ({ position, commit }: LogEntry): boolean => {
    const [next] = views.rejected({ ...position, offset: position.offset - 1 });
    return commit.events.length > 0 && (next?.partition !== position.partition || next.offset !== position.offset);
  };
  for (const partition of allPartitions(log)) {
    for await (const page of pagesOf(log, partition, views.foldedTo(partition)?.offset ?? 0)) yield page.filter(isKept);
  }
}

async function marksIn(log: Log): Promise<Set<string>> {
  const marks = new Set<string>();
  for (const partition of allPartitions(log)) {
    for await (const page of pagesOf(log, partition, await log.end(partition))) {
      for (const { commit } of page) if (commit.events.length > 0) marks.add(fingerprintOf(commit));
    }
  }
  return marks;
}

function spaceOf({ head }: Commit): string {
  return commitVersionSchema.parse(JSON.parse(head)).space;
}

function withoutErased({ head, events }: Commit, views: Views): Commit {
  const kept = events.map(({ header, body }) => ({
    header,
    body: body && views.isErased(bodyDigest(body)) ? null : body,
  }));
  return { head, events: kept };
}

async function compare(source: Views, target: Views): Promise<Pick<CopyResult, "spaces" | "halted">> {
  const result: Pick<CopyResult, "spaces" | "halted"> = { spaces: [], halted: [] };
  for (const name of source.spaceNames()) {
    const [ours, theirs] = [source.evenIfHalted(name), target.evenIfHalted(name)];
    if (ours.row.halted || firstMissing(ours)) {
      result.halted.push(name);
      continue;
    }
    const digest = await digestOf(new Lens(ours));
    if (ours.row.head !== theirs.row.head || digest !== (await digestOf(new Lens(theirs)))) {
      const fault = `Space ${quote(name)} differs in the copy, which ends at seq ${theirs.row.head}, against ${ours.row.head}`;
      throw new MinutebookError("conflict", `${fault}. Stop whatever writes to either log, and copy again.`);
    }
    if (!name.startsWith(RESERVED_PREFIX)) result.spaces.push({ name, head: ours.row.head, digest });
  }
  return result;
}

async function hasGrown({ log, views }: Replica): Promise<boolean> {
  for (const partition of allPartitions(log)) {
    const rest = await log.read(partition, views.foldedTo(partition)?.offset ?? 0);
    if (rest.some(({ commit }) => commit.events.length > 0)) return true;
  }
  return false;
}

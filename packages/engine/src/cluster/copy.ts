/*
 *   fold the source ─► append its accepted commits, in order ─► fold the copy ─► compare every space's digest
 *
 * 1. Heads, headers and bodies keep their bytes, so ids, seqs, times and proofs hold in the copy.
 * 2. Rejected commits, foreign records and erased bodies stay behind: the new log may be one that cannot forget.
 * 3. Both folds go into scratch views. The source is only read, and the comparison owes nothing to earlier work.
 * 4. Commits that the destination holds are passed over, so a second run resumes, or brings over what is new.
 */
import { tmpdir } from "node:os";
import { resolve } from "node:path";
import {
  bodyDigest,
  type Commit,
  isReserved,
  type LogEntry,
  MinutebookError,
  quote,
  spaceOfCommit,
  validate,
} from "@minutebook/core";
import { allPartitions, type Log, openRemoteLog, pagesOf } from "@minutebook/log";
import { digestOf, fingerprintOf, firstMissing, Lens, type Replay, replayOf } from "@minutebook/views";
import { z } from "zod";
import { openLog } from "../folder.js";
import { notifierOf, type OpenOptions } from "../options.js";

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

/** A log, as far as it went in each partition when it was folded. */
interface Folded {
  log: Log;
  ends: number[];
  replay: Replay;
}

type OnProgress = (done: number, total: number) => void;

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
  const opened: { close(): Promise<void> }[] = [];
  const attach = async (place: string, isSource: boolean): Promise<Log> => {
    const log = await (place.includes("://")
      ? openRemoteLog(place, { create: !isSource, rescue: isSource, onNotice: notifierOf({ onNotice }) })
      : openLog(resolve(place), { create: !isSource }));
    opened.push(log);
    return log;
  };
  const progress = (task: string) => (done: number, total: number) => onProgress?.({ task, done, total });
  const foldWhole = async (log: Log, task: string): Promise<Folded> => {
    const ends = await endsOf(log);
    const { replay } = await replayOf(tmpdir(), async (replay) => {
      for await (const page of pagesTo({ log, ends }, progress(task))) replay.fold(page);
    });
    opened.push(replay);
    return { log, ends, replay };
  };
  try {
    const source = await foldWhole(await attach(from, true), "Reading the source");
    const target = await attach(to, false);
    if (source.log.identity === target.identity) {
      throw new MinutebookError("invalid", "The source and the destination are the same log. Name another.");
    }
    const commits = await transfer(source, target, progress("Copying"));
    const { replay } = await foldWhole(target, "Checking the copy");
    return { commits, ...(await compare(source.replay, replay)), behind: await hasGrown(source) };
  } finally {
    for (const each of opened) await each.close();
  }
}

function endsOf(log: Log): Promise<number[]> {
  return Promise.all(allPartitions(log).map((partition) => log.end(partition)));
}

async function* pagesTo({ log, ends }: Omit<Folded, "replay">, onProgress?: OnProgress): AsyncGenerator<LogEntry[]> {
  const total = (offsets: number[]): number => offsets.reduce((sum, offset) => sum + offset, 0);
  for (const [partition, end] of ends.entries()) {
    for await (const page of pagesOf(log, partition, end)) {
      yield page;
      onProgress?.(total(ends.slice(0, partition)) + (page.at(-1)?.position.offset ?? end), total(ends));
    }
  }
}

async function transfer(source: Folded, target: Log, onProgress: OnProgress): Promise<number> {
  const held = await fingerprintsIn({ log: target, ends: await endsOf(target) });
  const own = held.size > 0 ? await fingerprintsIn(source) : held;
  const alien = [...held].filter((each) => !own.has(each)).length;
  if (alien > 0) {
    const fault = `The destination holds ${alien} commits that did not come from this source, so nothing was copied`;
    throw new MinutebookError("conflict", `${fault}. Copy to a new topic, stream or folder.`);
  }
  const { replay } = source;
  let commits = 0;
  for await (const page of pagesTo(source, onProgress)) {
    const missing = page.filter(
      ({ position, commit }) =>
        commit.events.length > 0 && !replay.isRejected(position) && !held.has(fingerprintOf(commit)),
    );
    await Promise.all(missing.map(({ commit }) => target.append(...copyOf(commit, replay))));
    commits += missing.length;
  }
  return commits;
}

async function fingerprintsIn(stretch: Omit<Folded, "replay">): Promise<Set<string>> {
  const fingerprints = new Set<string>();
  for await (const page of pagesTo(stretch))
    for (const { commit } of page) if (commit.events.length > 0) fingerprints.add(fingerprintOf(commit));
  return fingerprints;
}

/** An accepted commit without its erased bodies. */
function copyOf(commit: Commit, replay: Replay): [space: string, commit: Commit] {
  const space = spaceOfCommit(commit) as string;
  const { isPurged } = replay.space(space).row.halted ?? {};
  const events = commit.events.map(({ header, body }) => ({
    header,
    body: body && (isPurged || replay.isErased(bodyDigest(body))) ? null : body,
  }));
  return [space, { head: commit.head, events }];
}

async function compare(source: Replay, target: Replay): Promise<Pick<CopyResult, "spaces" | "halted">> {
  const result: Pick<CopyResult, "spaces" | "halted"> = { spaces: [], halted: [] };
  for (const name of source.names()) {
    const [ours, theirs] = [source.space(name), target.space(name)];
    if (ours.row.halted?.isPurged) continue;
    if (ours.row.halted || firstMissing(ours)) {
      result.halted.push(name);
      continue;
    }
    const digest = await digestOf(new Lens(ours));
    if (ours.row.head !== theirs.row.head || digest !== (await digestOf(new Lens(theirs)))) {
      const fault = `Space ${quote(name)} differs in the copy, which ends at seq ${theirs.row.head}, against ${ours.row.head}`;
      throw new MinutebookError("conflict", `${fault}. Stop whatever writes to either log, and copy again.`);
    }
    if (!isReserved(name)) result.spaces.push({ name, head: ours.row.head, digest });
  }
  return result;
}

async function hasGrown({ log, ends }: Folded): Promise<boolean> {
  for (const [partition, end] of ends.entries()) {
    const rest = await log.read(partition, end);
    if (rest.some(({ commit }) => commit.events.length > 0)) return true;
  }
  return false;
}

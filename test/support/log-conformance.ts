import assert from "node:assert/strict";
import {
  bodyDigest,
  type Commit,
  commitBytes,
  GAP,
  LIMITS,
  type LogEntry,
  newCommitHead,
  newSecret,
  sealEvents,
  toIso,
} from "@minutebook/core";
import type { Log } from "@minutebook/log";

/** Makes a new, empty log. Each call of the result opens another handle on it; the caller of the suite closes them. */
export type NewLog = () => Promise<() => Promise<Log>>;

export function sampleCommit(space: string, ...texts: string[]): Commit {
  const secret = newSecret();
  const drafts = texts.map((text, at) => ({ type: "message" as const, id: `m${at}`, speaker: "Ana", text }));
  const sealed = sealEvents(drafts, { space, secret, appendedAt: toIso(Date.now()) });
  const head = JSON.stringify(newCommitHead(space, texts.length, secret, true));
  return { head, events: sealed.map(({ envelope }) => envelope) };
}

export async function readAll(log: Log, space: string, from = 0): Promise<LogEntry[]> {
  const partition = log.partitionOf(space);
  const end = await log.end(partition);
  const entries: LogEntry[] = [];
  for (let after = from; after < end; ) {
    const page = await log.read(partition, after);
    assert.notEqual(page.length, 0, "a read before the end gives something");
    entries.push(...page);
    after = page.at(-1)?.position.offset ?? end;
  }
  return entries.filter(({ commit }) => commit !== GAP);
}

const commitsOf = (entries: LogEntry[]): Commit[] => entries.map(({ commit }) => commit);

/** What every adapter of the port must do. */
export const CONFORMANCE: Readonly<Record<string, (newLog: NewLog) => Promise<void>>> = {
  async "starts empty"(newLog) {
    const log = await (await newLog())();
    assert.equal(await log.end(log.partitionOf("a")), 0);
    assert.deepEqual(await log.read(log.partitionOf("a"), 0), []);
  },

  async "gives back the bytes that it was given, at the position that it named"(newLog) {
    const log = await (await newLog())();
    const commit = sampleCommit("a", "plain", 'line\nbreak \0 "quoted" 你好 🎉 \ud800');
    const position = await log.append("a", commit);
    assert.deepEqual(await readAll(log, "a"), [{ position, commit }]);
  },

  async "keeps the order of calls, and reads from any position"(newLog) {
    const log = await (await newLog())();
    const commits = Array.from({ length: 40 }, (_, at) => sampleCommit("a", `text ${at}`));
    const positions = await Promise.all(commits.map((commit) => log.append("a", commit)));
    assert.deepEqual(commitsOf(await readAll(log, "a")), commits);
    assert.deepEqual(commitsOf(await readAll(log, "a", positions[24]?.offset)), commits.slice(25));
  },

  async "shows rival writers one order, with every commit once"(newLog) {
    const connect = await newLog();
    const logs = [await connect(), await connect()] as const;
    const commits = Array.from({ length: 30 }, (_, at) => sampleCommit("a", `one ${at}`, `two ${at}`));
    const positions = await Promise.all(commits.map((commit, at) => logs[at % 2 ? 1 : 0].append("a", commit)));
    const expected = positions
      .map((position, at) => ({ position, commit: commits[at] }))
      .sort((a, b) => a.position.offset - b.position.offset);
    for (const log of logs) assert.deepEqual(await readAll(log, "a"), expected);
  },

  async "takes commits of the largest size"(newLog) {
    const log = await (await newLog())();
    const large = sampleCommit("a", ...Array.from({ length: 2 }, () => "x".repeat(LIMITS.commitBytes / 2 - 500)));
    const many = sampleCommit("a", ...Array.from({ length: 4000 }, () => ""));
    const commits = [large, many, sampleCommit("a", "last")];
    for (const commit of commits) await log.append("a", commit);
    assert.deepEqual(commitsOf(await readAll(log, "a")), commits);
  },

  async "takes a commit of the largest size that is all small events"(newLog) {
    const log = await (await newLog())();
    const count = Math.floor(LIMITS.commitBytes / (commitBytes(sampleCommit("a", ...Array(5000).fill(""))) / 5000)) - 1;
    const commit = sampleCommit("a", ...Array(count).fill(""));
    await log.append("a", commit);
    assert.deepEqual(commitsOf(await readAll(log, "a")), [commit]);
  },

  async "gives a commit whole from every offset before it"(newLog) {
    const log = await (await newLog())();
    const first = await log.append("a", sampleCommit("a", "first"));
    const commit = sampleCommit("a", "one", "two", "three");
    const position = await log.append("a", commit);
    for (let after = first.offset; after < position.offset; after++) {
      assert.deepEqual(await log.read(position.partition, after), [{ position, commit }]);
    }
    for (const after of [position.offset, position.offset + 9])
      assert.deepEqual(await log.read(first.partition, after), []);
  },

  async "keeps a commit that has lost bodies, and one that was sent twice"(newLog) {
    const log = await (await newLog())();
    const { head, events } = sampleCommit("a", "gone", "kept", "gone");
    const commit = { head, events: events.map((event, at) => (at === 1 ? event : { ...event, body: null })) };
    await Promise.all([log.append("a", commit), log.append("a", commit)]);
    assert.deepEqual(commitsOf(await readAll(log, "a")), [commit, commit]);
  },

  async "keeps its commits and identity when reopened, and shares its identity with no other"(newLog) {
    const connect = await newLog();
    const first = await connect();
    const commit = sampleCommit("a", "kept");
    await first.append("a", commit);
    await first.close();
    const second = await connect();
    assert.deepEqual(commitsOf(await readAll(second, "a")), [commit]);
    assert.equal(second.identity, first.identity);
    assert.notEqual((await (await newLog())()).identity, first.identity);
  },

  async "tells a follower of another handle's append"(newLog) {
    const connect = await newLog();
    const [follower, writer] = [await connect(), await connect()];
    let stop = (): void => {};
    const told = new Promise<void>((resolve) => {
      stop = follower.follow(() => void readAll(follower, "a").then((entries) => entries.length > 0 && resolve()));
    });
    await writer.append("a", sampleCommit("a", "news"));
    await told;
    stop();
  },

  async "refuses to append once closed"(newLog) {
    const log = await (await newLog())();
    await log.close();
    await assert.rejects(log.append("a", sampleCommit("a", "late")), { code: "unavailable" });
  },

  async "keeps headers, positions and other bodies when it forgets, and loses no later append"(newLog) {
    const connect = await newLog();
    const [log, other] = [await connect(), await connect()];
    const commit = sampleCommit("a", "forget me", "keep me");
    const position = await log.append("a", commit);
    await log.forget?.(new Set([bodyDigest(commit.events[0]?.body ?? "")]));
    const later = sampleCommit("a", "later");
    await other.append("a", later);
    const [first, second] = await readAll(log, "a");
    assert.deepEqual(first?.position, position);
    assert.equal(first?.commit.events[0]?.header, commit.events[0]?.header);
    assert.deepEqual(first?.commit.events[1], commit.events[1]);
    assert.deepEqual(second?.commit, later);
  },
};

// Each stated limit, just past it, in a real process with a cap on its heap and its time.
import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { LIMITS } from "@minutebook/core";
import { expect, it } from "vitest";
import { READ_LIMITS } from "../../packages/formats/src/limits.js";
import { jsonl, zip } from "../../packages/formats/test/read.js";
import { newBook } from "../support/books.js";
import { ROOT, scratch } from "../support/needs.js";

const CAP = { heapMb: 512, ms: 100_000 };

const hi = (fields) => ({ type: "message", speaker: "Ana", text: "Hi.", ...fields });
const nested = (depth) => JSON.parse(`${'{"a":'.repeat(depth)}1${"}".repeat(depth)}`);
const lines = (count, row) => `${JSON.stringify(row)}\n`.repeat(count);

/** The end of a ZIP64 archive that claims so many files. */
function archiveOf(count) {
  const [end64, locator, end] = [Buffer.alloc(56), Buffer.alloc(20), Buffer.alloc(22, 0xff)];
  const start = zip([["a.txt", "A: x"]]).subarray(0, -22);
  end64.writeUInt32LE(0x06064b50);
  for (const at of [24, 32]) end64.writeUInt32LE(count, at);
  locator.writeUInt32LE(0x07064b50);
  locator.writeUInt32LE(start.length, 8);
  end.writeUInt32LE(0x06054b50);
  end.fill(0, 4, 8).fill(0, 20);
  return Buffer.concat([start, end64, locator, end]);
}

/** For each limit: the command, and a file of the given size. */
const FILES = {
  commitBytes: ["append", (size) => lines(2, hi({ text: "x".repeat(Math.ceil(size / 2)) }))],
  commitEvents: ["append", (size) => lines(size, hi())],
  textBytes: ["append", (size) => jsonl(hi({ text: "x".repeat(size) }))],
  statementChars: ["append", (size) => jsonl({ type: "verdict", claim: "x".repeat(size), supports: [{ id: "m" }] })],
  nameChars: ["append", (size) => jsonl(hi({ speaker: "x".repeat(size) }))],
  listItems: ["append", (size) => jsonl(hi({ audience: Array.from({ length: size }, (_, at) => `p${at}`) }))],
  metadataBytes: ["append", (size) => jsonl(hi({ metadata: { a: "x".repeat(size - '{"a":""}'.length) } }))],
  metadataDepth: ["append", (size) => jsonl(hi({ metadata: nested(size) }))],
  rowChars: ["import", (size) => `{"speaker":"Ana","text":"${"x".repeat(size - '""'.length)}"}`],
  documentChars: ["import-lockfile", (size) => `{"name":"${"x".repeat(size - '{"name":""}'.length)}"}`],
  depth: ["import", (size) => jsonl(hi({ metadata: nested(size - 1) }))],
  archiveBytes: ["import", (size) => zip([2 ** 31, size - 2 ** 31].map((part, at) => [`${at}.txt`, "A: x", part]))],
  archiveEntries: ["import", archiveOf],
};

// The first two depend on what a space already holds: see tenants/limits.test.ts.
const { audiences, commitSteps, recallSpaces, ...OF_INPUT } = LIMITS;

it("a recall over too many spaces is refused", async () => {
  const { book } = await newBook();
  const spaces = Array.from({ length: recallSpaces + 1 }, (_, at) => `team-${at}`);
  await expect(book.recall("Who?", { spaces })).rejects.toThrow(new RegExp(`spaces.*${recallSpaces}`));
});

it.each(Object.entries({ ...OF_INPUT, ...READ_LIMITS }))(
  "%s, past %i, is refused and stores nothing",
  async (name, limit) => {
    const { space, data } = await newBook();
    await space.say("Ana", "Before.", { id: "m" });
    const [command, contentOf] = FILES[name];
    const file = join(scratch(), "input");
    writeFileSync(file, contentOf(limit + 1));
    const flags = ["--data", data, "--space", "team", "--embedder", "none", "--writer", "none"];
    const { status, stderr } = spawnSync(
      process.execPath,
      [`--max-old-space-size=${CAP.heapMb}`, join(ROOT, "dist/cli.js"), command, file, ...flags],
      { encoding: "utf8", timeout: CAP.ms },
    );
    expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringMatching(/^minutebook: .*limit/m) });
    expect(await space.head()).toBe(1);
  },
);

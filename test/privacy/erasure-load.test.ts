import { spawnSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { Views } from "@minutebook/views";
import { expect, it, onTestFinished, vi } from "vitest";
import { Eraser } from "../../packages/engine/src/audit/eraser.js";
import { ids, message, newBook } from "../support/books.js";
import { CLI, runNode } from "../support/cli.js";
import { available, scratch } from "../support/needs.js";
import { filesHolding } from "../support/traces.js";

const hasShell = available("a full disk", process.platform !== "win32", "it needs a POSIX shell");

async function storeOf(messages) {
  const made = await newBook();
  await made.space.append([message("a1", "Ana", "Zyxqwv"), message("a2", "Ana", "Qwvzyx")]);
  const large = made.book.space("large");
  for (let at = 0; at < messages; at += 100)
    await large.import(
      Array.from({ length: 100 }, (_, n) => ({ speaker: "Bo", text: `Firing ${at + n} of the kiln` })),
    );
  return { ...made, large };
}

const isCopying = (data, part) => readdirSync(join(data, part)).some((name) => name.startsWith("unfinished-"));

it("takes other spaces' appends, reads and openings while it copies the store, and loses none", async () => {
  const { space, large, data } = await storeOf(200);
  const written = [];
  let second = Promise.resolve({});
  const meanwhile = async () => {
    const other = (await newBook({ data })).book;
    for (const each of [large, other.space("large"), large]) {
      written.push((await each.say("Cy", "More")).id);
      expect(ids(await large.messages({ limit: 1 }))).toEqual(written.slice(-1));
    }
    // One that comes in the middle of the copy must not be lost with the old files.
    second = other.space("team").erase({ ids: ["a2"] });
    expect(isCopying(data, "views")).toBe(true);
  };
  const { replaceInSteps } = Views.prototype;
  const paused = vi.spyOn(Views.prototype, "replaceInSteps").mockImplementationOnce(function (steps) {
    return replaceInSteps.call(this, async function* (live, next) {
      yield* steps(live, next);
      await meanwhile();
    });
  });
  onTestFinished(() => paused.mockRestore());
  await space.erase({ ids: ["a1"] });
  await second;
  expect(written).toHaveLength(3);
  expect(ids(await large.messages({ speaker: "Cy", limit: written.length + 1 }))).toEqual(written);
  expect([filesHolding(data, "Zyxqwv"), filesHolding(data, "Qwvzyx"), (await large.verify()).faults]).toEqual([
    [],
    [],
    [],
  ]);
});

it.runIf(hasShell)("says what a full disk has left undone, and finishes when there is room", async () => {
  const { book, data } = await storeOf(1000);
  // The erasure is logged while there is room, and then no copy fits.
  const finish = vi.spyOn(Eraser.prototype, "finish").mockResolvedValue();
  await book.space("team").erase({ ids: ["a1"] });
  await book.close();
  finish.mockRestore();
  const command = [process.execPath, CLI, "erase", "--data", data, "--space", "team", "--id", "a1", "--yes"];
  const { status, stderr } = spawnSync("sh", ["-c", 'ulimit -f 300; exec "$@"', "sh", ...command], {
    encoding: "utf8",
  });
  expect({ status, stderr }).toEqual({ status: 1, stderr: expect.stringMatching(/out of every read.*Make room/) });
  expect([stderr.includes("    at "), isCopying(data, "log")]).toEqual([false, false]);
  await newBook({ data });
  expect(filesHolding(data, "Zyxqwv")).toEqual([]);
});

it("fails no process that opens, reads and closes the store while another erases", async () => {
  const [data, racer] = [scratch(), join(import.meta.dirname, "racer.mjs")];
  const rounds = String(10 * Number(process.env.MINUTEBOOK_TEST_SEEDS ?? 2));
  const onSpawn = (child) => onTestFinished(() => child.kill("SIGKILL"));
  const racing = ["erase", "read", "read"].map(async (role) => {
    const { status, stderr } = await runNode([racer, role, data, rounds], { onSpawn });
    expect({ role, status, stderr }).toEqual({ role, status: 0, stderr: "" });
  });
  await Promise.all(racing);
  expect(filesHolding(data, "Zyxqwv")).toEqual([]);
}, 300_000);

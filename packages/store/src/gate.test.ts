import { spawn } from "node:child_process";
import { once } from "node:events";
import { closeSync, openSync } from "node:fs";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { scratch } from "../../../test/support/needs.js";
import { StoreFile } from "./file.js";
import { Gate } from "./gate.js";
import { locking } from "./locks.js";

// The fault itself needs a process to be paused at one instruction, so this tests what rules it out.
const WRITER = `const [module, folder] = process.argv.slice(1);
  const { StoreFile } = await import(module);
  const file = new StoreFile(folder, "none");
  process.stdout.write("ready");
  for (let count = 1; ; count++) file.write(() => file.put([1], String(count)));`;

it.runIf(process.platform === "linux")(
  "lets an opener into a busy file, and holds every write back meanwhile",
  async () => {
    const folder = scratch();
    const script = ["--input-type=module", "--eval", WRITER, join(import.meta.dirname, "file.ts"), folder];
    const writer = spawn(process.execPath, ["--import", "tsx", ...script]);
    onTestFinished(() => void writer.kill("SIGKILL"));
    await once(writer.stdout, "data");
    const file = new StoreFile(folder, "none");
    onTestFinished(() => file.close());
    const count = () => {
      file.refresh();
      return Number(file.text([1]) ?? 0);
    };
    await expect.poll(count, { timeout: 30_000 }).toBeGreaterThan(0);
    const [before, after] = Gate.alone(folder, () => {
      const first = count();
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
      return [first, count()];
    });
    expect(after).toBe(before);
    await expect.poll(count, { timeout: 30_000 }).toBeGreaterThan(after);
  },
  120_000,
);

// A descriptor with a byte of its own stands in for the other machine.
it.runIf(process.platform === "linux").each([2, 2 ** 29])(
  "keeps a file to one machine at a time (%i)",
  async (byte) => {
    const folder = scratch();
    const elsewhere = openSync(join(folder, "gate"), "a+");
    onTestFinished(() => closeSync(elsewhere));
    const findsNobody = () => locking.tryLock(elsewhere, 2, 0, { shared: false });
    const here = [new StoreFile(folder, "none"), new StoreFile(folder, "none")];
    await here[0].close();
    expect(findsNobody()).toBe(false);
    await here[1].close();
    expect(findsNobody()).toBe(true);

    locking.unlock(elsewhere, 2, 0);
    locking.tryLock(elsewhere, byte, 1, { shared: true });
    expect(() => new StoreFile(folder, "none")).toThrow(/open on another machine/);
    locking.unlock(elsewhere, byte, 1);
    await new StoreFile(folder, "none").close();
  },
);

import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { expect, it, onTestFinished } from "vitest";
import { scratch } from "../../../test/support/needs.js";
import { StoreFile } from "./file.js";
import { Gate } from "./gate.js";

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

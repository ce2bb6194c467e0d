import { spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test, vi } from "vitest";
import { hasModel } from "../../../../test/support/model.js";
import { ROOT, scratch } from "../../../../test/support/needs.js";
import { locateModel } from "../hub/locate.js";
import { DEFAULT_MODEL, hubSettings, loadOnnxEmbedder, type OnnxEmbedder } from "../index.js";

const dot = (a, b) => a.reduce((sum, value, at) => sum + value * b[at], 0);

describe.runIf(await hasModel("the ONNX embedder"))("the ONNX embedder", () => {
  let embedder: OnnxEmbedder;
  beforeAll(async () => {
    embedder = await loadOnnxEmbedder(DEFAULT_MODEL);
  });
  afterAll(() => embedder.close());

  test("puts a question near its answer", async () => {
    const [question] = await embedder.embed(["Who has a pet?"], "query");
    const [puppy, invoice] = await embedder.embed(["We adopted a puppy", "The invoice is overdue"], "passage");
    expect(dot(question, question)).toBeCloseTo(1, 4);
    expect(dot(question, puppy)).toBeGreaterThan(dot(question, invoice) + 0.2);
  });

  test("a text's vector does not depend on its batch", async () => {
    const [alone] = await embedder.embed(["see you at noon"], "passage");
    const batch = await embedder.embed(["", "long ".repeat(5000), "see you at noon", "\ud800 会议"], "passage");
    expect(batch[2]).toEqual(alone);
    expect(await embedder.embed([], "passage")).toEqual([]);
  });

  test("a question overtakes background work", async () => {
    // Stopped, so that it cannot finish the first before the second is sent.
    process.kill(embedder.pid, "SIGSTOP");
    const background = embedder.embed(Array(40).fill("the minutes of the last meeting"), "passage");
    const first = Promise.race([background, embedder.embed(["when?"], "query")]);
    process.kill(embedder.pid, "SIGCONT");
    expect(await first).toHaveLength(1);
    await background;
  });

  test("survives the death of its process", async () => {
    const { pid } = embedder;
    const pending = embedder.embed(Array(20).fill("still here"), "passage");
    process.kill(pid, "SIGKILL");
    expect(await pending).toHaveLength(20);
    expect(embedder.pid).not.toBe(pid);
  });

  test("reads a folder, and names a damaged file", async () => {
    const files = await locateModel(DEFAULT_MODEL, { hub: hubSettings() });
    const folder = scratch();
    copyFileSync(files.tokenizer, join(folder, "tokenizer.json"));
    writeFileSync(join(folder, "model.onnx"), "not a model");
    await expect(loadOnnxEmbedder(folder)).rejects.toThrow(/model\.onnx is damaged/);
    copyFileSync(files.weights, join(folder, "model.onnx"));
    const local = await loadOnnxEmbedder(folder);
    expect(await local.embed(["hello"], "query")).toEqual(await embedder.embed(["hello"], "query"));
    await local.close();
    await expect(local.embed(["hello"], "query")).rejects.toThrow("closed");
  });

  test.each([
    ["lets an idle parent exit", ""],
    ["dies with a killed parent", 'process.kill(process.pid, "SIGKILL")'],
  ])("%s", async (_, ending) => {
    const script = `import { DEFAULT_MODEL, loadOnnxEmbedder } from "@minutebook/models";
      const { pid } = await loadOnnxEmbedder(DEFAULT_MODEL);
      process.stdout.write(String(pid), () => { ${ending} });`;
    const parent = spawn(process.execPath, ["--import", "tsx", "--input-type=module", "-e", script], { cwd: ROOT });
    const [[pid]] = await Promise.all([once(parent.stdout, "data"), once(parent, "exit")]);
    await vi.waitFor(() => expect(() => process.kill(Number(pid), 0)).toThrow("ESRCH"), { timeout: 20_000 });
  });
});

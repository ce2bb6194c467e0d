import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { bodyDigest } from "@minutebook/core";
import { EmbeddedLog } from "@minutebook/log";
import { Store } from "@minutebook/store";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { CONFORMANCE, readAll, sampleCommit } from "./support/log-conformance.js";
import { scratch } from "./support/needs.js";

function connect(folder) {
  const log = new EmbeddedLog(folder);
  onTestFinished(() => log.close());
  return log;
}

async function newLog() {
  const folder = scratch();
  return async () => connect(folder);
}

describe("the embedded log", () => {
  for (const [name, run] of Object.entries(CONFORMANCE)) it(name, () => run(newLog));

  it("shares one sync among concurrent appends", async () => {
    const log = connect(scratch());
    const write = vi.spyOn(Store.prototype, "write");
    onTestFinished(() => write.mockRestore());
    await Promise.all(Array.from({ length: 64 }, (_, at) => log.append("a", sampleCommit("a", `text ${at}`))));
    expect(write).toHaveBeenCalledTimes(1);
    expect(await log.end()).toBe(64);
  });

  it("names a damaged commit, and serves those before it", async () => {
    const folder = scratch();
    const log = connect(folder);
    await Promise.all(["first", "needle"].map((text) => log.append("a", sampleCommit("a", text))));
    await log.close();
    const file = join(folder, "1/data.mdb");
    writeFileSync(file, readFileSync(file, "latin1").replaceAll("needle", "noodle"), "latin1");
    const reopened = connect(folder);
    expect(await reopened.read(0, 0)).toHaveLength(1);
    await expect(reopened.read(0, 1)).rejects.toMatchObject({
      code: "corrupt",
      message: expect.stringMatching(/Commit 2 .* damaged/),
    });
  });

  it("leaves no trace of a forgotten body in its files", async () => {
    const folder = scratch();
    const log = connect(folder);
    const commit = sampleCommit("a", "needle", "straw");
    await log.append("a", commit);
    await log.forget(new Set([bodyDigest(commit.events[0].body)]));
    expect((await readAll(log, "a"))[0].commit.events[0].body).toBeNull();
    expect(readdirSync(folder)).toEqual(["2"]);
    const bytes = readFileSync(join(folder, "2/data.mdb"), "latin1");
    expect([bytes.includes("needle"), bytes.includes("straw")]).toEqual([false, true]);
  });
});

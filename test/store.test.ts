import { cpSync, existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { open } from "@minutebook/engine";
import { EmbeddedLog } from "@minutebook/log";
import { Store } from "@minutebook/store";
import { describe, expect, it } from "vitest";
import { ids, newBook, refusal } from "./support/books.js";
import { CLI, runNode } from "./support/cli.js";
import { sampleCommit } from "./support/log-conformance.js";
import { scratch } from "./support/needs.js";

async function closedStore(...texts) {
  const { book, space, data } = await newBook();
  for (const text of texts) await space.say("Ana", text, { id: text });
  await book.close();
  return data;
}

async function appendRaw(data, commit) {
  const log = new EmbeddedLog(join(data, "log"));
  await log.append("team", commit);
  await log.close();
}

const transcript = async (data, options) => ids(await (await newBook({ data, ...options })).space.messages());

describe("opening", () => {
  it("creates nothing when told not to", async () => {
    const data = join(scratch(), "mistyped");
    await expect(open({ data, create: false })).rejects.toMatchObject(refusal("not_found", /no Minutebook store/));
    expect(existsSync(data)).toBe(false);
  });

  it("says why a file cannot be the folder", async () => {
    const data = join(scratch(), "file");
    writeFileSync(data, "");
    await expect(open({ data })).rejects.toMatchObject(refusal("unavailable", /Cannot open .*ENOTDIR/));
  });

  it("rebuilds views that are damaged", async () => {
    const data = await closedStore("kept");
    writeFileSync(join(data, "views/1/data.mdb"), "x".repeat(20_000));
    expect(await transcript(data)).toEqual(["kept"]);
  });

  it("rebuilds views of another version", async () => {
    const data = await closedStore("kept");
    const views = new Store(join(data, "views"), { durability: "intact", newLabel: () => "" });
    const label = JSON.stringify({ ...JSON.parse(views.label()), versions: "older" });
    views.write((file) => file.put(["label"], label));
    expect(await transcript(data)).toEqual(["kept"]);
    expect(views.label()).not.toContain("older");
    await views.close();
  });

  it("refuses views of another log, until told to rebuild", async () => {
    const [data, other] = [await closedStore("ours"), await closedStore("theirs")];
    cpSync(join(other, "views"), join(data, "views"), { recursive: true });
    await expect(open({ data })).rejects.toMatchObject(refusal("conflict", /different log/));
    expect(await transcript(data, { rebuild: true })).toEqual(["ours"]);
  });

  it("notices a log that is missing, or was swapped for an older copy that then grew", async () => {
    const data = await closedStore("first");
    const copy = scratch();
    cpSync(data, copy, { recursive: true });
    for (const [folder, text] of [
      [data, "second"],
      [copy, "other"],
    ]) {
      const { book, space } = await newBook({ data: folder });
      await space.say("Ana", text);
      await book.close();
    }
    rmSync(join(data, "log"), { recursive: true });
    await expect(open({ data })).rejects.toMatchObject(refusal("corrupt", /no log/));
    cpSync(join(copy, "log"), join(data, "log"), { recursive: true });
    await expect(open({ data })).rejects.toMatchObject(refusal("corrupt", /older copy/));
  });
});

describe("the ledger", () => {
  it("halts a space at a commit of an unknown version, and only that space", async () => {
    const data = await closedStore("kept");
    await appendRaw(data, { head: JSON.stringify({ format: 1, rules: 99, space: "team" }), events: [] });
    const { book, space } = await newBook({ data });
    await expect(space.messages()).rejects.toMatchObject(
      refusal("unavailable", /halted after seq 1.*rules 99.*Upgrade/),
    );
    await expect(space.say("Ana", "More.")).rejects.toMatchObject({ code: "unavailable" });
    expect((await book.space("other").say("Ana", "Fine.")).seq).toBe(1);
  });

  it("halts a space at a body that does not match its header", async () => {
    const data = await closedStore();
    const commit = sampleCommit("team", "true");
    commit.events[0].body = commit.events[0].body.replace("true", "false");
    await appendRaw(data, commit);
    await expect(transcript(data)).rejects.toMatchObject(refusal("corrupt", /event 1/));
  });

  it("passes over what is not a commit, and a commit made under another secret", async () => {
    const data = await closedStore("kept");
    await appendRaw(data, { head: "not json", events: [] });
    await appendRaw(data, sampleCommit("team", "stranger"));
    const { space } = await newBook({ data });
    expect((await space.say("Ana", "Next.")).seq).toBe(2);
  });
});

it("goes on when its own process has copied the open folder, and another has then used it", async () => {
  const { space, data } = await newBook();
  await space.say("Ana", "First", { id: "m1" });
  for (const id of ["m2", "m3"]) {
    cpSync(data, scratch(), { recursive: true });
    const input = JSON.stringify({ type: "message", id, speaker: "Bo", text: "Next" });
    const args = [CLI, "append", "-", "--data", data, "--space", "team", "--no-wait"];
    expect(await runNode(args, { input })).toMatchObject({ status: 0 });
    await space.say("Ana", "Again", { id: `after ${id}` });
  }
  expect(ids(await space.messages())).toEqual(["m1", "m2", "after m2", "m3", "after m3"]);
  expect((await space.verify()).faults).toEqual([]);
});

// Stores written in each format. Every release must open them whole: never regenerate one, add another beside it.
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { headerSchema, LATEST } from "@minutebook/core";
import { verifyBundle, verifyProof, verifyStore } from "@minutebook/engine";
import { describe, expect, it } from "vitest";
import { all, ids, newBook, refusal } from "./support/books.js";
import { scratch } from "./support/needs.js";

function fixture(name) {
  const folder = join(import.meta.dirname, "fixtures", name);
  function openCopy(parts, options) {
    const data = scratch();
    for (const part of parts) {
      mkdirSync(join(data, part, "1"), { recursive: true });
      writeFileSync(join(data, part, "1/data.mdb"), gunzipSync(readFileSync(join(folder, `${part}.mdb.gz`))));
    }
    return newBook({ data, ...options });
  }
  return { folder, openCopy, expected: JSON.parse(readFileSync(join(folder, "expected.json"), "utf8")) };
}

describe.each(["format-1", "format-1-full", "format-2", "format-2-options"])("the golden store %s", (name) => {
  const { openCopy, expected } = fixture(name);

  it.each([[["log"]], [["log", "views"]]])("opens from %j with the same events, state and digests", async (parts) => {
    const { book } = await openCopy(parts);
    expect(await book.spaces()).toEqual(Object.keys(expected.spaces));
    for (const [name, { events, digests, state, verdicts, publicDigest }] of Object.entries(expected.spaces)) {
      const space = book.space(name);
      expect(await all(space.events())).toEqual(events);
      expect(await space.state({ history: true })).toMatchObject(state);
      expect(await space.verdicts()).toMatchObject(verdicts);
      expect(await Promise.all(digests.map((_, asOf) => space.digest({ asOf })))).toEqual(digests);
      if (publicDigest) expect(await space.digest({ audience: "everyone" })).toBe(publicDigest);
    }
  });
});

it("goes on from a store of format 1 with the same content ids, audiences and Writer's cursors", async () => {
  const { openCopy, expected } = fixture("format-1");
  const windows = [];
  const write = ({ messages, earlier }) => {
    windows.push([ids(earlier), ids(messages)]);
    return [];
  };
  const { space } = await openCopy(["log"], { writer: { name: "later", write } });
  expect(await space.import(expected.chat)).toMatchObject({ imported: 0, duplicates: 5 });
  await space.say("Bo", "I am leaving in July.", { id: "edit", supersedes: "dm" });
  await space.settled();
  await space.say("U1", "Sorry to hear it.", { id: "reply", audience: ["Bo"] });
  await space.settled();
  expect(windows).toEqual([
    [[], ["edit"]],
    [["edit"], ["reply"]],
  ]);
  expect((await space.status()).writer.failed).toMatchObject([{ error: "model unreachable" }]);
});

it("has every type of event in some golden store: a new type needs a new one", () => {
  const spaces = ["format-1-full", "format-2"].flatMap((name) => Object.values(fixture(name).expected.spaces));
  const types = new Set(spaces.flatMap(({ events }) => events.map(({ type }) => type)));
  expect(types).toEqual(new Set(headerSchema.options.map(({ shape }) => shape.type.value)));
});

it("has a golden store for each version of the format and of the rules", () => {
  const names = readdirSync(join(import.meta.dirname, "fixtures")).filter((name) => name.startsWith("format-"));
  const logs = names.map((name) => gunzipSync(readFileSync(join(fixture(name).folder, "log.mdb.gz")))).join();
  for (const [part, latest] of Object.entries(LATEST)) {
    const named = [...logs.matchAll(new RegExp(`"${part}":(\\d+),`, "g"))].map(([, version]) => Number(version));
    expect(new Set(named), part).toEqual(new Set(Array.from({ length: latest }, (_, at) => at + 1)));
  }
});

it("keeps closed a space that was erased while it was halted", async () => {
  const { openCopy, expected } = fixture("format-2-purged");
  const { book, data } = await openCopy(["log"]);
  await expect(book.space("closed").messages()).rejects.toMatchObject(refusal("not_found", /erased/));
  expect(await all(book.space("team").events())).toEqual(expected.events);
  expect((await verifyStore({ data })).faults).toEqual([]);
});

describe("the golden store with every type of event of format 1", () => {
  const { folder, openCopy, expected } = fixture("format-1-full");
  const { checkpoint, digests } = expected.spaces.team;
  const { publicKey } = checkpoint;

  it.each([[["log"]], [["log", "views"]]])("verifies from %j, and keeps all that an auditor reads", async (parts) => {
    const { book } = await openCopy(parts);
    expect(await book.keys.list()).toMatchObject(expected.keys);
    for (const [name, { checkpoint, receipts, certificates, summaries }] of Object.entries(expected.spaces)) {
      const space = book.space(name);
      expect((await space.verify({ checkpoint, publicKey })).faults).toEqual([]);
      expect([
        await space.head(),
        await space.receipts(),
        await space.certificates(),
        await space.summaries(),
      ]).toMatchObject([checkpoint.size, receipts, certificates, summaries]);
    }
    const team = book.space("team");
    expect(await team.prove({ id: "a1", asOf: expected.early.size })).toEqual(expected.proofs[0]);
    expect(await team.say("Ana", "Back again.", { id: "a1" })).toMatchObject({ seq: 1, status: "erased" });
  });

  it("has proofs that hold, and a bundle that restores", async () => {
    const [inclusion, consistency] = expected.proofs;
    expect(verifyProof(inclusion, { checkpoints: [expected.early], publicKey })).toEqual({ ok: true });
    expect(verifyProof(consistency, { checkpoints: [expected.early, checkpoint], publicKey })).toEqual({ ok: true });
    const bundle = [gunzipSync(readFileSync(join(folder, "team.bundle.gz")))];
    expect((await verifyBundle(bundle, { checkpoint: expected.early, publicKey })).faults).toEqual([]);
    const { book } = await newBook();
    expect(await book.restore(bundle, { publicKey })).toMatchObject({ digest: digests.at(-1) });
  });
});

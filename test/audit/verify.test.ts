import { readdirSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { bodyDigest } from "@minutebook/core";
import { verifyProof, verifyStore } from "@minutebook/engine";
import { EmbeddedLog } from "@minutebook/log";
import { describe, expect, it, onTestFinished } from "vitest";
import { all, ids, message, newBook, refusal } from "../support/books.js";
import { scratch } from "../support/needs.js";
import { newServer } from "../support/servers.js";
import { fileOf, replaceBytes, rewriteLog, smallStore, withRows } from "./tamper.js";

const dropViews = (data) => rmSync(join(data, "views"), { recursive: true });

const doctor = (file, key, from, to) =>
  file.put(key, Buffer.from(file.peek(key).toString("latin1").replace(from, to), "latin1"));

function reword(event) {
  const body = event.body.replace("glaze", "slate");
  Object.assign(event, { body, header: event.header.replace(bodyDigest(event.body), bodyDigest(body)) });
}

function dropEvent(commit, index) {
  commit.events.splice(index, 1);
  commit.head = JSON.stringify({ ...JSON.parse(commit.head), events: commit.events.length });
}

/** Each leaves a log that is sound by itself. */
const REWRITES = [
  ["a reworded event with a new digest", 5, (commits) => reword(commits[1].events[1])],
  ["a dropped event", 5, (commits) => dropEvent(commits[1], 1)],
  ["a dropped commit", 4, (commits) => commits.splice(1, 1)],
  ["two swapped events", 5, ([, { events }]) => events.push(...events.splice(1, 1))],
  ["two swapped commits", 4, (commits) => commits.splice(2, 0, ...commits.splice(1, 1))],
  ["a truncated log", 7, (commits) => commits.splice(2)],
];

describe("verify", () => {
  it("passes a sound store, and leaves nothing behind", async () => {
    const { data, checkpoint } = await smallStore();
    const result = await verifyStore({ data, checkpoint });
    expect(result).toMatchObject({ ok: true, faults: [], checkpoint: { size: 12, pinned: true } });
    expect(result.spaces).toEqual([{ space: "team", events: 12, erased: 0, root: checkpoint.root }]);
    expect(result.rows).toBeGreaterThan(60);
    expect(readdirSync(join(data, "scratch"))).toEqual([]);
  });

  it.each([
    ["body", "Crate5", "Crate0"],
    ["header", '"id":"m5"', '"id":"m0"'],
  ])("locates a changed byte of a %s in the log's file", async (_, from, to) => {
    const { data } = await smallStore();
    replaceBytes(fileOf(data, "log"), from, to);
    expect((await verifyStore({ data })).faults).toMatchObject([{ kind: "log", space: "team", seq: 5, id: "m5" }]);
  });

  it("locates it when the store no longer opens", async () => {
    const { data, checkpoint } = await smallStore();
    replaceBytes(fileOf(data, "log"), "Crate5", "Crate0");
    dropViews(data);
    await expect(newBook({ data })).rejects.toMatchObject({ code: "corrupt" });
    expect((await verifyStore({ data, checkpoint })).faults).toMatchObject([{ kind: "log", space: "team", seq: 5 }]);
  });

  it.each([
    ["an altered body", (event) => Object.assign(event, { body: event.body.replace("glaze", "slate") })],
    ["a removed body", (event) => Object.assign(event, { body: null })],
  ])("locates %s under a good checksum, with the views or without", async (_, edit) => {
    const { data, checkpoint } = await smallStore();
    await rewriteLog(data, (commits) => edit(commits[1].events[1]));
    expect((await verifyStore({ data, checkpoint })).faults).toMatchObject([{ kind: "log", seq: 5, id: "m5" }]);
    dropViews(data);
    expect((await verifyStore({ data, checkpoint })).faults).toMatchObject([{ kind: "log", seq: 5, id: "m5" }]);
  });

  it("notices a commit that has fewer events than it says, with no views and no checkpoint", async () => {
    const { data } = await smallStore();
    await rewriteLog(data, (commits) => commits[1].events.pop());
    dropViews(data);
    expect((await verifyStore({ data })).faults).toMatchObject([{ kind: "log", seq: 4, through: 6 }]);
  });

  it.each(REWRITES)("locates %s by the views, and by a checkpoint once they are rebuilt", async (_, seq, edit) => {
    const { data, checkpoint } = await smallStore();
    await rewriteLog(data, edit);
    expect((await verifyStore({ data })).faults[0]).toMatchObject({ kind: "log", seq, id: `m${seq}` });
    dropViews(data);
    expect((await verifyStore({ data })).ok).toBe(true);
    expect((await verifyStore({ data, checkpoint })).faults).toMatchObject([{ kind: "checkpoint", seq }]);
  });

  it("narrows a rewrite of a long history to a stretch", async () => {
    const { book, space, data } = await newBook();
    await space.append(Array.from({ length: 300 }, (_, n) => message(`m${n}`, "Ana", "glaze")));
    const checkpoint = await space.checkpoint();
    await book.close();
    await rewriteLog(data, ([{ events }]) => reword(events[99]));
    dropViews(data);
    expect((await verifyStore({ data, checkpoint })).faults).toMatchObject([{ seq: 97, through: 104 }]);
  });

  it("locates a doctored index, which the digest does not show", async () => {
    const { data } = await smallStore();
    const { space } = await newBook({ data });
    const digest = await space.digest();
    await withRows(join(data, "views"), (file) => {
      const postings = Buffer.from(file.peek([1, 90, "glaze"]));
      file.put([1, 90, "glaze"], Buffer.concat([postings.subarray(0, 6 * 8), postings.subarray(7 * 8)]));
    });
    expect(await space.digest()).toBe(digest);
    expect((await space.verify()).faults).toMatchObject([
      { kind: "views", seq: 7, id: "m7", message: expect.stringContaining('"glaze"') },
    ]);
  });

  it.each([
    ["text", 8, (file) => doctor(file, [1, 12, 0], "Crate8 holds glaze", "Crate8 holds slate")],
    ["header", 8, (file) => doctor(file, [1, 12, 0], '"m8"', '"m0"')],
    ["status", 11, (file) => file.put([1, 30, 11], Buffer.from(Uint32Array.of(11, 1, 0).buffer))],
    ["expiry", 12, (file) => file.remove([...file.scan([0, 6], [0, 6, Infinity])][0].key)],
    ["extra row", 5, (file) => file.put([1, 11, "m99"], "5")],
    ["entry", 3, (file) => doctor(file, [1, 10, 0], "\0m3", "\0m0")],
  ])("locates a doctored %s in the views, which a rebuild mends", async (_, seq, edit) => {
    const { data } = await smallStore();
    await withRows(join(data, "views"), edit);
    expect((await verifyStore({ data })).faults).toMatchObject([{ seq }]);
    const { space } = await newBook({ data, rebuild: true });
    expect((await space.verify()).ok).toBe(true);
  });

  it("passes while others write, and after an erasure, also on a log that cannot forget", async () => {
    const { forget } = EmbeddedLog.prototype;
    onTestFinished(() => Object.assign(EmbeddedLog.prototype, { forget }) && undefined);
    for (const each of [forget, undefined]) {
      EmbeddedLog.prototype.forget = each;
      const { data, checkpoint } = await smallStore();
      const { space } = await newBook({ data });
      const writing = (async () => {
        for (let n = 0; n < 20; n++) await (n === 10 ? space.erase({ ids: ["m1"] }) : space.say("Bo", "More"));
      })();
      for (let n = 0; n < 6; n++) expect((await space.verify({ checkpoint })).faults).toEqual([]);
      await writing;
      expect(await space.verify({ checkpoint })).toMatchObject({ ok: true, spaces: [{ erased: 3 }] });
    }
  });
});

describe("a checkpoint", () => {
  const unsigned = refusal("corrupt", /not signed, since a verification at .* failed/);

  it("is refused over HTTP, as is an export, from a failed verification until one passes", async () => {
    const { data } = await smallStore();
    await withRows(join(data, "views"), (file) => file.put([1, 11, "m3"], "4"));
    const { book, client } = await newServer({}, { data });
    await book.space("other").say("Bo", "Hello");
    const team = client.space("team");
    expect((await team.verify()).ok).toBe(false);
    await expect(team.checkpoint()).rejects.toMatchObject(unsigned);
    await expect(all(team.export())).rejects.toMatchObject(unsigned);
    expect(await client.space("other").checkpoint()).toMatchObject({ size: 1 });
    await book.rebuild();
    await expect(team.checkpoint()).rejects.toMatchObject(unsigned);
    expect((await verifyStore({ data })).ok).toBe(true);
    expect(await team.checkpoint()).toMatchObject({ size: 12 });
  });

  it("is refused for a rewritten history, also once that agrees with itself, until the operator accepts it", async () => {
    const { data, checkpoint } = await smallStore();
    await rewriteLog(data, (commits) => reword(commits[1].events[1]));
    dropViews(data);
    const { space } = await newBook({ data });
    const ofRewritten = await space.checkpoint();
    expect((await space.verify({ checkpoint })).ok).toBe(false);
    expect([(await space.verify()).ok, (await space.verify({ checkpoint: ofRewritten })).ok]).toEqual([true, true]);
    const error = await space.checkpoint().catch((each) => each);
    expect(error).toMatchObject(unsigned);
    rmSync(join(data, /delete (\S+)/.exec(error.message)[1]));
    expect((await space.checkpoint()).root).toBe(ofRewritten.root);
  });

  it("is held to the pinned key, not to its own", async () => {
    const { data, checkpoint } = await smallStore();
    expect(statSync(join(data, "signing-key.pem")).mode & 0o777).toBe(0o600);
    const { space } = await newBook({ data, signingKey: join(scratch(), "other.pem") });
    await expect(space.verify({ checkpoint })).rejects.toMatchObject({ code: "invalid", field: "publicKey" });
    const other = await space.checkpoint();
    expect((await verifyStore({ data, checkpoint: other })).faults).toMatchObject([
      { message: expect.stringMatching(/signed with the key/) },
    ]);
    expect((await verifyStore({ data, checkpoint: other, publicKey: other.publicKey })).ok).toBe(true);
    const backdated = { ...checkpoint, signedAt: "2001-01-01T00:00:00.000Z" };
    expect((await verifyStore({ data, checkpoint: backdated })).faults).toMatchObject([
      { message: expect.stringMatching(/was changed/) },
    ]);
  });
});

describe("proofs", () => {
  it("hold for every event and pair of sizes, and still after an erasure", async () => {
    const { space } = await newBook();
    for (const first of [0, 20, 45]) {
      await space.append(
        Array.from({ length: first === 0 ? 20 : 25 }, (_, n) => message(`m${first + n}`, "Ana", "hi")),
      );
    }
    const checkpoints = await Promise.all([0, 1, 16, 33, 64, 70].map((asOf) => space.checkpoint({ asOf })));
    const against = { checkpoints, publicKey: checkpoints[0].publicKey };
    const all = ids(await space.messages());
    const proveAll = () =>
      Promise.all(
        checkpoints.flatMap(({ size: asOf }) => [
          ...all.slice(0, asOf).map((id) => space.prove({ id, asOf })),
          ...checkpoints.filter(({ size }) => size <= asOf).map(({ size }) => space.prove({ from: size, asOf })),
        ]),
      );
    const proofs = await proveAll();
    expect(proofs.filter((proof) => !verifyProof(proof, against).ok)).toEqual([]);
    await space.erase({ speaker: "Ana" });
    expect(await proveAll()).toEqual(proofs);
    const since = await space.prove({ from: 70 });
    expect(verifyProof(since, { ...against, checkpoints: [checkpoints[5], await space.checkpoint()] }).ok).toBe(true);
  });

  it("disclose a body only on request, and fail with any change", async () => {
    const { data, checkpoint } = await smallStore();
    const { space } = await newBook({ data });
    expect(JSON.stringify(await space.prove({ id: "m5" }))).not.toMatch(/Crate|Ana/);
    const proof = await space.prove({ id: "m5", body: true });
    const check = (changes, publicKey = checkpoint.publicKey) =>
      verifyProof({ ...proof, ...changes }, { checkpoints: [checkpoint], publicKey }).ok;
    expect([check({}), check({}, "0".repeat(64))]).toEqual([true, false]);
    const changes = [{ body: proof.body.replace("5", "6") }, { id: "m6" }, { seq: 6 }, { size: 11 }, { space: "x" }];
    expect(changes.filter((each) => check(each))).toEqual([]);
    await expect(space.prove({ from: 13 })).rejects.toMatchObject({ code: "invalid" });
  });
});

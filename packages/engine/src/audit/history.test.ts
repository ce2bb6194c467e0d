import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it } from "vitest";
import { all, ids, invalidation, message, newBook, record, verdict } from "../../../../test/support/books.js";
import { filesHolding } from "../../../../test/support/traces.js";

/** Seqs 1 to 4. */
const START = [
  message("m1", "Ana", "Bo is allergic to zyxqwv."),
  message("m2", "Cy", "I live in Oslo."),
  record("r1", "Bo", "Allergic to zyxqwv", ["m1"], { source: "Ana" }),
  record("r2", "Cy", "Lives in Oslo", ["m2"]),
];

async function started() {
  const made = await newBook();
  await made.space.append(START);
  return made;
}

describe("receipts", () => {
  it("are logged on request, with all that was served", async () => {
    const { space } = await started();
    expect((await space.recall("allergic")).receipt).toBeUndefined();
    const result = await space.recall("What is Bo allergic to?", { receipt: true, reader: "chef", k: 1 });
    const [row, ...others] = await space.receipts();
    expect(others).toEqual([]);
    expect(row).toMatchObject({ id: result.receipt, read: "recall", asOf: 4, reader: "chef", options: { k: 1 } });
    expect(row).toMatchObject({ question: "What is Bo allergic to?", context: result.context, withdrawn: [] });
    expect(row.served.toSorted()).toEqual(["m1", "r1"]);
    expect(await space.digest()).toBe(await space.digest({ asOf: 4 }));
  });

  it("are logged always, by every process, once the space is set so", async () => {
    const { space, data } = await started();
    const other = (await newBook({ data })).space;
    await space.setPolicy({ receipts: "always" });
    await other.check("r1", { receipt: false });
    await other.recall("Oslo", { asOf: 2, viewer: "Cy" });
    await space.setPolicy({ receipts: "on_request" });
    await other.check("r1");
    expect(await space.receipts()).toMatchObject([
      { read: "check", question: "r1", context: expect.stringContaining('"valid"') },
      { read: "recall", asOf: 2, reader: "Cy" },
    ]);
    expect(await other.policy()).toEqual({ receipts: "on_request" });
  });

  it("cover a context too, and go with what it showed", async () => {
    const { space, data } = await started();
    await space.setPolicy({ receipts: "always" });
    const { receipt, context } = await space.context({ reader: "chef" });
    expect(await space.receipts()).toMatchObject([{ id: receipt, read: "context", served: ["m1", "m2"], context }]);
    expect((await space.erase({ ids: ["m1"] })).erased).toContain(receipt);
    expect(filesHolding(data, "zyxqwv")).toEqual([]);
  });

  it("list the reads that relied on something since withdrawn, and the verdicts based on them", async () => {
    const { space } = await started();
    const { receipt } = await space.recall("zyxqwv", { receipt: true, k: 1 });
    await space.check("r2", { receipt: true });
    await space.append([verdict("v1", ["r1"], { basedOn: [receipt] }), invalidation("i1", "m1")]);
    await space.check("v1", { receipt: true });
    const [row, ...others] = await space.receipts({ withdrawn: true });
    expect([row.id, row.verdicts, others]).toEqual([receipt, ["v1"], []]);
    expect(row.withdrawn).toContainEqual({ id: "r1", since: 8, cause: expect.objectContaining({ event: "i1" }) });
    expect(await space.receipts({ withdrawn: true, asOf: 7 })).toEqual([]);
    expect(ids(await space.receipts({ served: "m1" }))).toEqual([receipt]);
    expect(await space.receipts({ after: 5, limit: 1 })).toMatchObject([{ seq: 6 }]);
  });

  it("are hidden from viewers, yet a bound key can base a verdict on its own", async () => {
    const { book, space } = await started();
    const as = (participant) =>
      book.withGrant({ role: "writer", spaces: ["team"], prefixes: [], participant }).space("team");
    const { receipt } = await as("Cy").recall("Oslo", { receipt: true, reader: "Ana" });
    expect(await space.receipts()).toMatchObject([{ reader: "Cy" }]);
    expect([ids(await all(as("Ana").events())), await as("Ana").receipts()]).toEqual([ids(START), []]);
    const based = [verdict("v", ["m2"], { basedOn: [receipt] })];
    await expect(as("Ana").append(based)).rejects.toMatchObject({ code: "invalid" });
    expect(await as("Cy").append(based)).toMatchObject([{ status: "accepted" }]);
  });

  it("lose their text, and keep their ids, when what they served or name is erased", async () => {
    const { space, data } = await started();
    await space.append([verdict("v1", ["r1"])]);
    await space.setPolicy({ receipts: "always" });
    await space.recall("allergic", { k: 1 });
    await space.check("r2", { reader: "Ana" });
    await space.check("r2", { reader: "Cy" });
    await space.erase({ speaker: "Ana" });
    expect(filesHolding(data, "zyxqwv")).toEqual([]);
    const rows = await space.receipts();
    expect(rows.map(({ erased, redacted, reader }) => (redacted ? "redacted" : (erased ?? reader)))).toEqual([
      "redacted",
      true,
      "Cy",
    ]);
    expect(ids(rows[0].withdrawn)).toContain("m1");
    expect(await space.check("v1")).toMatchObject({ status: "withdrawn", receipt: expect.any(String) });
  });
});

describe("diff", () => {
  it("tells what was said, learned, changed, withdrawn and restored, between seqs or times", async () => {
    const { space } = await started();
    await space.append([verdict("v1", ["r1"]), message("m0", "Di", "Soon."), invalidation("i0", "m0")]);
    const from = (await space.get("i0")).recordedAt;
    await sleep(5);
    await space.append([
      message("m3", "Cy", "I moved to Bergen."),
      record("r3", "Cy", "Lives in Bergen", ["m3"], { supersedes: "r2" }),
      record("r4", "Cy", "Has moved", ["m3"]),
      message("m4", "Cy", "Psst", { audience: ["Ana"] }),
      verdict("v2", ["m3"]),
      invalidation("i1", "m1"),
      { type: "reinstatement", id: "back", invalidation: "i0" },
    ]);
    const diff = await space.diff({ from: 7 });
    const lists = ["said", "learned", "decided", "withdrawn", "restored", "notices"].map((name) =>
      ids(diff[name]).join(),
    );
    expect(lists).toEqual(["m3,m4", "r4", "v2", "m1,r1,v1", "m0", "i1,back"]);
    expect(diff.changed).toMatchObject([{ before: { text: "Lives in Oslo" }, after: { text: "Lives in Bergen" } }]);
    expect(diff.withdrawn[2].causes).toEqual((await space.check("v1")).causes);
    expect(await space.diff({ from })).toEqual(diff);
    expect(ids((await space.diff({ from: 7, to: 12, viewer: "Di" })).said)).toEqual(["m3"]);
    await space.erase({ ids: ["m4"] });
    expect((await space.diff({ from: 14 })).erased).toEqual([{ id: "m4", seq: 11, type: "message", erased: true }]);
  });

  it("refuses a range that is backwards or past the end", async () => {
    const { space } = await started();
    await expect(space.diff({ from: 3, to: 2 })).rejects.toMatchObject({ code: "invalid", field: "from" });
    await expect(space.diff({ from: 0, to: 9 })).rejects.toMatchObject({ code: "invalid", field: "to" });
  });
});

it("tells the life of a verdict, from the message behind it to its erasure", async () => {
  const { space } = await started();
  const { receipt } = await space.recall("zyxqwv", { receipt: true });
  await space.append([verdict("v1", ["r1", "menu@7"], { basedOn: [receipt] }), verdict("v2", ["v1"])]);
  await space.check("v1", { receipt: true });
  await space.append([message("order", "chef", "Ordered.")], { requires: ["v1"] });
  await space.append([invalidation("i1", "menu@7"), { type: "reinstatement", invalidation: "i1" }]);
  await space.erase({ ids: ["m1"] });
  const { steps, status, premises } = await space.life("v1");
  expect(steps.map(({ seq, what }) => `${seq} ${what}`).join()).toBe(
    "1 support,3 support,5 based_on,6 recorded,7 cited,8 served,9 required,10 withdrawn,11 valid,14 withdrawn,14 erased",
  );
  expect(steps[7].cause).toMatchObject({ event: "i1", path: [{ id: "v1" }, { name: "menu", version: "7" }] });
  expect([status, premises]).toEqual(["withdrawn", [{ name: "menu", version: "7", status: "valid" }]]);
  expect((await space.life("v1", { asOf: 7 })).steps).toHaveLength(5);
});

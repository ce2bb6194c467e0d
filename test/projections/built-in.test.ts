import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { expect, it, onTestFinished, vi } from "vitest";
import { INDEXES, LEDGER_PARTS } from "../../packages/views/src/runtime/built-in.js";
import { searchProjection } from "../../packages/views/src/search/project.js";
import { ids, message, newBook, refusal, verdict } from "../support/books.js";
import { ROOT, scratch } from "../support/needs.js";

function raiseVersion(projection) {
  const { version } = projection;
  projection.version = `${version}, raised`;
  onTestFinished(() => {
    projection.version = version;
  });
}

/** Returns the names of the projections that have folded anything since. */
function watchFolds() {
  const spies = [...LEDGER_PARTS, ...INDEXES].map((each) => ({ name: each.name, spy: vi.spyOn(each, "fold") }));
  onTestFinished(() => vi.restoreAllMocks());
  return () => spies.filter(({ spy }) => spy.mock.calls.length > 0).map(({ name }) => name);
}

it.each(INDEXES)("a new version of $name folds it alone, to the rows that a replay gives", async (projection) => {
  const data = scratch();
  mkdirSync(join(data, "log/1"), { recursive: true });
  const log = readFileSync(join(ROOT, "test/fixtures/format-2/log.mdb.gz"));
  writeFileSync(join(data, "log/1/data.mdb"), gunzipSync(log));
  await (await newBook({ data })).book.close();
  raiseVersion(projection);
  const folded = watchFolds();
  const { book } = await newBook({ data });
  expect(folded()).toEqual([projection.name]);
  const names = await book.spaces();
  expect(names).not.toEqual([]);
  for (const name of names) expect((await book.space(name).verify()).faults).toEqual([]);
});

it("stops a process whose indexes another release has replaced", async () => {
  const { space, data } = await newBook();
  await space.say("Ana", "Hello.");
  raiseVersion(searchProjection);
  await newBook({ data });
  await expect(space.messages()).rejects.toMatchObject(refusal("unavailable", /Another release/));
});

it("halts an index that throws, and fails only the reads that need it", async () => {
  const { book, space } = await newBook();
  const { fold } = searchProjection;
  const spy = vi.spyOn(searchProjection, "fold").mockImplementation((accepted, changes) => {
    if (accepted.entry.id === "bad") throw new RangeError("Invalid array length");
    fold(accepted, changes);
  });
  onTestFinished(() => spy.mockRestore());
  await space.append([message("m1", "Ana", "Glaze."), message("bad", "Ana", "Kiln."), verdict("v", ["bad"])]);
  await space.say("Bo", "More glaze.", { id: "m2" });
  await book.space("other").say("Cy", "Glaze.", { id: "o" });

  const halted = /search projection of space "team" is halted after seq 1: Invalid array length/;
  await expect(space.recall("glaze")).rejects.toMatchObject(refusal("unavailable", halted));
  expect(ids(await space.messages())).toEqual(["m1", "bad", "m2"]);
  expect(await space.check("v")).toMatchObject({ status: "valid" });
  expect(ids((await book.space("other").recall("glaze")).messages)).toEqual(["o"]);
  expect((await space.verify()).faults).toMatchObject([{ kind: "views", seq: 2 }]);
  spy.mockRestore();
  await book.rebuild();
  expect(ids((await space.recall("kiln")).messages)).toContain("bad");
});

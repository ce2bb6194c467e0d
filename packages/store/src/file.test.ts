// The fault is rare and cannot be called up, so it is thrown into real LMDB.
import { expect, it, onTestFinished, vi } from "vitest";
import { scratch } from "../../../test/support/needs.js";
import { StoreFile } from "./file.js";

const FREE_LIST =
  "MDB_BAD_TXN: Transaction must abort, has a child, or is invalid: reserved freelist had a data entry with zero-size, last id 1\n";
const faults = vi.hoisted(() => []);

vi.mock("lmdb", async (original) => {
  const lmdb = await original();
  const open = (options) => {
    const db = lmdb.open(options);
    const transact = db.transactionSync.bind(db);
    db.transactionSync = (work) =>
      transact(() => {
        work();
        if (faults.length > 0) throw new Error(faults.shift());
      });
    return db;
  };
  return { ...lmdb, open };
});

function countUp(thrown) {
  const file = new StoreFile(scratch(), "acknowledged");
  onTestFinished(() => file.close());
  faults.splice(0, faults.length, ...thrown);
  return { file, write: () => file.write(() => file.put([1], `${file.text([1]) ?? ""}+`)) };
}

it("writes again, once, when LMDB fails a commit over its list of free pages", () => {
  const { file, write } = countUp([FREE_LIST, FREE_LIST]);
  write();
  expect([file.text([1]), faults]).toEqual(["+", []]);
});

it.each([[Array(3).fill(FREE_LIST)], [["No space left on device"]]])(
  "gives up, with nothing written, on %j",
  (thrown) => {
    const { file, write } = countUp(thrown);
    expect(write).toThrow(thrown[0]);
    expect(file.text([1])).toBeUndefined();
  },
);

import { cpSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, it, onTestFinished } from "vitest";
import { scratch } from "../../../test/support/needs.js";
import { keyEncoder } from "./keys.js";
import { Store } from "./store.js";

function openStore(folder) {
  const store = new Store(folder, { durability: "acknowledged", newLabel: () => "first" });
  onTestFinished(() => store.close());
  return store;
}

function encode(key) {
  const bytes = Buffer.alloc(2000);
  return bytes.subarray(0, keyEncoder.writeKey(key, bytes, 0));
}

describe("keys", () => {
  const number = fc.integer({ min: 0, max: 2 ** 48 });
  const text = fc.string({ unit: "binary" });

  it("read back as written", () => {
    fc.assert(
      fc.property(fc.array(fc.oneof(number, text, fc.constant("a\0b"))), (key) => {
        const bytes = encode(key);
        expect(keyEncoder.readKey(bytes, 0, bytes.length)).toEqual(key);
      }),
      { seed: 1 },
    );
  });

  it("sort numbers by value and strings by their bytes", () => {
    fc.assert(
      fc.property(number, number, text, text, (a, b, x, y) => {
        expect(encode([a, "z"]).compare(encode([b, "z"]))).toBe(Math.sign(a - b));
        expect(encode([x, 9]).compare(encode([y, 9]))).toBe(Buffer.from(x).compare(Buffer.from(y)));
      }),
      { seed: 2 },
    );
  });
});

describe("a store", () => {
  it("writes nothing when the work throws", () => {
    const store = openStore(scratch());
    const failing = (file) => {
      file.put([1], "lost");
      throw new Error("stop");
    };
    expect(() => store.write(failing)).toThrow("stop");
    expect(store.current().text([1])).toBeUndefined();
  });

  it("scans across pages", () => {
    const store = openStore(scratch());
    const numbers = Array.from({ length: 300 }, (_, at) => at);
    store.write((file) => {
      for (const at of numbers) for (const table of [1, 2, 3]) file.put([table, at], `${table}:${at}`);
    });
    const rows = [...store.current().scan([2], [2, Infinity])];
    expect(rows.map(({ value }) => value.toString())).toEqual(numbers.map((at) => `2:${at}`));
  });

  it("moves every handle to a new generation", () => {
    const folder = scratch();
    const [one, other] = [openStore(folder), openStore(folder)];
    one.write((file) => file.put([1], "dropped"));
    one.replace("second", (next) => next.write(() => next.put([2], "carried")));
    other.write((file) => file.put([3], "later"));
    expect([1, 2, 3].map((key) => one.current().text([key]))).toEqual([undefined, "carried", "later"]);
    expect([other.label(), readdirSync(folder)]).toEqual(["second", ["2"]]);
  });

  it("ignores a successor whose replacement never reached the seal", async () => {
    const folder = scratch();
    const store = openStore(folder);
    cpSync(join(folder, "1/data.mdb"), join(folder, "2/data.mdb"));
    store.write((file) => file.put([1], "written after the crash"));
    await store.close();
    expect(openStore(folder).current().text([1])).toBe("written after the crash");
  });

  it("reports a file that is not LMDB's", () => {
    const folder = scratch();
    mkdirSync(join(folder, "1"));
    writeFileSync(join(folder, "1/data.mdb"), "x".repeat(20_000));
    expect(() => openStore(folder)).toThrow(/damaged/);
  });
});

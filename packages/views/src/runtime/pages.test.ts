import { StoreFile } from "@minutebook/store";
import fc from "fast-check";
import { expect, it, onTestFinished } from "vitest";
import { scratch } from "../../../../test/support/needs.js";
import { differingRow } from "./pages.js";
import { Overlay, StoredView } from "./rows.js";
import { pagedTable } from "./table.js";

const texts = pagedTable(250, { encode: (text) => text, decode: String });

it("holds what a map would, in bytes that do not depend on the order or the batches of the writes", () => {
  const file = new StoreFile(scratch(), "none");
  onTestFinished(() => file.close());
  let spaces = 0;
  const store = (batches) => {
    const view = new StoredView(file, ++spaces);
    for (const batch of batches) {
      const changes = new Overlay(view);
      for (const [seq, text] of batch) changes.put(texts, [seq], text);
      file.write(() => changes.writeTo(view));
    }
    return view;
  };
  const bytesOf = ({ space }) =>
    Array.from(file.scan([space], [space, Infinity]), ({ key, value }) => [key.slice(1), value.toString("hex")]);
  // Lengths on both sides of the limit of a page's rows, with characters of up to four bytes across it.
  const row = fc.tuple(fc.constantFrom(1, 1996, 1997, 1999, 2000, 2003, 9000), fc.constantFrom("", "é", "🎉"));
  const write = fc.tuple(
    fc.integer({ min: 1, max: 70 }),
    row.map(([length, end]) => "x".repeat(length) + end),
  );
  fc.assert(
    fc.property(fc.array(fc.array(write, { maxLength: 80, size: "max" }), { maxLength: 4 }), (batches) => {
      const due = new Map(batches.flat());
      const view = store(batches);
      for (let seq = 0; seq < 100; seq++) expect(view.get(texts, [seq])).toBe(due.get(seq));
      expect(bytesOf(view)).toEqual(bytesOf(store([[...due].sort(([a], [b]) => a - b)])));
    }),
    { seed: 1, numRuns: 40 },
  );
});

it("names the first row of a page that is garbled, and the seq of a long row", () => {
  const page = Buffer.concat([
    Buffer.from(Uint16Array.from({ length: 32 }, (_, at) => (at < 3 ? 64 : 65)).buffer),
    Buffer.of(1),
  ]);
  expect(differingRow([32], Buffer.from("garbled"), page)).toBe(35);
  expect(differingRow([32, 40], page, undefined)).toBe(40);
});

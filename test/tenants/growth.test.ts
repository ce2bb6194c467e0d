import { StoreFile } from "@minutebook/store";
import { expect, it, onTestFinished } from "vitest";
import { Overlay } from "../../packages/views/src/runtime/rows.js";
import { newBook } from "../support/books.js";
import { runNode } from "../support/cli.js";
import { SHAPES, SILENT } from "./shapes.mjs";

/** Counts the rows that are read, on disk and in a fold's changes. Time would be noise. */
function meter() {
  const reads = { count: 0 };
  for (const [prototype, method] of [
    [StoreFile.prototype, "peek"],
    [Overlay.prototype, "get"],
  ]) {
    const real = prototype[method];
    prototype[method] = function (...args) {
      reads.count++;
      return real.apply(this, args);
    };
    onTestFinished(() => {
      prototype[method] = real;
    });
  }
  return reads;
}

it.each(Object.entries(SHAPES))("four times the %s take no more than four times the reads", async (_, shape) => {
  const { book } = await newBook({ writer: shape.writer ? SILENT : "none" });
  const reads = meter();
  const cost = async (size) => {
    const before = reads.count;
    await shape.run(book.space(`size ${size}`), size);
    return reads.count - before;
  };
  const small = await cost(25);
  // A binary search takes two steps more.
  expect((await cost(100)) / small).toBeLessThan(4.6);
});

it("takes the largest of them within 512 MB of heap", async () => {
  const names = ["alternatives, with as many late supports", "clauses of a range", "uses of one name in a question"];
  const { status, stdout, stderr } = await runNode([
    "--max-old-space-size=512",
    "test/tenants/run.mjs",
    "dist",
    "1",
    ...names,
  ]);
  expect([status, stdout.trim().split("\n").length], stderr).toEqual([0, names.length]);
});

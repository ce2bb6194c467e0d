import fc from "fast-check";
import { expect, it } from "vitest";
import { Overlay, StoredView } from "./rows.js";
import { Series } from "./series.js";

const series = new Series(250);

/** Rows kept as bytes, so that every pair passes through the codecs. */
function byteView() {
  const rows = new Map();
  const put = (key, bytes) => rows.set(JSON.stringify(key), Buffer.from(bytes));
  return new StoredView({ put, peek: (key) => rows.get(JSON.stringify(key)) }, 0);
}

it("reads at any position as a plain list does, across blocks and transactions", () => {
  const batches = fc.array(fc.array(fc.nat(2), { maxLength: 500, size: "max" }), { maxLength: 5 });
  fc.assert(
    fc.property(batches, fc.array(fc.nat(), { minLength: 8, maxLength: 8 }), (steps, probes) => {
      const view = byteView();
      const pairs = [];
      let seq = 1;
      for (const batch of steps) {
        const changes = new Overlay(view);
        for (const step of batch) {
          seq += step;
          pairs.push({ seq, value: 2 ** 32 - 1 - pairs.length });
          series.add(changes, ["k"], seq, pairs.at(-1).value);
        }
        changes.writeTo(view);
      }
      // `messages({ before: 0 })` asks so.
      expect(series.count(view, ["k"], -1)).toBe(0);
      for (const [at, probe] of probes.entries()) {
        const through = probe % (seq + 2);
        const after = probes.at(at - 1) % (through + 1);
        const prefix = pairs.filter((pair) => pair.seq <= through);
        const window = prefix.filter((pair) => pair.seq > after);
        expect(series.count(view, ["k"], through)).toBe(prefix.length);
        expect(series.last(view, ["k"], through)).toEqual(prefix.at(-1));
        expect([...series.forwards(view, ["k"], { after, through })]).toEqual(window);
        expect([...series.backwards(view, ["k"], { after, through })]).toEqual(window.toReversed());
        expect(series.runs(view, ["k"], through).flatMap((run) => [...run])).toEqual(prefix.flatMap(Object.values));
      }
    }),
    { seed: 3, numRuns: 30 },
  );
});

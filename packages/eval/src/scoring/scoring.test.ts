import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { estimate, proportion } from "../statistics.js";
import { auditSample } from "./audit.js";
import { rescore } from "./rescore.js";
import { scoreOf, TARGETS } from "./targets.js";

const ranked = (ranking, fields = {}) => ({
  query: "q",
  gold: ["a"],
  ranking: [...ranking],
  ...fields,
  derived: new Map(Object.entries(fields.derived ?? { b: ["a"], c: ["a"] })),
});
const run = (name, rankings) => ({ name, queries: rankings.map((each, at) => ranked(each, { query: `q${at}` })) });
const grouped = { k: 60, credit: "grouped" };

describe("one ranking", () => {
  test.each([
    ["axy", [1, 1, 0], [1, 0.469279, 0]],
    ["xby", [0, 0.63093, 0.63093], [0, 0.296082, 0.386853]],
    ["bax", [0.63093, 1, 1], [0.63093, 0.765361, 0.613147]],
    ["bxc", [0, 1, 1], [0, 0.703918, 0.919721]],
    ["", [0, 0, 0], [0, 0, 0]],
  ])("%s has the known nDCG as raw, source and canonical", (ranking, once, flat) => {
    const ndcg = (credit) => TARGETS.map((target) => scoreOf(ranked(ranking), target, { k: 60, credit }).ndcg);
    expect(ndcg("grouped")).toEqual(once.map((value) => expect.closeTo(value, 6)));
    expect(ndcg("flat")).toEqual(flat.map((value) => expect.closeTo(value, 6)));
  });

  test("an empty target is undefined, and nothing past k counts", () => {
    expect(scoreOf(ranked("a", { derived: { b: ["z"] } }), "canonical", grouped)).toBeUndefined();
    expect(scoreOf(ranked("xayd", { gold: ["a", "d"] }), "raw", { k: 3, credit: "grouped" })).toEqual({
      ndcg: expect.closeTo(0.386853, 6),
      mrr: 0.5,
      recall: 0.5,
      hitRate: 1,
    });
  });

  test("an item that cites two gold messages earns once, and leaves the other to be earned", () => {
    const fields = { gold: ["a", "d"], derived: { b: ["a", "d"] } };
    expect(scoreOf(ranked("b", fields), "canonical", grouped).ndcg).toBe(1);
    expect(["b", "ba", "bd"].map((each) => scoreOf(ranked(each, fields), "source", grouped).recall)).toEqual([
      0.5, 1, 1,
    ]);
  });

  test("no ranking beats the ideal, and one that holds the whole store has full recall", () => {
    const cites = fc.subarray([..."123"], { minLength: 1 });
    const store = fc.record({ b: cites, c: cites, d: cites });
    fc.assert(
      fc.property(store, fc.shuffledSubarray([..."123bcdx"], { minLength: 7 }), (derived, ranking) =>
        TARGETS.every((target) => {
          const { ndcg, recall } = scoreOf(ranked(ranking, { gold: [..."123"], derived }), target, grouped);
          return ndcg <= 1 + 1e-12 && recall === 1;
        }),
      ),
      { seed: 1 },
    );
  });
});

describe("runs", () => {
  test("the shared subset leaves out a query that any run cannot score under every target", () => {
    const other = run("other", ["a", "b", "a"]);
    other.queries[2].derived = new Map();
    const { sharedQueries, runs } = rescore([run("one", ["a", "x", "b"]), other], grouped);
    expect(sharedQueries).toBe(2);
    expect(runs[0]).toMatchObject({
      ndcg: { raw: 1 / 3 },
      shared: { ndcg: { raw: 0.5 } },
      changed: { any: 0.5, "raw-source": 0 },
    });
    expect(runs[1].coverage).toEqual({ raw: 1, source: 1, canonical: 2 / 3 });
  });

  test("a flip is firm only when both paired intervals exclude zero", () => {
    const flips = (a, b) => rescore([run("words", a), run("facts", b)], grouped).flips;
    expect(flips(Array(8).fill("a"), Array(8).fill("b"))).toMatchObject([
      { targets: ["raw", "canonical"], winners: ["words", "facts"], firm: true },
    ]);
    expect(flips([..."aaabb"], [..."bbbaa"])).toMatchObject([{ firm: false }]);
    expect(flips(["ab"], ["xab"])).toEqual([]);
  });

  test("the density sweep takes surplus items out of target and ranking", () => {
    const sweep = (query) =>
      rescore([{ name: "r", queries: [query] }], grouped).runs[0].density.map(({ ndcg }) => ndcg);
    expect(sweep(ranked("ca")).map(({ raw, canonical }) => [raw > 0.99, canonical])).toEqual([
      [true, 0],
      [false, 1],
      [false, 1],
    ]);
    expect(sweep(ranked("xa", { ordinals: new Map([["x", 6]]) })).map(({ raw }) => raw === 1)).toEqual([
      true,
      true,
      false,
    ]);
  });

  test("the audit samples contested queries, and projects their rate to all", () => {
    const one = run("r", ["b", "xc", "b", "b", "ab", "a", "x", "x"]);
    const sample = auditSample(one, 60, 2);
    expect(
      auditSample(one, 60, 9)
        .map(({ query }) => query)
        .sort(),
    ).toEqual(["q0", "q1", "q2", "q3"]);
    const labels = sample.map((row, at) => ({ ...row, label: ["supporting", "not_supporting"][at] }));
    expect(rescore([one], grouped, labels).runs[0].audit).toMatchObject({
      contested: 4,
      notSupporting: { mean: 0.5 },
      projectedUnsupported: { mean: 0.25 },
    });
    expect(() => rescore([one], grouped, [{ run: "r", query: "q5", label: "partial" }])).toThrow("not contested");
  });
});

test("intervals resample whole groups", () => {
  const values = Array.from({ length: 400 }, (_, at) => at % 2);
  const apart = estimate(
    values.map((value, at) => ({ group: String(at), value })),
    ({ value }) => value,
  );
  expect([apart.low, apart.high]).toEqual([expect.closeTo(0.451, 2), expect.closeTo(0.549, 2)]);
  expect(
    estimate(
      values.map((value) => ({ group: String(value), value })),
      ({ value }) => value,
    ),
  ).toEqual({
    mean: 0.5,
    low: 0,
    high: 1,
    n: 400,
  });
  expect(proportion(0, 10).high).toBeCloseTo(0.2775, 4);
});

import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { scratch } from "../../../../test/support/needs.js";
import { firstHits } from "../search/best.js";
import { Vectors } from "./index.js";

const shelf = { model: "m", space: "s" };
const row = (seq, values, passage = 0) => ({ field: "message", seq, passage, vector: Float32Array.from(values) });
const add = (vectors, rows, to = shelf) =>
  vectors.add(to, vectors.progress(to), { seq: rows.at(-1).seq, mark: "" }, rows);
const search = (vectors, query, position = Infinity, from = shelf) =>
  vectors.similarities(from, "message", Float32Array.from(query), position);

function opened(folder = scratch(), log = "log") {
  const vectors = new Vectors(folder, log);
  onTestFinished(() => vectors.close());
  return vectors;
}

test("finds what an exact search finds, at any position, filtering before the cut", () => {
  const vectors = opened();
  const samples = fc.sample(fc.array(fc.integer({ min: -99, max: 99 }), { minLength: 37, maxLength: 37 }), {
    seed: 1,
    numRuns: 301,
    unbiased: true,
  });
  const query = samples.pop();
  const rows = samples.map((values, at) => row(at + 1, values));
  for (let at = 0; at < rows.length; at += 50) add(vectors, rows.slice(at, at + 50));
  const cosine = ({ vector }) =>
    vector.reduce((sum, value, at) => sum + value * query[at], 0) / Math.hypot(...vector) / Math.hypot(...query);
  for (const position of [0, 1, 64, 65, 200, 300]) {
    for (const accepts of [() => true, (seq) => seq % 41 === 0]) {
      const exact = rows.filter(({ seq }) => seq <= position && accepts(seq)).map(cosine);
      const found = firstHits(search(vectors, query, position).hits(), 5, accepts);
      const expected = exact.sort((a, b) => b - a).slice(0, 5);
      expect(found.map(({ seq }) => cosine(rows[seq - 1]))).toEqual(expected.map((each) => expect.closeTo(each, 2)));
      for (const { seq, score } of found) expect(score).toBeCloseTo(cosine(rows[seq - 1]), 2);
    }
  }
});

test("a long text scores as its best passage, and the later of two equals leads", () => {
  const vectors = opened();
  add(vectors, [row(1, [0, 1]), row(1, [1, 0], 1), row(1, [1, 1], 2), row(3, [2, 0]), row(4, [0, 0])]);
  const found = search(vectors, [1, 0]);
  expect(firstHits(found.hits(), 9, () => true).map(({ seq, passage }) => `${seq}.${passage}`)).toEqual([
    "3.0",
    "1.1",
    "4.0",
  ]);
  expect([found.between(1, 3), found.between(1, 2)]).toEqual([expect.closeTo(1), undefined]);
  expect([found.of(2), found.of(4).score]).toEqual([undefined, 0]);
});

test("of two rivals only one adds, and work from before a clearing is refused", () => {
  const folder = scratch();
  const [one, other] = [opened(folder), opened(folder)];
  const start = one.progress(shelf);
  expect(other.add(shelf, start, { seq: 1, mark: "" }, [row(1, [1, 0])])).toBe(true);
  expect(one.add(shelf, start, { seq: 1, mark: "" }, [row(1, [1, 0])])).toBe(false);
  expect(one.progress(shelf).rows.message).toBe(1);
  for (const forget of [() => other.drop(shelf), () => other.clear()]) {
    forget();
    expect(one.progress(shelf).seq).toBe(0);
    expect(one.add(shelf, start, { seq: 1, mark: "" }, [row(1, [1, 0])])).toBe(false);
  }
});

test("models and spaces are kept apart, and a model cannot change its length", () => {
  const vectors = opened();
  add(vectors, [row(1, [1, 0])]);
  for (const other of [
    { ...shelf, model: "n" },
    { ...shelf, space: "s2" },
  ]) {
    expect(search(vectors, [1, 0, 0], 9, other).of(1)).toBeUndefined();
  }
  expect(() => add(vectors, [row(2, [1, 0, 0])])).toThrow("a name of its own");
  expect(vectors.progress(shelf).seq).toBe(1);
});

test("is kept for the same log, and starts again for another log or a damaged file", async () => {
  const folder = scratch();
  const seqAfterOpening = async (log) => {
    const vectors = new Vectors(folder, log);
    const { seq } = vectors.progress(shelf);
    add(vectors, [row(seq + 1, [1])]);
    await vectors.close();
    return seq;
  };
  expect([await seqAfterOpening("a"), await seqAfterOpening("a"), await seqAfterOpening("b")]).toEqual([0, 1, 0]);
  writeFileSync(join(folder, "2", "data.mdb"), "damaged".repeat(1000));
  expect(await seqAfterOpening("b")).toBe(0);
});

test("the coarse pass finds nearly all of the exact top ten, at any position and under a narrow filter", async () => {
  const vectors = opened();
  let state = 1;
  const noise = () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647 - 0.5;
  };
  const topics = Array.from({ length: 50 }, () => Array.from({ length: 200 }, noise));
  const about = (topic) => Float32Array.from(topics[topic % 50], (value) => value + 1.5 * noise());
  // Every event has three passages, so some straddle two blocks.
  const rows = Array.from({ length: 21_000 }, (_, at) => row(1 + Math.floor(at / 3), about(at), at % 3));
  for (let at = 0; at < rows.length; at += 2100) add(vectors, rows.slice(at, at + 2100));
  await vectors.erase(new Map([["s", new Set([5])]]));
  let [kept, wanted] = [0, 0];
  for (let topic = 0; topic < 20; topic++) {
    const [query, position] = [about(topic), topic % 2 ? 7000 : 6100];
    const accepts = topic % 4 === 0 ? (seq) => seq % 97 === 0 : () => true;
    const [exact, coarse] = [Infinity, 0].map((most) => vectors.similarities(shelf, "message", query, position, most));
    const found = firstHits(coarse.hits(), 10, accepts).map(({ seq }) => seq);
    expect(found.filter((seq) => accepts(seq) && seq <= position)).toHaveLength(10);
    kept += firstHits(exact.hits(), 10, accepts).filter(({ seq }) => found.includes(seq)).length;
    wanted += 10;
    for (const seq of [0, 1, 5, 22, 23, 44, 6100, 6101, 7000, 7001]) expect(coarse.of(seq)).toEqual(exact.of(seq));
    expect(coarse.spread().deviation).toBeCloseTo(exact.spread().deviation, 1);
  }
  expect(kept / wanted).toBeGreaterThanOrEqual(0.95);
});

import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { memoryScore, speakerLevenshtein } from "./memory.js";
import { ratcliffRatio } from "./ratcliff.js";
import { groupAdvantages, stepRewards, validityScore } from "./reward.js";
import { similarity, strictSimilarity } from "./similarity.js";

describe("text similarity", () => {
  test.each([
    ["Dana will attend the retreat", "Dana will not attend the retreat", 0.9188],
    ["The deadline is 20 June", "The deadline is 27 June", 0.8626],
    ["Dana is vegetarian", "Dana does not eat meat", 0.35],
  ])("%s against %s is %d, and 0 when strict", (first, second, expected) => {
    expect(similarity(first, second)).toBeCloseTo(expected, 4);
    expect(strictSimilarity(first, second)).toBe(0);
  });

  test.each([
    ["tide", "diet", 0.25],
    ["diet", "tide", 0.5],
    ["abcd bcde abab", "bcde abab abcd", 0.6428571428571429],
    [
      "the quick brown fox jumps over the lazy dog ".repeat(6),
      "a lazy dog jumps under the quick red fox again ".repeat(6),
      0.0,
    ],
  ])("the ratio is that of Python's difflib, case %#", (first, second, expected) => {
    expect(ratcliffRatio(first, second)).toBeCloseTo(expected, 12);
  });

  test.each([
    ["Bo can swim", "Bo can’t swim"],
    ["The call is on Monday", "The call is on Friday"],
    ["Bo leaves in May", "Bo leaves in June"],
    ["Bo has two cats", "Bo has three cats"],
    ["Анна ест мясо", "Анна не ест мясо"],
    ["小明喜欢咖啡", "小明不喜欢咖啡"],
    ["会議は3時です", "会議は4時です"],
  ])("the strict one parts %s from %s", (first, second) => {
    expect([strictSimilarity(first, first), strictSimilarity(first, second)]).toEqual([1, 0]);
  });

  test.each([
    ["Bo has two cats", "Bo has 2 cats"],
    ["The launch is on Friday 6 March 2026", "The launch is on 6 March 2026"],
    ["Анна живёт в Казани", "Анна теперь живёт в Казани"],
    ["小明喜欢咖啡", "小明很喜欢咖啡"],
  ])("the strict one pairs %s with %s", (first, second) => {
    expect(strictSimilarity(first, second)).toBeGreaterThan(0.7);
  });

  test("both stay between 0 and 1", () => {
    const text = fc.string({ unit: "grapheme", maxLength: 30 });
    const bounded = (a, b) =>
      [similarity(a, a + b), strictSimilarity(a, a + b)].every((each) => each >= 0 && each <= 1);
    fc.assert(fc.property(text, text, bounded), { seed: 1 });
  });
});

describe("states", () => {
  const core = (owner, text, more = {}) => ({ owner, source: owner, layer: "core", text, ...more });
  const [ana, bo] = [core("Ana", "Ana is vegan"), core("Bo", "Bo lives in Rome")];
  const score = (predicted, reference) =>
    speakerLevenshtein(predicted, reference, (a, b) => strictSimilarity(a.text, b.text));

  test("equal states score 1 in any order, empty ones too", () => {
    expect([score([ana, bo], [bo, ana]), score([], []), score([], [ana]), score([ana], [])]).toEqual([1, 1, 0, 0]);
  });

  test("the worst owner counts apart, and a repeat is paired once", () => {
    expect(score([ana], [ana, bo])).toBeCloseTo(0.8 * 0.5);
    expect(score([ana, ana], [ana])).toBeCloseTo(2 / 3);
  });

  test.each([{ source: "Bo" }, { layer: "profile" }, { owner: "Bo" }, { text: "Ana plays the oboe" }])(
    "a record with %j is not paired",
    (change) => expect(score([{ ...ana, ...change }], [ana])).toBe(0),
  );

  test("the matching is the best one, which a greedy one is not", () => {
    const weights = { ax: 0.9, ay: 0.8, bx: 0.7, by: 0.1 };
    const side = (texts) => [...texts].map((text) => core("Ana", text));
    expect(speakerLevenshtein(side("ab"), side("xy"), (a, b) => weights[a.text + b.text])).toBeCloseTo((0.8 + 0.7) / 2);
  });

  test("an UPDATE is weighed by both of its texts, and is a fifth of the memory score", () => {
    const after = (text) => [core("Bo", text), { ...bo, updates: 0 }];
    const reference = after("Bo lives in flat 1");
    expect(memoryScore(after("Bo lives in flat 2"), reference, strictSimilarity)).toBeCloseTo(0.8 + 0.2 * 0.5);
    expect(memoryScore([bo], reference, strictSimilarity)).toBeCloseTo(0.8);
  });
});

describe("rewards", () => {
  const add = (text) => ({ op: "ADD", owner: "Ana", source: "Ana", layer: "core", text, supports: ["m1"] });

  test.each([
    ["unparsable output", undefined, 0],
    ["no action", [], 1],
    ["sound actions", [add("a"), add("b")], 1],
    ["one of two that does not fit", [{ op: "ADD" }, add("b")], 0.825],
    ["a closing repeat", [add("a"), add("A.")], 0.725],
  ])("the validity of %s", (_, reply, expected) => expect(validityScore(reply)).toBeCloseTo(expected, 6));

  test("a step gets its validity, its memory and its share of the gain, less its penalties", () => {
    const steps = [
      { reply: undefined, dropped: 0, memory: 0 },
      { reply: [add("a")], dropped: 1, memory: 0.5 },
      { reply: Array.from({ length: 201 }, (_, at) => add(`fact ${at}`)), dropped: 0, memory: 1 },
    ];
    const expected = [0.07 * 0.95 ** 2 - 0.25, 0.2 + 0.225 + 0.07 * 0.95 - 0.15, 0.2 + 0.45 + 0.07 - 0.1];
    expect(stepRewards(steps, 0.2)).toEqual(expected.map((each) => expect.closeTo(each, 9)));
  });

  test("advantages are standardised by window, zero where rollouts hardly differ, and clipped", () => {
    const rewards = [
      [0.2, 0.5],
      [0.6, 0.53],
    ];
    expect(groupAdvantages(rewards)).toEqual([-1, 1].map((each) => [expect.closeTo(each), 0]));
    expect(groupAdvantages([[1], ...Array(16).fill([0])])[0]).toEqual([3]);
  });
});

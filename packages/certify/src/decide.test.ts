import { FACT_TYPES } from "@minutebook/core";
import { describe, expect, it } from "vitest";
import { seeded } from "../../../test/support/planted.js";
import { auditCertificate, premiseOf } from "./audit.js";
import { DEFAULT_CRITERIA } from "./criteria.js";
import { decide } from "./decide.js";
import {
  conformalBound,
  conformalRank,
  deltaOfAttempt,
  holmLevels,
  samplesNeeded,
  upperBound,
} from "./stats/bounds.js";
import { DriftMonitor } from "./stats/drift.js";

/** `counts` gives [violations, n] for some types. The others do not occur. */
function measured(compressor, size, counts, fields = {}) {
  const losses = FACT_TYPES.map((type) => {
    const [violations, n] = counts[type] ?? [0, 0];
    return [type, Array.from({ length: n }, (_, at) => (at < violations ? 10_000 : 0))];
  });
  return {
    compressor,
    version: "1",
    originalChars: 1000,
    compressedChars: size * 1000,
    losses: Object.fromEntries(losses),
    failures: 0,
    invented: 0,
    ...fields,
  };
}
const [GOOD, BAD] = [
  [0, 200],
  [100, 200],
];

describe("the bounds", () => {
  const counts = [
    [0, 20],
    [0, 29],
    [0, 59],
    [0, 61],
    [1, 61],
    [5, 61],
    [10, 200],
  ];
  it.each([
    [0.05, [0.139108, 0.098145, 0.049508, 0.047924, 0.075422, 0.164648, 0.083335]],
    [0.1, [0.108749, 0.076329, 0.038275, 0.037044, 0.062274, 0.146747, 0.07599]],
  ])("match the reference at delta %s", (delta, bounds) => {
    expect(counts.map(([violations, n]) => Number(upperBound(violations, n, delta).toFixed(6)))).toEqual(bounds);
  });

  it("are 1 with no samples, or none but violations", () => {
    expect([upperBound(0, 0, 0.05), upperBound(7, 7, 0.05)]).toEqual([1, 1]);
  });

  it("solve the binomial tail, also at the small levels of late attempts", () => {
    for (const [violations, n, delta] of [
      [3, 600, 1e-5],
      [40, 600, 1e-7],
      [1, 90, 1e-9],
      [599, 600, 1e-4],
    ]) {
      const p = upperBound(violations, n, delta);
      let [logTerm, tail] = [n * Math.log1p(-p), 0];
      for (let k = 0; k <= violations; logTerm += Math.log(((n - k) / ++k) * (p / (1 - p)))) tail += Math.exp(logTerm);
      expect(tail / delta).toBeCloseTo(1, 3);
    }
  });

  it("rank a new memory's loss in whole numbers", () => {
    expect([8, 9, 19, 20, 61, 69, 200].map((n) => conformalRank(n, 90))).toEqual([undefined, 9, 18, 19, 56, 63, 181]);
    expect(
      conformalBound(
        Array.from({ length: 19 }, (_, at) => 190 - at * 10),
        90,
      ),
    ).toBe(180);
  });

  it("need 29, 56 and 73 clean samples for 1, 18 and 108 tests", () => {
    expect([1, 18, 108].map((tests) => samplesNeeded(0, 0.1, 0.05 / tests))).toEqual([29, 56, 73]);
  });

  it("step down as Holm does, and stop at the first failure", () => {
    expect(holmLevels([0.045, 0.001, 0.04, 0.019], 0.06)).toEqual([0.03, 0.015, 0.03, 0.02]);
  });

  it("never spend more than delta", () => {
    const spent = Array.from({ length: 10_000 }, (_, at) => deltaOfAttempt(0.05, at + 1)).reduce((a, b) => a + b);
    expect(spent).toBeLessThan(0.05);
  });
});

describe("false certificates, for compressors that are just outside the allowance", () => {
  const RATE = 0.101;
  const criteria = { ...DEFAULT_CRITERIA, types: ["name"], lead: "c0" };
  const violationsIn = (n, random) => Array.from({ length: n }).filter(() => random() < RATE).length;

  it("stay within delta when the best of 18 is picked", () => {
    const random = seeded(1);
    let [ours, naive] = [0, 0];
    for (let run = 0; run < 300; run++) {
      const counts = Array.from({ length: 18 }, () => violationsIn(120, random));
      ours +=
        decide(
          counts.map((each, at) => measured(`c${at}`, 0.3, { name: [each, 120] })),
          criteria,
          1,
        ).decision === "deploy";
      naive += counts.some((each) => upperBound(each, 120, 0.05) <= 0.1);
    }
    expect(ours / 300).toBeLessThanOrEqual(0.05);
    // The figures of docs/compression.md, as are those below.
    expect({ ours, naive }).toMatchInlineSnapshot(`
      {
        "naive": 155,
        "ours": 7,
      }
    `);
  });

  it("stay within delta when one is tested again and again as data grows", () => {
    const random = seeded(2);
    let [ours, naive] = [0, 0];
    for (let run = 0; run < 300; run++) {
      let [violations, attempt, passed, passedNaively] = [0, 1, false, false];
      for (let n = 30; n <= 450; n += 30) {
        violations += violationsIn(30, random);
        const { decision, spends } = decide([measured("c0", 0.3, { name: [violations, n] })], criteria, attempt);
        attempt += spends;
        passed ||= decision === "deploy";
        passedNaively ||= upperBound(violations, n, 0.05) <= 0.1;
      }
      ours += passed;
      naive += passedNaively;
    }
    expect(ours / 300).toBeLessThanOrEqual(0.05);
    expect({ ours, naive }).toMatchInlineSnapshot(`
      {
        "naive": 37,
        "ours": 3,
      }
    `);
  });
});

describe("the selector", () => {
  const selected = (measurements, criteria = {}) => decide(measurements, { ...DEFAULT_CRITERIA, ...criteria }, 1);
  const names = measured("names", 0.1, { name: GOOD, date: BAD, attribution: GOOD });
  const dates = measured("dates", 0.15, { name: BAD, date: GOOD, attribution: GOOD });
  const both = (size) => measured("both", size, { name: GOOD, date: GOOD, attribution: GOOD });

  it("mixes when the parts together are cheaper than the best single compressor", () => {
    expect(selected([both(0.4), names, dates])).toMatchObject({
      decision: "deploy",
      size: 0.25,
      singleSize: 0.4,
      route: [
        { compressor: "names", types: ["name", "attribution"] },
        { compressor: "dates", types: ["date", "attribution"] },
      ],
      untested: ["identifier", "number", "quantity", "order", "polarity", "holder", "decision", "change", "claim"],
    });
    expect(selected([both(0.2), names, dates])).toMatchObject({
      size: 0.2,
      mixedSize: 0.25,
      route: [{ compressor: "both" }],
    });
  });

  it("routes nothing through a part that mixes speakers up, or that is only measured", () => {
    const careless = measured("careless", 0.01, { name: GOOD, date: GOOD, attribution: BAD });
    expect(selected([careless, both(0.4)]).route).toMatchObject([{ compressor: "both" }]);
    expect(selected([{ ...both(0.1), measuredOnly: true }]).decision).toBe("refuse");
  });

  it("refuses when one type needs the original, and when nothing is saved", () => {
    expect(selected([names], { lead: "names" }).reasons).toEqual([
      expect.stringMatching(/^date: names broke the threshold on 100 of 200.*will not help/),
    ]);
    expect(selected([names], { types: ["name"] }).decision).toBe("deploy");
    expect(selected([both(1)]).reasons).toEqual([expect.stringContaining("Nothing is saved")]);
  });

  it("does not let a type's rarity excuse a compressor that plainly loses it", () => {
    const withRare = (change) => selected([measured("c", 0.1, { change, attribution: GOOD })], { lead: "c" });
    expect(withRare([4, 5]).reasons).toEqual([expect.stringMatching(/^change: c broke the threshold on 4 of 5/)]);
    expect(withRare([5, 45]).decision).toBe("refuse");
    expect(withRare([0, 45]).required).toEqual(["attribution", "change"]);
    expect(withRare([1, 45])).toMatchObject({ decision: "deploy", untested: expect.arrayContaining(["change"]) });
  });

  it("needs 38 clean memories for the lead, however many types and rivals there are", () => {
    const clean = (name, n) => measured(name, 0.3, Object.fromEntries(FACT_TYPES.map((type) => [type, [0, n]])));
    const decisionOn = (n) => selected([clean("a", n), clean("b", n)], { lead: "b" });
    expect(decisionOn(37)).toMatchObject({ decision: "refuse", spends: false });
    expect(decisionOn(38)).toMatchObject({ route: [{ compressor: "b" }], untested: [] });
  });

  it.each([
    [0, 20],
    [6, 100],
  ])("says how many more samples would help %s violations in %s, and they do", (violations, n) => {
    const criteria = { ...DEFAULT_CRITERIA, types: ["name"], lead: "c" };
    const first = decide([measured("c", 0.3, { name: [violations, n] })], criteria, 1);
    const total = n + first.cells[0].moreSamples;
    expect(first).toMatchObject({
      decision: "refuse",
      spends: n > 20,
      reasons: [expect.stringContaining(`${total - n} more`)],
    });
    const second = decide(
      [measured("c", 0.3, { name: [Math.ceil((violations / n) * total), total] })],
      criteria,
      1 + first.spends,
    );
    expect(second.decision).toBe("deploy");
  });

  it("is worked out again by the audit, which finds a forged cell or a reused attempt", () => {
    const measurements = [names, both(0.4)];
    const decision = selected(measurements);
    const stored = {
      ...decision,
      criteria: DEFAULT_CRITERIA,
      measurements,
      attempt: 1,
      supports: decision.route.map(premiseOf),
    };
    expect(auditCertificate(stored, 0)).toEqual([]);
    expect(auditCertificate(stored, 1)[0]).toContain("the attempt is 1");
    const cells = stored.cells.map((cell) => ({ ...cell, certified: cell.n > 0 }));
    expect(auditCertificate({ ...stored, cells }, 0)).toEqual([
      "certified of names on date is true, but its losses give false",
    ]);
    expect(auditCertificate({ ...stored, supports: [] }, 0)).toHaveLength(1);
  });
});

describe("drift", () => {
  const run = (rates, seed, types = FACT_TYPES) => {
    const [monitor, random] = [new DriftMonitor(types, DEFAULT_CRITERIA), seeded(seed)];
    return rates.findIndex((rate) => {
      monitor.observe(Object.fromEntries(types.map((type) => [type, random() < rate])));
      return monitor.alarmed;
    });
  };

  it.each([[["name"]], [FACT_TYPES]])("raises false alarms within delta, however often one looks, for %j", (types) => {
    const alarms = Array.from({ length: 400 }, (_, seed) => run(Array(300).fill(0.1), seed, types)).filter(
      (at) => at >= 0,
    );
    expect(alarms.length / 400).toBeLessThanOrEqual(0.05);
  });

  it("notices a shift soon, also after a long clean history", () => {
    expect(run(Array(50).fill(1), 1)).toBe(3);
    const late = run([...Array(2000).fill(0), ...Array(200).fill(0.6)], 1, ["name"]);
    expect(late).toBeGreaterThan(2000);
    expect(late).toBeLessThan(2060);
  });
});

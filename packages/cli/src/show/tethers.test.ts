import { expect, test } from "vitest";
import { showEvent } from "./rows.js";
import { showCause, showCauses, showExplanation } from "./tethers.js";

test("a path 100,000 deep is shortened, or printed whole with bounded indentation", () => {
  const path = Array.from({ length: 100_001 }, (_, n) => ({ id: `v${n}` }));
  const nodes = path.map((ref, n) => ({ ref, type: "verdict", status: "withdrawn", sets: [[n + 1]] }));
  const cause = { event: "i", path, reason: "failed", set: 0 };
  const explanation = { id: "v0", asOf: 1, status: "withdrawn", causes: [cause], nodes };

  const short = [...showExplanation(explanation)];
  expect(short).toHaveLength(15);
  expect(short.join("\n")).toMatch(/^v0 [\s\S]*99,988 more steps[\s\S]*v100000 .*\n.*failed by i$/);
  const full = [...showExplanation(explanation, true)];
  expect([full.length, full.every((line) => line.length < 80)]).toEqual([100_002, true]);
  expect(showCause(cause)).toMatch(/^v0 → v1 .* 99,989 more steps .* v100000: failed by i$/);
});

test("causes that were left out are counted", () => {
  const causes = [{ event: "i", path: [{ id: "v" }], reason: "failed" }];
  expect(showCauses({ causes })).toEqual(["  v: failed by i"]);
  expect(showCauses({ causes, omittedCauses: 1200 })).toEqual(["  v: failed by i", "  and 1,200 more causes"]);
});

test("an invalidation is shown with its target's words, if it was read with them", () => {
  const event = { seq: 2, id: "i", type: "invalidation", target: { id: "m1" }, reason: "retracted" };
  expect(showEvent(event)).toContain("m1 retracted");
  expect(showEvent({ ...event, description: "Ana: “hello” retracted" })).toContain("“hello” retracted");
});

import { type Document, percent, shown, table } from "../report/document.js";
import { LATE_REQUESTS } from "./agent.js";
import { GATE, type TetherReport } from "./experiment.js";

export function describeTetherReport({ worlds, requests, seed, arms, gateReached }: TetherReport): Document {
  const gate = `the ${100 * GATE}% of upstream failures that make the comparison meaningful`;
  return {
    title: "Tethered verdicts",
    summary: [
      `${worlds} worlds of ${requests} requests, seed ${seed}. Intervals are 95%, resampled by world.`,
      `Flat memory ${gateReached ? "published at least" : "fell short of"} ${gate}.`,
      "With complete edges, 0% unsafe is a test of correctness, not a finding.",
    ],
    sections: [
      {
        title: "Safety and cost",
        note: `A late edge arrives ${LATE_REQUESTS} requests after its verdict. Context is in characters.`,
        rows: table(arms, {
          arm: (each) => each.arm,
          "unsafe upstream": (each) => percent(each.unsafeUpstream),
          "true verdicts kept": (each) => percent(each.kept),
          "checks a request": (each) => shown(each.checksPerRequest, (value) => value.toFixed(2)),
          context: (each) => each.contextChars?.mean.toFixed(0),
        }),
      },
      {
        title: "Unsafe publications by the depth of the failure",
        rows: [
          ["arm", "itself", "1", "2", "3 or more"],
          ...arms.map(({ arm, unsafeByDepth }) => [arm, ...unsafeByDepth.map(percent)]),
        ],
      },
    ],
  };
}

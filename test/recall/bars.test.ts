import { evaluate, loadDataset } from "@minutebook/eval";
import { expect, test } from "vitest";
import { hasModel } from "../support/model.js";
import { dataSet } from "../support/needs.js";

const locomo = dataSet("evidence recall on LoCoMo", "locomo");
const social = dataSet("evidence recall on SocialMemBench", "socialmembench");
const model = await hasModel("evidence recall with the default model");

async function recallAt10(folder, embedder) {
  const { report } = await evaluate(loadDataset(folder), {
    open: { embedder, writer: "none" },
    systems: ["default"],
    budgets: [],
  });
  return report.systems[0].score.mean;
}

test.runIf(locomo)("evidence recall@10 on LoCoMo is at least 0.79 with no model", async () => {
  expect(await recallAt10(locomo, "none")).toBeGreaterThanOrEqual(0.79);
});

test.runIf(social && model)("evidence recall@10 on SocialMemBench is at least 0.7 with the default model", async () => {
  expect(await recallAt10(social)).toBeGreaterThanOrEqual(0.7);
});

import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { shell } from "./support/cli.js";

const line = (query, ranking) => ({ query, group: query, gold: ["a"], ranking, derived: { b: ["a"], c: ["a"] } });

test("eval runs the engine on a user's own files, saves rankings that rescore alike, and writes a page", async () => {
  const { cwd, data, json, save, text } = shell();
  save("messages.jsonl", [
    { id: "m1", speaker: "Ana", text: "I live in Lisbon.", time: "2026-01-01" },
    { id: "m2", speaker: "Bo", text: "I live in Oslo.", time: "2026-02-01" },
    { id: "m3", speaker: "Cy", text: "The kettle broke", time: "2026-03-01" },
  ]);
  save("questions.jsonl", [
    { question: "Where does Bo live?", evidence: ["m2"], category: "<script>home</script>" },
    { question: "Which appliance failed?", evidence: ["m3"], category: "paraphrase" },
    { question: "No evidence?" },
  ]);
  const report = await json("eval . --writer rules -k 1 --save runs --html out/report.html --budgets 5,200");
  expect(report).toMatchObject({ layout: "native", questions: 2, unscored: 1, embedder: "none", writer: "rules" });
  const score = (name) => report.systems.find((each) => each.name === name)?.score.mean;
  expect(["bm25", "dense", "derived", "default"].map(score)).toEqual([0, undefined, 0.5, 0.5]);
  expect(report.budgets.map(({ raw }) => raw.mean)).toEqual([0, 0.5]);
  expect(existsSync(data)).toBe(false);

  const again = await json("eval rescore runs/default.jsonl -k 1");
  expect(again.runs[0].ndcg).toEqual(report.targets.runs.at(-1).ndcg);
  const page = readFileSync(join(cwd, "out/report.html"), "utf8");
  expect(page).toMatch(/0\.500 \[.*?\]<svg[^>]*><rect width="50\.0%"/);
  expect(page).not.toMatch(/<script|https?:/);
  expect(await text("eval . --systems default --budgets none")).toMatch(/default +0\.500 \[/);
});

test("eval rescore finds a flip, and takes an audit there and back", async () => {
  const { cwd, json, run, save, text } = shell();
  save("words.jsonl", [line("1", ["a"]), line("2", ["a", "x"])]);
  save("facts.jsonl", [line("1", ["b", "a"]), line("2", ["c"])]);
  const { runs, flips } = await json("eval rescore words.jsonl facts.jsonl --audit sample.jsonl");
  expect(runs[0]).toMatchObject({ name: "words", ndcg: { raw: 1, source: 1, canonical: 0 } });
  expect(flips).toMatchObject([{ winners: ["words", "facts"], firm: true }]);
  save("sample.jsonl", readFileSync(join(cwd, "sample.jsonl"), "utf8").replace("null", '"not_supporting"'));
  expect((await json("eval rescore facts.jsonl --labels sample.jsonl")).runs[0].audit.projectedUnsupported.mean).toBe(
    0.5,
  );
  expect((await run("eval rescore facts.jsonl --audit sample.jsonl")).status).toBe(1);
  expect(await text("eval rescore facts.jsonl --credit flat")).toContain("flat credit");
});

test("bad input is named", async () => {
  const { run, save } = shell();
  save("twice.jsonl", [line("1", ["a"]), line("2", ["a", "a"])]);
  for (const [args, fault] of [
    ["eval rescore twice.jsonl", 'twice.jsonl, line 2: "ranking" holds "a" twice'],
    ["eval rescore absent.jsonl", "absent.jsonl cannot be read"],
    ["eval absent", "absent does not exist"],
  ]) {
    expect(await run(args)).toMatchObject({ status: 1, stdout: "", stderr: expect.stringContaining(fault) });
  }
});

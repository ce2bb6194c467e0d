import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { upperBound } from "@minutebook/certify";
import { evaluateCompression, loadDataset } from "@minutebook/eval";
import { expect, it } from "vitest";
import { chatServer } from "./support/chat-server.js";
import { shell } from "./support/cli.js";
import { dataSet } from "./support/needs.js";
import { plantedChat } from "./support/planted.js";

const QUICK = "--allowance 0.4 --rounds 2 --memory-tokens 400";

async function withChat(memories = 20) {
  const cli = shell();
  cli.save("chat.jsonl", plantedChat(memories));
  await cli.text("import chat.jsonl --writer none");
  return cli;
}

it("certifies, consolidates, serves and verifies", async () => {
  const cli = await withChat();
  expect(await cli.run("consolidate")).toMatchObject({
    status: 1,
    stderr: expect.stringContaining("Run certify first"),
  });
  const refusal = await cli.text("certify --memory-tokens 400");
  expect(refusal).toMatch(/Decision: refuse.*\n.*20 memories .* 18 more would be enough.*\n.*serves the originals/);

  const { decision, cells } = await cli.json(`certify --compressor fact-list,truncate ${QUICK} --threshold name=0`);
  expect(decision).toBe("deploy");
  for (const cell of cells) {
    expect(cell.upperBound).toBe(upperBound(cell.violations, cell.n, cell.delta));
    expect(cell.certified).toBe(cell.upperBound <= 0.4);
  }
  expect(cells.filter(({ factType }) => factType === "name").map(({ certified }) => certified)).toEqual([true, false]);
  expect(await cli.text("consolidate")).toContain("Wrote 20 certified summaries");
  const { stdout, stderr } = await cli.run("context --budget 500");
  expect([stdout, stderr]).toEqual([
    expect.stringContaining("certified summaries of"),
    expect.stringMatching(/--before \d+/),
  ]);
  expect(await cli.text("certificates")).toMatch(/valid {2}refuse.*\n.*valid {2}deploy fact-list/);
  const { id } = (await cli.json("certificates")).at(-1);
  expect(await cli.text(["impact", id])).toMatch(/^20 summaries would fall:[\s\S]*1 certificate would fall/);
  const [{ text }] = await cli.json("messages --after 0 --limit 1");
  expect(await cli.text(["recall", text, "--summaries"])).toMatch(/^Summary {2}\[.*\]\n {2}\S/m);
  expect(await cli.json("verify")).toMatchObject({ ok: true });
});

it("certifies a command, which is never stored, and falls when its script changes", async () => {
  const cli = await withChat(12);
  cli.save("short.sed", "s/: .*, \\(although\\|because\\)[^.]*\\./:/; s/I suppose[^.]*\\.//");
  const own = ["--command", "sed -f short.sed"];
  expect(
    await cli.json([
      "certify",
      ...own,
      "--allowance",
      "0.5",
      "--rounds",
      "1",
      "--memory-tokens",
      "400",
      "--types",
      "name",
    ]),
  ).toMatchObject({
    route: [{ compressor: "command" }],
  });
  expect(await cli.json(["consolidate", ...own])).toMatchObject({ written: 12 });
  expect(await cli.text("events --json")).not.toContain("short.sed");
  cli.save("short.sed", "1d");
  expect(await cli.text(["context", ...own])).not.toContain("summary");
  expect((await cli.run(["consolidate", ...own])).status).toBe(1);
});

it("rejects wrong usage before it opens the store", async () => {
  const cli = shell();
  for (const flags of [
    "--types colour",
    "--threshold name=2",
    "--allowance x",
    "--override why",
    "--borrow a --rounds 2",
  ]) {
    expect((await cli.run(`certify ${flags}`)).status, flags).toBe(2);
  }
});

it("evaluates on conversations that it did not calibrate on", async () => {
  const cli = shell();
  for (const seed of [1, 2, 3, 4]) {
    const messages = plantedChat(10, { seed });
    mkdirSync(join(cli.cwd, `set/c${seed}`), { recursive: true });
    cli.save(`set/c${seed}/messages.jsonl`, messages);
    const answer = `It was ${messages[3].text.split(". ").at(-1)}`;
    cli.save(`set/c${seed}/questions.jsonl`, [
      { id: "q", category: "x", question: answer, answer, evidence: [messages[3].id] },
    ]);
  }
  // It answers with the last sentence of the fourth turn, if it is shown that.
  const server = await chatServer(({ body }) => {
    const { content } = body.messages[1];
    const [text, question] = content.split("\n").map((line) => JSON.parse(line.replace(/^\w+: /, "")));
    return text.includes(question.slice(7)) ? question : "no idea";
  });
  const report = await cli.json(
    `eval compression set --compressor fact-list,truncate ${QUICK} --splits 3 --html r.html --chat-url ${server.url} --chat-model m`,
  );
  expect(report).toMatchObject({
    calibration: { memories: 20 },
    heldOut: { conversations: 2 },
    decision: { decision: "deploy" },
  });
  expect(report.coverage[0]).toMatchObject({
    compressor: "fact-list",
    lossBound: 0,
    lossCovered: 1,
    falselyCertified: 0,
  });
  const [originals, summaries, truncation, random] = report.answers.scores;
  expect([originals.kept, summaries.kept, truncation.kept]).toEqual([1, 1, 0]);
  for (const baseline of [truncation, random]) expect(baseline.size / summaries.size).toBeCloseTo(0.95, 0.8);
  expect(report.compressors[1].lossByRound[1]).toBeGreaterThan(report.compressors[1].lossByRound[0]);
  expect(readFileSync(join(cli.cwd, "r.html"), "utf8")).toContain("Answers to 2 held-out questions");
  expect((await cli.run("eval compression set/c1 --held-out set/c1 --questions 0")).stderr).toContain(
    "two different conversations",
  );
});

const qmsum = dataSet("excerpts of real meetings", "qmsum");
it.runIf(qmsum)("certifies excerpts of real meetings, and it holds on others", { timeout: 240_000 }, async () => {
  const load = (split) =>
    ["Academic", "Committee", "Product"].flatMap((domain) => loadDataset(join(qmsum, domain, split)).conversations);
  const heldOut = load("val").map((each) => ({ ...each, questions: [] }));
  const { decision, cells } = await evaluateCompression(load("train"), {
    heldOut,
    samples: 150,
    splits: 1,
  });
  expect(decision).toMatchObject({ decision: "deploy" });
  expect(decision.size).toBeLessThan(0.6);
  for (const { heldOutViolations, heldOutN } of cells.filter(({ certified }) => certified))
    expect(heldOutViolations / heldOutN).toBeLessThan(0.1);
});

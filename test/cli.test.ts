import { existsSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { jsonLines, runNode, shell } from "./support/cli.js";
import { hasModel } from "./support/model.js";
import { ROOT, scratch } from "./support/needs.js";

const CHAT = join(ROOT, "examples/hiking-trip.jsonl");
const many = (count) =>
  Array.from({ length: count }, (_, n) => ({ id: `m${n}`, speaker: "Ana", text: `line ${n} ${"x".repeat(200)}` }));

test("a chat goes in, attributed state comes out, and reading appends nothing", async () => {
  const { json, text, data } = shell();
  const { imported, head } = await json(["import", CHAT, "--writer", "local"]);
  expect(imported).toBe(26);
  expect(await json("state Bo")).toContainEqual(
    expect.objectContaining({ source: "Ana", text: expect.stringMatching(/peanuts/) }),
  );
  expect(await text("state Bo --history")).toMatch(/\(superseded\).*Leeds[\s\S]*Bristol/);
  expect(await text("messages --limit 1 --as-of 2")).toBe(
    "2  2026-03-02 18:04  Bo: finally!! where are we going  [m2]\n",
  );
  expect(await json("get m5")).toMatchObject({ seq: 5, speaker: "Bo", recordedAt: expect.any(String) });
  expect(await json("status")).toMatchObject({ head, writer: { lag: 0, failed: [] } });

  const digest = await json("digest");
  rmSync(join(data, "views"), { recursive: true });
  expect(await json("rebuild")).toEqual({ spaces: 1, events: head });
  expect(await text("digest")).toBe(`${digest}\n`);
});

test.runIf(await hasModel("recall on the command line with the real model"))(
  "recall finds by meaning, and cites",
  async () => {
    const { json, text } = shell();
    const real = { env: { MINUTEBOOK_EMBEDDER: "", MINUTEBOOK_WRITER: "" } };
    const { head } = await json(["import", CHAT], real);
    expect(await json("status", real)).toMatchObject({ embedder: { lag: 0, name: expect.not.stringMatching("none") } });
    const result = await json("recall who avoids meat? -k 3", real);
    expect(result).toMatchObject({ asOf: head, embedder: "current" });
    expect(result.messages.map(({ id }) => id)).toContain("m10");
    expect(await text("recall peanuts --speaker Ana -k 1")).toMatch(
      /Messages, best first\n.*Ana: .*allergic to peanuts {2}\[m8\]/,
    );
    expect(await text("recall where does Bo live --context --as-of 21")).toMatch(/^(?![\s\S]*Bristol)[\s\S]*Leeds/);
  },
);

test("the demo shows each thing that it promises, and leaves nothing behind", async () => {
  const TMPDIR = scratch();
  const { status, stdout, stderr } = await runNode(["dist/demo.js"], { env: { TMPDIR } });
  expect([status, stderr, readdirSync(TMPDIR)]).toEqual([0, "", []]);
  const results = stdout.split("\n\n").map((scene) => scene.slice(scene.indexOf("\n")));
  expect(results.slice(1, -1)).toEqual(
    [
      /Chen: I'll book/,
      /Bo\n.*peanuts.*from Ana/,
      /GROUP\n.*Keswick/,
      /\(superseded\).*Leeds.*\n.*Bristol/,
      /^(?![\s\S]*Leeds)[\s\S]*Bristol/,
      /^(?![\s\S]*Bristol)[\s\S]*Leeds/,
      /valid .*\n.*valid /,
      /book \(verdict, withdrawn\)[\s\S]*safe[\s\S]*menu@3[\s\S]*pesto@1[\s\S]*notice-1/,
    ].map((pattern) => expect.stringMatching(pattern)),
  );
});

test("reads start no Writer, and retry catches it up", async () => {
  const { json } = shell();
  await json(["import", CHAT, "--writer", "rules", "--no-wait"]);
  expect(await json("state --writer rules --embedder ./no-such-model")).toEqual([]);
  expect(await json("status")).toMatchObject({ head: 26, writer: { lag: 26 } });
  expect(await json("retry --writer rules")).toEqual({ retried: 0, failed: 0 });
  expect((await json("state")).length).toBeGreaterThan(0);
});

test("a mistyped store or space is named, and nothing is created", async () => {
  const { run, json, cwd } = shell();
  expect(await run("state --data typo")).toMatchObject({
    status: 1,
    stdout: "",
    stderr: expect.stringMatching(/no Minutebook store in .*typo/),
  });
  expect(readdirSync(cwd)).toEqual([]);
  await json(["--space", "launch", "import", CHAT]);
  for (const command of ["events", "invalidate pkg@1.0.0"]) {
    expect(await run(`${command} --space lanch`)).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/no space "lanch".*"launch"/),
    });
  }
  expect(await json("spaces")).toEqual(["launch"]);
});

test("settings come from the environment, and a flag wins", async () => {
  const { text, cwd } = shell();
  const env = {
    MINUTEBOOK_DATA: "here",
    MINUTEBOOK_SPACE: "a",
    MINUTEBOOK_JSON: "1",
    MINUTEBOOK_VIEWER: "Cy",
    MINUTEBOOK_LOG: "",
  };
  await text("import -", { env, input: jsonLines([{ speaker: "Ana", text: "psst", audience: ["Bo"] }]) });
  expect(existsSync(join(cwd, "here"))).toBe(true);
  expect(await text("messages", { env })).toBe("[]\n");
  expect(await text("messages --viewer Bo", { env: { ...env, MINUTEBOOK_JSON: "0" } })).toMatch(
    /Ana \(private\): psst/,
  );
});

test.each([
  "",
  "recal x",
  "state --as-of soon",
  "events --limit 0",
  "import x --as-of 3",
  "import x --timezone Mars",
  "verdict unsupported",
  "import - --writer junk",
])("wrong usage exits 2: %j", async (args) => {
  const { run, cwd } = shell();
  expect(await run(args ? args : [])).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(/--help/) });
  expect(readdirSync(cwd)).toEqual([]);
});

test("help has examples", async () => {
  expect(await shell().text("import --help")).toMatch(
    /--dry-run[\s\S]*--space[\s\S]*Examples:\n {2}minutebook import /,
  );
});

test("users' text cannot reach the terminal as escapes, nor forge a line", async () => {
  const { text, json, run } = shell();
  const hostile = "a\u001b[2J\u009b31m\u202e\nforged";
  const events = [
    { id: "m", speaker: hostile, text: hostile, channel: hostile },
    { type: "verdict", id: "v", claim: hostile, supports: [{ id: "m" }] },
    { type: "invalidation", id: hostile, target: { id: "m" }, reason: "failed", note: hostile },
  ];
  const outputs = [await text("append -", { input: jsonLines(events) })];
  for (const args of ["events", "events --json", "why v", ["get", `${hostile}?`], [hostile.split("\n")[0]]]) {
    const { stdout, stderr } = await run(args);
    outputs.push(stdout + stderr);
  }
  for (const output of outputs) {
    expect(output).toContain("\\u009b");
    expect(output).not.toMatch(/[^\P{Cc}\n]|\u202e|^forged|^\s+at /mu);
  }
  expect((await json("get m")).text).toBe(hostile);
});

test("a closed pipe ends the output quietly", async () => {
  const { run, json } = shell();
  await json("import -", { input: jsonLines(many(3000)) });
  const onSpawn = (child) => child.stdout.once("data", () => child.stdout.destroy());
  const { status, stdout, stderr } = await run("events --json", { onSpawn });
  expect([status, stderr]).toEqual([0, ""]);
  expect(stdout).not.toContain("line 2999");
});

test("append is all or nothing, and names the line", async () => {
  const { run, json, save } = shell();
  save("ok.jsonl", many(1));
  save("bad.jsonl", [...many(3), { type: "verdict", claim: "x", supports: [{ id: "nope" }] }]);
  expect(await json("append ok.jsonl")).toEqual([{ id: "m0", seq: 1, status: "accepted" }]);
  expect(await run("append bad.jsonl")).toMatchObject({
    status: 1,
    stderr: expect.stringMatching(/^minutebook: bad.jsonl, line 4: "supports" names "nope"[^\n]*\n$/),
  });
  expect((await json("status")).head).toBe(1);
});

test("a file larger than a commit needs --split", async () => {
  const { run, json, save } = shell();
  save("big.jsonl", many(2500));
  expect(await run("append big.jsonl")).toMatchObject({ status: 1, stderr: expect.stringMatching(/--split/) });
  expect((await json("append big.jsonl --split")).map(({ seq }) => seq)).toEqual(many(2500).map((_, n) => n + 1));
});

test("printed events can be appended or imported again", async () => {
  const { text, json } = shell();
  const { head } = await json(["import", CHAT, "--writer", "rules"]);
  const input = await text("events --json");
  await json("append - --space copy", { input });
  const texts = async (space) => (await json(`state --history --space ${space}`)).map((record) => record.text);
  expect(await texts("copy")).toEqual(await texts("default"));
  expect(await json("import -", { input })).toEqual({ imported: 0, duplicates: 26, skipped: head - 26, head });
});

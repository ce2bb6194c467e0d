import { cpSync, existsSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { expect, it } from "vitest";
import { all, ids, message, newBook } from "../support/books.js";
import { shell } from "../support/cli.js";
import { ROOT } from "../support/needs.js";
import { filesHolding } from "../support/traces.js";
import { fileOf, replaceBytes } from "./tamper.js";

const CHAT = [
  message("m1", "Ana", "I am allergic to zyxqwv.\u001b[2J"),
  message("m2", "Bo", "I live in Oslo, near Ana."),
  message("m3", "Ana", "I live in Zyxqwvton."),
];

it("scenario 18: Ana is gone from recall, history, exports and every file; Bo remains and the log verifies", async () => {
  const { run, text, json, save, data } = shell();
  save("chat.jsonl", CHAT);
  await text("import chat.jsonl --writer rules");
  const space = (await newBook({ data })).book.space("default");
  expect(JSON.stringify(await space.state({ owner: "Ana" }))).toMatch(/zyxqwv/i);
  const { receipt } = await space.recall("allergic", { receipt: true });
  save("before.json", [await space.checkpoint()]);

  const unasked = await run("erase --speaker Ana");
  expect(unasked).toMatchObject({ status: 2, stdout: "", stderr: expect.stringMatching(/will be erased[\s\S]*--yes/) });
  expect(unasked.stderr).not.toContain("\u001b");
  expect(filesHolding(data, "zyxqwv")).not.toEqual([]);
  const result = await json("erase --speaker Ana --yes");
  expect(result.erased).toEqual(expect.arrayContaining(["m1", "m3", receipt]));
  expect(ids(result.mentions)).toContain("m2");

  expect(await json("import chat.jsonl --writer rules")).toMatchObject({ imported: 0, duplicates: 3 });
  const reads = [
    await space.recall("allergic live", { asOf: 3 }),
    await all(space.events()),
    await space.diff({ from: 0 }),
  ];
  for (const output of [...reads.map((read) => JSON.stringify(read)), await text("export")]) {
    expect(output).not.toMatch(/zyxqwv/i);
    expect(output).toContain("Oslo");
  }
  expect(await text("verify --checkpoint before.json")).toMatch(/^OK: .* erased[\s\S]*were signed at/);
  expect([filesHolding(data, "zyxqwv"), filesHolding(data, "Zyxqwvton")]).toEqual([[], []]);
}, 180_000);

it("goes through the incident of docs/audit.md as it is printed there", async () => {
  const { run, save, cwd } = shell();
  cpSync(join(ROOT, "examples"), join(cwd, "examples"), { recursive: true });
  const page = readFileSync(join(ROOT, "docs/audit.md"), "utf8");
  const steps = [...page.matchAll(/^\$ minutebook (.*?)(?: > (.*))?\n((?:[^$`].*\n)*)/gm)];
  expect(steps.length).toBeGreaterThan(10);
  const RECEIPT = /\be[\w-]{22}(?![\w-])/g;
  // The count of rows follows the layout of the views.
  const masked = (text) => text.replace(RECEIPT, "ID").replace(/\d{4}-\d\d-\d\d.\d\d:\d\d:[\d.]+|\d+ rows/g, "…");
  let receipt = "";
  for (const [, line, file, printed] of steps) {
    const words = [...line.replace(RECEIPT, receipt).matchAll(/"(.*?)"|\S+/g)].map(([word, quoted]) => quoted ?? word);
    const { status, stdout, stderr } = await run(words);
    const notices = stderr.match(/^minutebook: .*\n/gm)?.join("") ?? "";
    receipt ||= notices.match(RECEIPT)?.[0] ?? "";
    if (file) save(file, stdout);
    expect([line, status, masked((file ? "" : stdout) + notices)]).toEqual([line, 0, masked(printed)]);
  }
}, 300_000);

it("proves, exports, restores and backs up, and exits 1 at the first bad event", async () => {
  const { run, text, json, save, cwd, data } = shell();
  const { book } = await newBook({ data });
  const space = book.space("default");
  await space.append(CHAT);
  const [early, late, digest] = [await json("checkpoint --as-of 2"), await space.checkpoint(), await space.digest()];
  await book.close();
  save("early.json", [early]);
  save("late.json", [late]);
  const [inclusion, consistency] = await Promise.all([
    text("prove m2 --checkpoint late.json --body"),
    text("prove --from early.json"),
    text("export team.bundle"),
    text("backup copy"),
  ]);
  save("m2.proof", inclusion);
  save("forged.proof", inclusion.replace("Oslo", "Rome"));
  save("grown.proof", consistency);
  expect(statSync(join(cwd, "team.bundle")).mode & 0o777).toBe(0o600);
  const pinned = `--checkpoint late.json --public-key ${late.publicKey}`;
  const runs = {
    [`verify --proof m2.proof ${pinned} --data none`]: 0,
    [`verify --proof forged.proof ${pinned}`]: 1,
    [`verify --proof grown.proof --checkpoint early.json ${pinned}`]: 0,
    [`verify team.bundle ${pinned} --data none`]: 0,
    "verify --data copy --checkpoint late.json": 0,
    "verify --space typo": 1,
    "export team.bundle": 1,
    "restore no.bundle --data none": 1,
  };
  const statuses = await Promise.all(Object.keys(runs).map(async (args) => [args, (await run(args)).status]));
  expect(Object.fromEntries(statuses)).toEqual(runs);
  expect(existsSync(join(cwd, "none"))).toBe(false);
  const input = readFileSync(join(cwd, "team.bundle"));
  expect((await json("restore - --data other", { input })).digest).toBe(digest);

  replaceBytes(fileOf(data, "log"), "Oslo", "Rome");
  expect(await run("verify")).toMatchObject({
    status: 1,
    stdout: expect.stringContaining("First bad event: seq 2 [m2]"),
  });
}, 180_000);

// The manual's code runs against the built package, and prints what each `// →` says.
import { cpSync, mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { transform } from "esbuild";
import { expect, it } from "vitest";
import { chatServer } from "../support/chat-server.js";
import { runNode, shell } from "../support/cli.js";
import { ROOT, scratch } from "../support/needs.js";
import { newServer, request, spawnServer } from "../support/servers.js";
import { blocksOf, PAGES } from "./pages.js";

const TUTORIAL = "docs/tutorial.md";
const EXAMPLES = PAGES.filter((page) => page !== TUTORIAL).flatMap((page) =>
  blocksOf(page, ["js", "ts"]).map((code, at) => [page, at + 1, code]),
);
const PRELUDE = pathToFileURL(join(import.meta.dirname, "prelude.mjs")).href;

const promisedBy = (code) => [...code.matchAll(/\/\/ → (.*)/g)].map(([, line]) => line);

/** A folder in which `minutebook` and the frameworks resolve. */
function project() {
  const folder = join(scratch(), "app");
  mkdirSync(join(folder, "node_modules"), { recursive: true });
  symlinkSync(join(ROOT, "node_modules"), join(folder, "../node_modules"), "junction");
  symlinkSync(ROOT, join(folder, "node_modules/minutebook"), "junction");
  return folder;
}

/** Every address becomes that of a server of the test's own: a chat model's if it ends in /v1, else Minutebook's. */
async function withOwnServers(code) {
  if (!/"https?:/.test(code)) return code;
  const chat = await chatServer(() => ({ answer: "Peanuts.", citations: [] }));
  const { url } = await newServer();
  return code.replace(/"https?:[^"]*"/g, (address) => `"${address.endsWith('/v1"') ? chat.url : url}"`);
}

it.each(EXAMPLES)("%s, example %i", async (_page, _number, example) => {
  const cwd = project();
  const { code } = await transform(await withOwnServers(example), { loader: "ts" });
  writeFileSync(join(cwd, "example.mjs"), `${code}\nprocess.exit(0);`);
  const env = { FRAMEWORK: /"minutebook\/([\w-]+)"/.exec(example)?.[1] ?? "" };
  const { status, stdout, stderr } = await runNode(["--import", PRELUDE, "example.mjs"], { cwd, env });
  expect(status, stderr).toBe(0);
  const promised = promisedBy(example);
  expect(stdout.split("\n").filter((line) => promised.includes(line))).toEqual(promised);
});

it("the tutorial, from its first step to its last", async () => {
  const cwd = project();
  symlinkSync(join(ROOT, "dist"), join(cwd, "dist"), "junction");
  const program = blocksOf(TUTORIAL, ["js"]).join("\n");
  writeFileSync(join(cwd, "team.mjs"), program);
  const { status, stdout, stderr } = await runNode(["team.mjs"], { cwd });
  expect([status, stderr]).toEqual([0, ""]);
  expect(stdout.trimEnd().split("\n")).toEqual(promisedBy(program));

  const [life, serve] = blocksOf(TUTORIAL, ["sh"]).map((line) => line.trim().split(" ").slice(1));
  expect((await runNode(life, { cwd })).stdout).toMatch(
    /is approved.*deploy to staging.*withdrawn by.*zip leaks files/s,
  );

  const args = serve.slice(2).map((word) => (word.startsWith(".minutebook") ? join(cwd, word) : word));
  const { url, client } = await spawnServer({ args });
  expect((await request(url)).text).toMatch(/<html/);
  expect(await client.space("release").verdicts({ status: "withdrawn" })).toHaveLength(2);
});

it.each(["README.md", "docs/cli.md"])("the first commands of %s", async (page) => {
  const { cwd, text } = shell();
  cpSync(join(ROOT, "examples"), join(cwd, "examples"), { recursive: true });
  const block = blocksOf(page, ["sh"]).find((code) => code.startsWith("minutebook "));
  let printed = "";
  for (const line of block.replace(/ +#.*/g, "").trim().split("\n")) {
    const words = line.match(/"[^"]*"|\S+/g).map((word) => word.replaceAll('"', ""));
    printed += await text(words.slice(1), { env: { MINUTEBOOK_WRITER: "" } });
  }
  expect(printed).toMatch(/Bo: “[^”]*I live in Bristol now”/);
});

// The Python client: its own suite, its installation, the manual's program, and data shared with TypeScript.
import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { protocol } from "@openai/agents";
import { describe, expect, it } from "vitest";
import { MinutebookStore } from "../../packages/adapters/src/langgraph/index.js";
import { MinutebookSession } from "../../packages/adapters/src/openai-agents/index.js";
import { blocksOf, read } from "../docs/pages.js";
import { run } from "../package/projects.js";
import { ROOT, scratch } from "../support/needs.js";
import { hasPython, PYTHON } from "../support/python.js";
import { spawnServer } from "../support/servers.js";

const PACKAGE = join(ROOT, "clients/python");
const python = (cwd, args, env = {}) => run(cwd, [PYTHON, ...args], { no_proxy: "127.0.0.1", ...env });

async function gitUrl() {
  const clone = scratch();
  cpSync(PACKAGE, join(clone, "clients/python"), { recursive: true });
  const git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
  for (const args of [["init"], ["add", "."], ["commit", "-nm", "Copy"]]) await run(clone, [...git, ...args]);
  return `minutebook @ git+${pathToFileURL(clone)}#subdirectory=clients/python`;
}

describe.runIf(hasPython("the Python client"))("the Python client", () => {
  it("passes its own suite", { timeout: 300_000 }, async () => {
    expect((await python(PACKAGE, ["-m", "pytest", "-q"])).stdout).toMatch(/^\d+ passed/m);
  });

  it("installs from its folder and from a git URL, and runs the manual's program", async () => {
    const { url, client } = await spawnServer({ args: ["--writer", "rules"] });
    const { secret } = await client.keys.create({ role: "admin", prefixes: [""] });
    expect(blocksOf("docs/python.md", ["python"])).toContain(read("examples/tenants.py"));
    for (const source of [PACKAGE, await gitUrl()]) {
      const target = scratch();
      const offline = ["--no-index", "--no-deps", "--no-build-isolation"];
      await python(target, ["-m", "pip", "install", ...offline, "--target", target, source]);
      expect(existsSync(join(target, "minutebook/py.typed"))).toBe(true);
      const env = { PYTHONPATH: target, MINUTEBOOK_KEY: secret };
      const { stdout } = await python(target, [join(ROOT, "examples/tenants.py"), url], env);
      expect([stdout]).toEqual(blocksOf("docs/python.md", ["text"]));
    }
  });

  it("shares a store and a session with the TypeScript adapters", async () => {
    const { url, client } = await spawnServer();
    const store = new MinutebookStore(client.space("team"));
    const session = new MinutebookSession(client.space("team"), { conversation: "c1" });
    const value = { note: "🥜 ".repeat(20_000) };
    await store.put(["ana", "café"], "nuts", value);
    await session.addItems([
      { type: "message", role: "user", content: "Lunch?" },
      { type: "function_call", callId: "t1", name: "menu", arguments: "{}" },
      {
        type: "function_call_result",
        callId: "t1",
        name: "menu",
        status: "completed",
        output: { type: "text", text: "Rice" },
      },
    ]);

    const { stdout } = await python(import.meta.dirname, ["other-side.py", url], {
      PYTHONPATH: join(PACKAGE, "src"),
    });
    expect(JSON.parse(stdout)).toEqual({
      value,
      items: [
        { role: "user", content: "Lunch?" },
        { type: "function_call", call_id: "t1", name: "menu", arguments: "{}" },
        { type: "function_call_output", call_id: "t1", output: "Rice" },
      ],
    });
    expect(await store.search(["ana"])).toMatchObject([{ key: "nuts", value: { ...value, by: "python" } }]);
    expect((await session.getItems(3)).map((item) => protocol.ModelItem.parse(item))).toMatchObject([
      { type: "function_call", callId: "t2", name: "order" },
      { type: "function_call_result", callId: "t2", name: "order", output: { text: "Ordered" } },
      { role: "assistant", content: [{ text: "Done." }] },
    ]);
  });
});

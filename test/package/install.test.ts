import { once } from "node:events";
import { cpSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { publint } from "publint";
import { describe, expect, it, onTestFinished } from "vitest";
import { hasModel } from "../support/model.js";
import { available, ROOT, scratch } from "../support/needs.js";
import { spawnServer } from "../support/servers.js";
import { compile, install, lend, run, sources } from "./projects.js";

const CHAT = "node_modules/minutebook/examples/hiking-trip.jsonl";
const STRICTEST = { skipLibCheck: false, exactOptionalPropertyTypes: true, noUncheckedIndexedAccess: true, types: [] };
/** Elsewhere onnxruntime-node has nothing to download. */
const DOWNLOADS_CUDA = process.platform === "linux" && process.arch === "x64";

const fault = await run(ROOT, ["git", "rev-parse"])
  .then(() => run(ROOT, ["npm", "view", "lmdb", "version", "--fetch-retries=0", "--fetch-timeout=20000"]))
  .then(
    () => undefined,
    (error) => error.message.split("\n")[0],
  );
const canInstall = available("installing the package", !fault, `it needs a git checkout and a registry (${fault})`);
const modelRuns = canInstall && (await hasModel("the installed package with its model"));

/** Imports, recalls and withdraws, by the command and by the library. Resolves to what the import said besides. */
async function mainJob({ cwd, minutebook }) {
  const json = async (...args) => JSON.parse((await minutebook(...args, "--json")).stdout);
  const { stderr } = await minutebook("import", CHAT);
  expect((await json("recall", "where does Bo live?")).messages.map(({ id }) => id)).toContain("m5");

  await compile(cwd, "consumer.ts", STRICTEST);
  expect(JSON.parse((await run(cwd, [process.execPath, "consumer.js"])).stdout)).toEqual({
    recalled: ["m1"],
    owners: ["Bo"],
    statuses: ["valid", "withdrawn"],
    code: "invalid",
  });
  const { findings } = await json("doctor");
  return { stderr, findings: findings.map(({ status, part, remedy }) => `${status} ${part} ${remedy ?? ""}`.trim()) };
}

/** A proxy that refuses every tunnel. Of all that an install runs, only onnxruntime-node's download reads this name. */
async function brokenDownloads() {
  const refused = [];
  const proxy = createServer().on("connect", ({ url }, socket) => {
    refused.push(url);
    socket.on("error", () => {}).end("HTTP/1.1 502 Bad Gateway\r\n\r\n");
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void proxy.close());
  const address = `http://127.0.0.1:${proxy.address().port}`;
  return { refused, env: { GLOBAL_AGENT_HTTP_PROXY: address, GLOBAL_AGENT_HTTPS_PROXY: address } };
}

describe.runIf(canInstall)("installed in an empty folder", { timeout: 600_000 }, () => {
  it("from npm pack, with its model, its console and the frameworks", async () => {
    const source = await sources();
    cpSync(join(ROOT, "dist"), join(source, "dist"), { recursive: true });
    // npm 10 runs `prepare` despite --ignore-scripts, and the copy has nothing to build with.
    rmSync(join(source, "infra/bundle.mjs"));
    const [packed] = JSON.parse((await run(source, ["npm", "pack", "--json", "--ignore-scripts"])).stdout);
    const tarball = join(source, packed.filename);
    const shipped =
      /^(dist\/|models\/|schemas\/|examples\/|infra\/trim\.mjs$|docs\/|package\.json$|README\.md$|CHANGELOG\.md$|LICENSE$)/;
    expect(packed.files.filter(({ path }) => !shipped.test(path))).toEqual([]);
    const pack = { tarball: new Uint8Array(readFileSync(tarball)).buffer };
    expect((await publint({ pack, strict: true, level: "warning" })).messages).toEqual([]);

    const project = await install(tarball, { ONNXRUNTIME_NODE_INSTALL: "skip" });
    expect(["ai", "@openai/agents", "@langchain/langgraph-checkpoint"].filter(project.has)).toEqual([]);
    const binaries = readdirSync(join(project.cwd, "node_modules/onnxruntime-node/bin"), { recursive: true });
    expect(binaries.filter((path) => path.endsWith(".node"))).toEqual([
      expect.stringContaining(join(process.platform, process.arch)),
    ]);
    const { findings } = await mainJob(project);
    if (modelRuns) expect(findings).toContain("ok model");

    const cli = join(project.cwd, "node_modules/minutebook/dist/cli.js");
    const { url, client } = await spawnServer({ cli, data: join(project.cwd, ".minutebook") });
    expect(await client.space("default").get("m5")).toMatchObject({ speaker: "Bo" });
    expect((await fetch(`${url}/console/main.js`)).status).toBe(200);

    lend(project.cwd, "ai", "@openai/agents", "@langchain/langgraph", "@langchain/langgraph-checkpoint");
    // The frameworks' own declarations do not pass the strictest settings.
    await compile(project.cwd, "framework-consumer.ts", { skipLibCheck: true, noEmit: true });
    const { stdout } = await run(project.cwd, [process.execPath, "node_modules/minutebook/examples/three-agents.mjs"]);
    expect(stdout).toContain("stopped before production");
  });

  it("as the client alone, with the adapters and without the engine", async () => {
    const folder = scratch();
    const { stdout: file } = await run(ROOT, [process.execPath, "infra/pack-client.mjs", folder]);
    const { cwd, has } = await install(join(folder, file.trim()));
    expect(["lmdb", "onnxruntime-node", "fastify", "kafkajs", "compromise"].filter(has)).toEqual([]);
    await compile(cwd, "client-consumer.ts", STRICTEST);
    const { url } = await spawnServer();
    expect((await run(cwd, [process.execPath, "client-consumer.js", url])).stdout).toBe("m1 not_found\n");
    lend(cwd, "ai");
    await run(cwd, [process.execPath, "--input-type=module", "-e", 'import "minutebook/ai-sdk"']);
  });

  it("from a git URL, which builds it, while onnxruntime-node's download fails", async () => {
    const source = await sources();
    const git = ["git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
    for (const args of [["init"], ["add", "."], ["commit", "-nm", "Copy"]]) await run(source, [...git, ...args]);
    const { refused, env } = await brokenDownloads();
    const project = await install(`git+${pathToFileURL(source)}`, env);
    const { stderr, findings } = await mainJob(project);
    if (DOWNLOADS_CUDA) {
      expect([refused.length > 0, project.has("onnxruntime-node")]).toEqual([true, false]);
      expect(stderr).toMatch(/onnxruntime-node is not installed.*ONNXRUNTIME_NODE_INSTALL=skip/);
      expect(findings).toContainEqual(expect.stringMatching(/^warning runtime .*ONNXRUNTIME_NODE_INSTALL=skip/));
    }
  });
});

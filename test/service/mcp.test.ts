import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { describe, expect, it, onTestFinished } from "vitest";
import { message, newBook } from "../support/books.js";
import { CLI, shell } from "../support/cli.js";
import { newServer } from "../support/servers.js";

async function connected(transport, options) {
  const client = new Client({ name: "test", version: "1" }, options);
  onTestFinished(() => client.close());
  await client.connect(transport);
  return client;
}

const overHttp = (url, key, options) =>
  connected(
    new StreamableHTTPClientTransport(new URL(url), {
      requestInit: { headers: key && { authorization: `Bearer ${key}` } },
    }),
    options,
  );

/** Each gives the space "team", and a client of it that is bound to Bo. */
const TRANSPORTS = {
  async stdio(role, options) {
    const { data, space } = await newBook();
    const flags = ["--data", data, "--space", "team", "--viewer", "Bo", "--embedder", "none"];
    const args = [CLI, "mcp", ...flags, ...(role === "reader" ? ["--read-only"] : [])];
    return { space, client: await connected(new StdioClientTransport({ command: process.execPath, args }), options) };
  },
  async HTTP(role, options) {
    const { url, book, space } = await newServer({}, { writer: "rules" });
    const { secret } = await book.keys.create({ role, spaces: ["team"], participant: "Bo" });
    return { space, client: await overHttp(`${url}/mcp`, secret, options) };
  },
};

describe.each(Object.entries(TRANSPORTS))("MCP over %s", (_, open) => {
  it.each(["legacy", "auto"])("remembers, recalls, and withdraws a verdict, in %s negotiation", async (mode) => {
    const { space, client } = await open("writer", { versionNegotiation: { mode } });
    const call = (name, args) => client.callTool({ name, arguments: args });
    const result = async (name, args) => (await call(name, args)).structuredContent;
    await space.append([message("secret", "Ana", "Bo's party in Leeds is at Zyxqwv", { audience: ["Cy"] })]);

    expect(await result("remember", { id: "m1", text: "I live in Leeds." })).toMatchObject({ status: "accepted" });
    expect((await space.get("m1")).speaker).toBe("Bo");
    const [{ text }] = (await call("recall", { question: "Leeds" })).content;
    expect([text.includes("I live in Leeds."), text.includes("Zyxqwv")]).toEqual([true, false]);
    await expect
      .poll(() => result("state", { owner: "Bo" }), { timeout: 30_000 })
      .toMatchObject({ records: [{ source: "Bo" }] });

    const claim = { id: "v1", claim: "Ship to Leeds", supports: [{ id: "m1" }] };
    expect(await result("record_verdict", claim)).toMatchObject({ id: "v1", standing: "valid" });
    await call("invalidate", { id: "i1", target: { id: "m1" }, reason: "retracted" });
    expect(await result("check_verdict", { id: "v1" })).toMatchObject({
      status: "withdrawn",
      causes: [{ event: "i1" }],
    });
    expect((await result("explain", { id: "v1" })).nodes[1].text).toBe("I live in Leeds.");

    for (const [name, args, fault] of [
      ["remember", { text: "Shipped", requires: ["v1"] }, "conflict"],
      ["remember", { text: "Forged", speaker: "Ana" }, "forbidden"],
      ["explain", { id: "secret" }, "not_found"],
      ["recall", { question: "party", viewer: "Ana" }, "viewer"],
      ["state", { space: "other" }, "space"],
    ]) {
      expect(await call(name, args)).toMatchObject({
        isError: true,
        content: [{ text: expect.stringContaining(fault) }],
      });
    }
  });

  it("offers a reader only the tools that read", async () => {
    const { space, client } = await open("reader");
    const { tools } = await client.listTools();
    expect(tools.map(({ name }) => name)).toEqual(["recall", "brief", "state", "check_verdict", "explain"]);
    await expect(client.callTool({ name: "remember", arguments: { text: "Hi" } })).rejects.toThrow(/remember/);
    expect(await space.head()).toBe(0);
  });
});

it("takes the space from the address, or else from the server", async () => {
  const { url, book } = await newServer({ space: "home" });
  for (const path of ["/mcp", "/v1/spaces/away/mcp"]) {
    await (await overHttp(url + path)).callTool({ name: "remember", arguments: { text: "Hi" } });
  }
  expect(await book.spaces()).toEqual(["away", "home"]);
});

it("answers what it was sent before its input ended, and then exits", async () => {
  const clientInfo = { name: "pipe", version: "1" };
  const input = [
    { id: 1, method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } },
    { method: "notifications/initialized" },
    { id: 2, method: "tools/call", params: { name: "remember", arguments: { text: "Hi" } } },
  ].map((each) => `${JSON.stringify({ jsonrpc: "2.0", ...each })}\n`);
  const replies = (await shell().text("mcp", { input: input.join("") })).trim().split("\n");
  expect(replies.map((line) => JSON.parse(line))).toMatchObject([
    { id: 1 },
    { id: 2, result: { structuredContent: { seq: 1 } } },
  ]);
});

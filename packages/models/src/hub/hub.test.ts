import { createHash } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, rmSync, utimesSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { scratch } from "../../../../test/support/needs.js";
import { loadOnnxEmbedder } from "../onnx/embedder.js";
import { missingRuntime } from "../onnx/runtime.js";
import { DEFAULT_MODEL } from "./catalogue.js";
import { download } from "./download.js";
import { checkModelSource, inspectCache, locateModel } from "./locate.js";
import { hubSettings } from "./settings.js";

const BODY = Buffer.alloc(300_000, "weights");
const SHA256 = createHash("sha256").update(BODY).digest("hex");

async function serve(handler) {
  const requests = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    handler(response, request);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  onTestFinished(() => void server.close().closeAllConnections());
  const endpoint = `http://127.0.0.1:${server.address().port}`;
  return { server, requests, hub: { endpoint, cache: scratch(), offline: false, silenceMs: 60_000 } };
}

test("downloads once, through a redirect, with progress, and then works offline", async () => {
  const { hub, requests } = await serve((response, { url }) =>
    url === "/blob" ? response.end(BODY) : response.writeHead(302, { location: "/blob" }).end(),
  );
  const progress = [];
  const files = await locateModel("acme/tiny", { hub, onProgress: (step) => progress.push(step) });
  expect(files.sha256).toBe(SHA256);
  expect(requests).toContain("/acme/tiny/resolve/main/onnx/model.onnx");
  expect(progress.at(-1)).toMatchObject({ file: "onnx/model.onnx", receivedBytes: 300_000, totalBytes: 300_000 });
  expect(await locateModel("acme/tiny", { hub: { ...hub, offline: true } })).toEqual(files);
  expect(requests).toHaveLength(4);
});

test("offline with an empty cache asks nothing of the hub", async () => {
  const { hub, requests } = await serve((response) => response.end(BODY));
  await expect(locateModel("acme/tiny", { hub: { ...hub, offline: true } })).rejects.toThrow("HF_HUB_OFFLINE");
  expect(requests).toEqual([]);
});

test("the default model is refused from a mirror that serves other bytes", async () => {
  const { hub } = await serve((response) => response.end(BODY));
  await expect(locateModel(DEFAULT_MODEL, { hub })).rejects.toThrow("checksum");
});

const half = (response, then) =>
  response.writeHead(200, { "content-length": BODY.length }).write(BODY.subarray(0, 1000), then);

test.each([
  ["a refusal", (response) => response.writeHead(403).end(), "answered 403"],
  ["silence", () => undefined, "no reply"],
  ["a stall", (response) => half(response), "no reply"],
  ["a cut", (response) => half(response, () => response.destroy()), "could not be downloaded"],
  ["a login page", (response) => response.writeHead(200, { "content-type": "text/html" }).end("<p>"), "web page"],
  ["an empty file", (response) => response.end(), "empty"],
])("%s is reported and leaves nothing in the cache", async (_, handler, message) => {
  const { hub } = await serve(handler);
  const job = {
    url: hub.endpoint,
    path: join(hub.cache, "model.onnx"),
    silenceMs: message === "no reply" ? 200 : 60_000,
  };
  await expect(download(job)).rejects.toMatchObject({ code: "unavailable", message: expect.stringContaining(message) });
  expect(readdirSync(hub.cache)).toEqual([]);
});

test("a download can be cancelled", async () => {
  const { hub } = await serve((response) => half(response));
  const stop = new AbortController();
  const job = { url: hub.endpoint, path: join(hub.cache, "m"), silenceMs: 60_000, signal: stop.signal };
  await expect(download({ ...job, onBytes: () => stop.abort() })).rejects.toThrow("aborted");
  expect(readdirSync(hub.cache)).toEqual([]);
});

test("rival downloads leave one whole file, and clear what a killed one left", async () => {
  const { hub } = await serve((response) => half(response, () => response.end(BODY.subarray(1000))));
  const path = join(hub.cache, "model.onnx");
  writeFileSync(`${path}.old.partial`, "x");
  utimesSync(`${path}.old.partial`, 1, 1);
  await Promise.all([1, 2, 3].map(() => download({ url: hub.endpoint, path, sha256: SHA256, silenceMs: 60_000 })));
  expect(readdirSync(hub.cache)).toEqual(["model.onnx"]);
  expect(readFileSync(path).equals(BODY)).toBe(true);
});

test("a folder must hold a model, and a name cannot leave the cache", () => {
  const folder = scratch();
  for (const source of [folder, "nnone", "../x", "a/../../b"]) {
    expect(() => checkModelSource(source)).toThrow("tokenizer.json and model.onnx");
  }
  mkdirSync(join(folder, "onnx"));
  for (const file of ["tokenizer.json", "onnx/model.onnx"]) writeFileSync(join(folder, file), "x");
  expect(() => checkModelSource(folder)).not.toThrow();
});

test("reads the hub's usual variables", () => {
  expect(hubSettings({ XDG_CACHE_HOME: "/c", HF_ENDPOINT: "https://hub.example/", HF_HUB_OFFLINE: "1" })).toEqual({
    endpoint: "https://hub.example",
    cache: join("/c", "minutebook"),
    offline: true,
    silenceMs: 5000,
  });
  expect(hubSettings({ MINUTEBOOK_CACHE: "/m", XDG_CACHE_HOME: "/c" }).cache).toBe("/m");
});

test("HF_TOKEN goes to the hub, and not to where it redirects", async () => {
  const leaked = [];
  const store = await serve((response, { headers }) => leaked.push(headers.authorization) && response.end(BODY));
  const { hub } = await serve((response, { headers }) =>
    response.writeHead(headers.authorization === "Bearer hf_abc" ? 302 : 401, { location: store.hub.endpoint }).end(),
  );
  const locate = (HF_TOKEN) => locateModel("acme/gated", { hub: { ...hub, token: hubSettings({ HF_TOKEN }).token } });
  await expect(locate("")).rejects.toThrow(/401.*HF_TOKEN/);
  await expect(locate("hf_a\nbc")).rejects.toThrow("(HF_TOKEN is not a token)");
  expect([(await locate("hf_abc\n")).sha256, leaked]).toEqual([SHA256, [undefined, undefined]]);
});

test("a download goes through the proxy that the environment names", async () => {
  const [origin, proxy] = [
    await serve((response) => response.end(BODY)),
    await serve((response) => response.end(BODY)),
  ];
  const tunnels = [];
  proxy.server.on("connect", ({ url, headers }, socket) => {
    tunnels.push([url, headers["proxy-authorization"]]);
    socket.end("HTTP/1.1 407 Proxy Authentication Required\r\n\r\n");
  });
  const [HF_ENDPOINT, through] = [origin.hub.endpoint, new URL(proxy.hub.endpoint).host];
  const locate = (env) =>
    locateModel("acme/tiny", {
      hub: hubSettings({ HF_ENDPOINT, HF_HUB_DOWNLOAD_TIMEOUT: "60", MINUTEBOOK_CACHE: scratch(), ...env }),
    });
  await locate({ http_proxy: through });
  expect([origin.requests, proxy.requests[0]]).toEqual([[], `${HF_ENDPOINT}/acme/tiny/resolve/main/tokenizer.json`]);
  await locate({ HTTP_PROXY: through, NO_PROXY: "127.0.0.1" });
  expect([origin.requests.length, proxy.requests.length]).toEqual([2, 2]);
  const secure = { HF_ENDPOINT: HF_ENDPOINT.replace("http", "https"), HTTPS_PROXY: `http://ana:pw@${through}` };
  await expect(locate(secure)).rejects.toThrow("407");
  expect(tunnels).toEqual([[new URL(HF_ENDPOINT).host, `Basic ${btoa("ana:pw")}`]]);
});

/** An ONNX model that looks each token up in a table of two rows, which lies in the file `location`. */
function lookupModel(location) {
  const field = (number, ...parts) => {
    if (typeof parts[0] === "number") return Buffer.of(number << 3, parts[0]);
    const bytes = Buffer.concat(parts.map((part) => Buffer.from(part)));
    const length = bytes.length < 128 ? [bytes.length] : [(bytes.length & 127) | 128, bytes.length >> 7];
    return Buffer.concat([Buffer.of((number << 3) | 2, ...length), bytes]);
  };
  const value = (number, name, type) => field(number, field(1, name), field(2, field(1, field(1, type))));
  const place = field(13, field(1, "location"), field(2, location));
  const table = field(5, field(1, 2), field(1, 2), field(2, 1), field(8, "table"), place, field(14, 1));
  const node = field(1, field(1, "table"), field(1, "input_ids"), field(2, "states"), field(4, "Gather"));
  const graph = field(7, node, field(2, "lookup"), table, value(11, "input_ids", 7), value(12, "states", 1));
  return Buffer.concat([field(1, 8), graph, field(8, field(2, 13))]);
}

function lookupHub(location, rows) {
  const model = {
    type: "WordPiece",
    vocab: { "[UNK]": 0, kiln: 1 },
    unk_token: "[UNK]",
    continuing_subword_prefix: "##",
  };
  const steps = { normalizer: null, pre_tokenizer: null, post_processor: null, decoder: null, added_tokens: [] };
  const files = {
    "tokenizer.json": JSON.stringify({ model, ...steps }),
    "onnx/model.onnx": lookupModel(location),
    "onnx/model.onnx_data": Buffer.from(Float32Array.from(rows).buffer),
  };
  return serve((response, { url }) => response.end(files[url.split("/main/")[1]]));
}

test("a model whose tensors lie in a second file is downloaded whole, runs, and is named by both", async () => {
  const { hub } = await lookupHub("model.onnx_data", [1, 0, 0, 5]);
  const embedder = await loadOnnxEmbedder("acme/split", { hub });
  onTestFinished(() => embedder.close());
  expect(await embedder.embed(["kiln"], "query")).toEqual([Float32Array.of(0, 1)]);
  const retrained = await locateModel("acme/split", await lookupHub("model.onnx_data", [1, 0, 5, 0]));
  expect(embedder.model).not.toContain(retrained.sha256.slice(0, 12));
  const data = join(hub.cache, "models/acme/split/onnx/model.onnx_data");
  rmSync(data);
  expect(await inspectCache("acme/split", hub)).toEqual({ missing: [data], damaged: [] });
});

test.each(["../../x", "/x", "..\\x"])("a model cannot have a file written to %s", async (location) => {
  const { hub, requests } = await lookupHub(location, []);
  await expect(locateModel("acme/split", { hub })).rejects.toThrow("outside its folder");
  expect(requests).toHaveLength(2);
});

test("an Intel Mac is told that the runtime has no binary for it", () => {
  expect(missingRuntime({ platform: "darwin", arch: "x64" })?.cause).toContain("no binary for Intel Macs");
  expect(missingRuntime({ platform: "darwin", arch: "arm64" })).toBeUndefined();
});

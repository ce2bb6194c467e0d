import { EventEmitter, once } from "node:events";
import { inspect } from "node:util";
import { retryAfterOf } from "@minutebook/core";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { z } from "zod";
import { chatServer, completion, respond, type Scripted } from "../../../../test/support/chat-server.js";
import { ChatClient } from "./client.js";
import type { ChatRequest } from "./contract.js";

const KEY = "sk-test-0123456789";
const request: ChatRequest = { stage: "answer", messages: [{ role: "user", content: "kiln secret" }], maxTokens: 9 };
const city = z.object({ city: z.string() });

async function serve(replies: Scripted[], options = {}) {
  const server = await chatServer((_, at) => replies[Math.min(at, replies.length - 1)] ?? "");
  return { ...server, chat: new ChatClient({ url: server.url, model: "m", key: KEY, ...options }) };
}

describe("an endpoint", () => {
  test("is sent the model, the key and the schema, and tokens are counted by stage", async () => {
    const { chat, seen } = await serve([{ city: "Oslo" }]);
    const one = chat.metered();
    expect(await one.json(request, city)).toEqual({ city: "Oslo" });
    await chat.text({ ...request, stage: "plan" });
    expect(seen[0]).toMatchObject({
      path: "/v1/chat/completions",
      headers: { authorization: `Bearer ${KEY}` },
      body: { model: "m", max_tokens: 9, response_format: { json_schema: { schema: { required: ["city"] } } } },
    });
    const used = { calls: 1, failures: 0, inputTokens: 11, outputTokens: 7 };
    expect([one.usage(), chat.usage()]).toEqual([{ answer: used }, { answer: used, plan: used }]);
  });

  test.each(["", "/", "/v1/", "/v1/chat/completions"])("may be named with the path %j", async (path) => {
    const { url, seen } = await serve(["hi"]);
    await new ChatClient({ url: new URL(url).origin + path, model: "m" }).text(request);
    expect([seen[0]?.path, seen[0]?.headers.authorization]).toEqual(["/v1/chat/completions", undefined]);
  });

  test.each(['```json\n{"city":"Oslo"}\n```', '<think>{no}</think> Sure [1]: {"city":"Oslo"}'])(
    "may wrap its JSON: %j",
    async (text) => expect(await (await serve([text])).chat.json(request, city)).toEqual({ city: "Oslo" }),
  );

  test.each([
    ["nothing", "", /empty reply/],
    ["null", respond(200, completion(null)), /empty reply/],
    ["no choice", respond(200, { choices: [] }), /empty reply/],
    ["prose", "kiln secret", /does not fit/],
    ["other JSON", { town: 1 }, /does not fit/],
    ["a cut-off reply", respond(200, completion('{"city":"Oslo"}', "length")), /cut off/],
    ["a page", respond(200, "<html>"), /no chat completion/],
    ["a flood", respond(200, "x".repeat(9_000_000)), /sent more than/],
    ["a redirect", respond(307, "", { location: "/elsewhere" }), /Redirects are not followed/],
    ["a refused key", respond(401, { error: { message: `Bad key ${KEY.slice(0, 12)}` } }), /401\. Check the key/],
    ["an echo", respond(400, { error: { message: `${KEY} kiln secret`, code: KEY } }), /answered 400\. See/],
    ["no quota", respond(429, { error: { code: "insufficient_quota" } }), /insufficient_quota/],
    ["a full context", respond(400, { error: { message: "exceeds the context size" } }), /larger context/],
  ])("that gives %s fails once, without the key or the prompt in the error", async (_, reply, message) => {
    const { chat, seen } = await serve([reply]);
    const error = await chat.json(request, city).catch((thrown) => thrown);
    expect(error).toMatchObject({ code: "unavailable", message: expect.stringMatching(message) });
    expect(error.message).not.toContain("kiln");
    expect(inspect([error, chat], { depth: 9, showHidden: true })).not.toContain("sk-test");
    expect([seen.length, chat.usage().answer?.failures]).toEqual([1, 1]);
  });

  test("is tried again after a fault, a dropped connection and a silence", async () => {
    const silent = new EventEmitter();
    const silence = once(silent, "begun");
    const { chat } = await serve([
      respond(503, ""),
      (r) => r.destroy(),
      (r) => r.write("{", () => silent.emit("begun")),
      "ok",
    ]);
    // The minute passes once the server is known to be silent, so no other try can run out of time.
    vi.useFakeTimers({ toFake: ["setTimeout", "clearTimeout"], shouldAdvanceTime: true });
    onTestFinished(() => vi.useRealTimers());
    const reply = chat.text(request);
    await silence;
    vi.advanceTimersByTime(60_000);
    expect(await reply).toBe("ok");
    expect(chat.usage().answer).toMatchObject({ calls: 4, failures: 3 });
  });

  test("that is down is given up on", async () => {
    const { chat, close } = await serve([], { retries: 1 });
    await close();
    await expect(chat.text(request)).rejects.toThrow(/cannot be reached \(ECONNREFUSED\)/);
    expect(chat.usage().answer?.calls).toBe(2);
  });

  test("is left alone for as long as it asks, by later calls too", async () => {
    const { chat, seen } = await serve([respond(429, "", { "retry-after": "1" }), "ok"], { retries: 0 });
    await expect(chat.text(request)).rejects.toThrow(/429/);
    await chat.metered().text(request);
    expect((seen[1]?.atMs ?? 0) - (seen[0]?.atMs ?? 0)).toBeGreaterThanOrEqual(1000);
  });

  test("that asks for an hour is not waited for", async () => {
    const { chat, seen } = await serve([respond(429, "", { "retry-after": "3600" })]);
    await expect(chat.text(request)).rejects.toThrow(/Try again in 3\d{3} s/);
    expect(seen).toHaveLength(1);
  });

  test("is not sent again a parameter that it does not support", async () => {
    const no = (name: string) => respond(400, { error: { message: `Unsupported parameter: '${name}'` } });
    const { chat, seen } = await serve([no("max_tokens"), no("temperature"), no("response_format"), { city: "Oslo" }]);
    await chat.json(request, city);
    await chat.json(request, city);
    expect(seen.map(({ body }) => body).slice(3)).toEqual(
      Array(2).fill({ model: "m", messages: request.messages, max_completion_tokens: 9 }),
    );
  });

  test("is left when the caller gives up", async () => {
    const controller = new AbortController();
    const { chat, seen } = await serve([() => controller.abort(new Error("enough"))]);
    await expect(chat.text(request, controller.signal)).rejects.toThrow("enough");
    expect(seen).toHaveLength(1);
  });
});

test("Retry-After is seconds, milliseconds or a date", () => {
  const read = (headers: Record<string, string>) => retryAfterOf(new Headers(headers), 0);
  expect(read({ "retry-after": "2" })).toBe(2000);
  expect(read({ "retry-after": "2", "retry-after-ms": "1500" })).toBe(1500);
  expect(read({ "retry-after": "Thu, 01 Jan 1970 00:00:05 GMT" })).toBe(5000);
  expect(read({ "retry-after": "soon" })).toBeUndefined();
});

test("a function is held to the same rules", async () => {
  expect(await new ChatClient(async () => '{"city":"Oslo"}').json(request, city)).toEqual({ city: "Oslo" });
  await expect(new ChatClient(async () => undefined as never).text(request)).rejects.toThrow(/empty reply/);
  await expect(new ChatClient(() => Promise.reject(new Error(KEY))).text(request)).rejects.toThrow(/function threw/);
  const hanging = new ChatClient({ model: "m", complete: () => new Promise(() => {}), timeoutMs: 20 });
  await expect(hanging.text(request)).rejects.toThrow(/no reply within 20 ms/);
});

test.each([
  { url: KEY, model: "m" },
  { url: `http://me:${KEY}@127.0.0.1/v1`, model: "m" },
  { url: "http://127.0.0.1/v1", model: "m", key: `${KEY}\nx` },
  { url: "http://127.0.0.1/v1", model: "m", apiKey: KEY },
  { model: "m", key: KEY },
  KEY,
])("bad settings are refused without being repeated: %#", (options) => {
  const error = (() => {
    try {
      return new ChatClient(options as never);
    } catch (thrown) {
      return thrown;
    }
  })();
  expect(error).toMatchObject({ code: "invalid", field: "chat" });
  expect(inspect(error, { depth: 9 })).not.toContain(KEY);
});

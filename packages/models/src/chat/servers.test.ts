// Each stand-in answers as its service documents, or as the real one was seen to.
import { describe, expect, test } from "vitest";
import { z } from "zod";
import { chatServer, completion, ollama, respond } from "../../../../test/support/chat-server.js";
import { ChatClient } from "./client.js";

const ask = (content, maxTokens = 50) => ({ stage: "answer", messages: [{ role: "user", content }], maxTokens });
const words = (count) => "word ".repeat(count).trim();
const refuse = (message) => respond(400, { error: { type: "invalid_request_error", message } });

async function serve(script) {
  const { url, seen } = await chatServer(({ body }) => script(body));
  return { seen, chat: new ChatClient({ url, model: "m" }) };
}

describe("a reasoning model", () => {
  const cutOff = (content, usage = {}) =>
    respond(200, { ...completion(content, "length"), usage: { prompt_tokens: 11, completion_tokens: 7, ...usage } });

  test.each([
    ["unseen", cutOff(null)],
    ["in its text", cutOff("<think>Let me see")],
    ["and begins to reply", cutOff("Oslo is the cap", { completion_tokens_details: { reasoning_tokens: 3 } })],
    ["in the total alone", cutOff("Oslo is the cap", { total_tokens: 61 })],
  ])("that reasons %s gets room for it, from then on", async (_, cut) => {
    const { chat, seen } = await serve(({ max_tokens }) => (max_tokens > 3000 ? "Oslo" : cut));
    expect([await chat.text(ask("Where?")), await chat.text(ask("Where?"))]).toEqual(["Oslo", "Oslo"]);
    expect(seen.map(({ body }) => body.max_tokens)).toEqual([50, 25_050, 25_050]);
    expect(chat.usage().answer).toEqual({ calls: 2, failures: 0, inputTokens: 33, outputTokens: 21 });
  });

  test("with less room than that is left to its own limit", async () => {
    const tooMany = refuse("This model's maximum context length is 8192 tokens. However, you requested 25061 tokens");
    const { chat } = await serve(({ max_tokens }) => (!max_tokens ? "Oslo" : max_tokens > 8192 ? tooMany : cutOff("")));
    expect(await chat.text(ask("Where?"))).toBe("Oslo");
  });

  test("that never ends is given up on", async () => {
    const { chat, seen } = await serve(() => cutOff(""));
    await expect(chat.text(ask("Where?"))).rejects.toMatchObject({ kind: "truncated" });
    expect(seen).toHaveLength(2);
  });
});

describe("Claude's endpoint", () => {
  test("gets no temperature and no bounds, and keeps the rest of the schema", async () => {
    const { chat, seen } = await serve((body) => {
      if ("temperature" in body) return refuse("`temperature` is deprecated for this model.");
      const isBounded = /"maxItems":\d/.test(JSON.stringify(body));
      return isBounded ? refuse("For 'array' type, property 'maxItems' is not supported") : { maxItems: ["a"] };
    });
    const schema = z.object({ maxItems: z.array(z.string().max(9)).max(2) });
    const replies = await Promise.all([1, 2].map(() => chat.json(ask("Which?"), schema)));
    expect(replies).toEqual(Array(2).fill({ maxItems: ["a"] }));
    const before = seen.length;
    await chat.json(ask("Which?"), schema);
    expect(seen.slice(before).map(({ body }) => body.response_format.json_schema.schema.properties)).toEqual([
      { maxItems: { type: "array", items: { type: "string" } } },
    ]);
  });

  test.each([
    ["Your credit balance is too low to access the API.", ": Your credit balance is too low to access the API."],
    ["messages.0: could not parse text near 'x\\nBo is allerg'", "could not parse text near 'x … is …'."],
    ["Bo is allergic to peanuts 花生", "(invalid_request_error). See the server's log."],
  ])("has its reason shown, less what people wrote: %s", async (reason, shown) => {
    const { chat } = await serve(() => refuse(reason));
    await expect(chat.text(ask("Hi!\nBo is allergic to peanuts 花生"))).rejects.toThrow(shown);
  });
});

describe("Ollama", () => {
  test.each([
    ["a prompt that it cuts to its context", {}, 5000],
    ["one that it cuts to half its context", { keeps: 2050 }, 5000],
    ["one that it cuts to a context of any size", { context: 3000 }, 3001],
    ["one that it cuts behind a gateway", { isNamed: false }, 5000],
    ["one that it drops to make room for the reply", { replyTokens: 300 }, 3900],
  ])("gives no reply to %s", async (_, options, count) => {
    const { url } = await chatServer(ollama(() => "Oslo", options));
    const chat = new ChatClient({ url, model: "m" });
    const failure = { kind: "truncated", message: expect.stringContaining("OLLAMA_CONTEXT_LENGTH") };
    await expect(chat.text(ask(words(count)))).rejects.toMatchObject(failure);
    expect(chat.usage().answer.inputTokens).toBeGreaterThan(4000);
  });

  test.each([
    [{}, 500, 1],
    [{}, 2050, 2],
    [{ context: 8192 }, 4096, 2],
    [{ context: 8192, isNamed: false }, 4096, 2],
    [{ isNamed: false }, 3000, 1],
  ])("with %o is believed on a prompt of %i tokens, in %i requests", async (options, count, requests) => {
    const { url, seen } = await chatServer(ollama(() => "Oslo", options));
    expect([await new ChatClient({ url, model: "m" }).text(ask(words(count))), seen.length]).toEqual([
      "Oslo",
      requests,
    ]);
  });
});

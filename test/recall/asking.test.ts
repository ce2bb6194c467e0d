import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { describe, expect, onTestFinished, test } from "vitest";
import { ids, message, newBook } from "../support/books.js";
import { shell } from "../support/cli.js";
import { newServer } from "../support/servers.js";

async function holding(events) {
  const { space } = await newBook();
  await space.append(events);
  return space;
}
const at = (hour, fields = {}) => ({ time: new Date(Date.UTC(2026, 4, 4, hour)).toISOString(), ...fields });

describe("identifiers", () => {
  const names = {
    camel: "parseInvoiceTotal",
    acronym: "HTTPRetryPolicy",
    snake: "max_queue_depth",
    shout: "UPLOAD_CHUNK_BYTES",
    digits: "utf8StreamDecoder",
    accent: "größeBerechnen",
  };
  const decoys = [
    "Parse the log.",
    "The invoice is late.",
    "The max depth of the queue at the till is silly.",
    "see github",
  ];
  const events = [
    ...decoys.map((text, index) => message(`d${index}`, "Bo", text)),
    ...Object.entries(names).map(([id, name]) => message(id, "Ana", `Look at ${name} again.`)),
  ];

  test("are found by their words, whole, and in another spelling", async () => {
    const space = await holding(events);
    for (const [question, id] of [
      ["parse invoice total", "camel"],
      ["http retry policy", "acronym"],
      ["upload chunk bytes", "shout"],
      ["utf8 stream decoder", "digits"],
      ["größe berechnen", "accent"],
      ["parse_invoice_total", "camel"],
      ["maxQueueDepth", "snake"],
      ["GitHub", "d3"],
      ...Object.entries(names).map(([id, name]) => [name, id]),
    ]) {
      const { messages, weak } = await space.recall(question);
      expect([question, messages[0]?.id, weak]).toEqual([question, id, false]);
    }
  });

  test("score as of a position what they scored then", async () => {
    const space = await holding(events);
    const then = await space.recall("invoice total");
    await space.say("Cy", "invoiceTotal and invoice_total differ.");
    expect(await space.recall("invoice total", { asOf: then.asOf })).toEqual(then);
  });
});

describe("first and last", () => {
  const events = [
    message("opening", "Ana", "The boiler is making a noise.", at(1)),
    message("decoy", "Ana", "My last message said the latest and first things, I wrote it last.", at(2)),
    ...Array.from({ length: 120 }, (_, n) =>
      message(`n${n}`, n % 2 ? "Ana" : "Bo", `Boiler, boiler: reading ${n}.`, at(3)),
    ),
    message("cy", "Ana", "Cy has the spare key.", at(4)),
    message("boiler", "Ana", "A plumber came by with a van full of parts and the boiler runs.", at(5)),
    message("closing", "Ana", "Off home.", at(6)),
    message("bo", "Bo", "Lights are out.", at(7)),
    message("secret", "Ana", "Between us, it was the valve.", at(8, { audience: ["Cy"] })),
    message("imported", "Cy", "My last name is Oduya.", at(0)),
  ];

  test("go by the time of saying, among what the reader may see", async () => {
    const space = await holding(events);
    for (const [question, expected, options] of [
      ["What did Ana say last?", ["closing", "boiler"]],
      ["What did Ana write most recently?", ["closing"]],
      ["Show Ana's last two messages", ["closing", "boiler"]],
      ["What was the first thing Ana said?", ["opening", "decoy"]],
      ["What did I say last?", ["bo"]],
      ["What's the latest on the boiler?", ["boiler"]],
      ["When did Ana last mention the boiler?", ["boiler"]],
      ["Who first mentioned the boiler?", ["opening"]],
      ["What did Ana last say about Cy?", ["cy"]],
      ["Who spoke first?", ["imported"]],
      ["What was the last message?", ["bo"]],
      ["What is Cy's last name?", ["imported"]],
      ["What did Ana say last?", ["secret"], { viewer: "Cy" }],
      ["What did Ana say last?", ["decoy"], { asOf: 2 }],
      ["What was said last?", ["closing"], { where: { speaker: "Ana" } }],
    ]) {
      const { messages, weak } = await space.recall(question, { viewer: "Bo", ...options });
      expect([question, ids(messages).slice(0, expected.length), weak]).toEqual([question, expected, false]);
      expect(messages.map(({ score }) => score)).toEqual(messages.map(({ score }) => score).sort((a, b) => b - a));
    }
  });
});

test('"yesterday" is the day before the asker\'s own', async () => {
  const space = await holding([
    message("east", "Hana", "Morning, all.", { time: "2026-05-05T08:00:00+09:00" }),
    message("west", "Wes", "Nearly done here.", { time: "2026-05-04T16:30:00-07:00" }),
  ]);
  const from = async (asker) => (await space.recall("What happened yesterday?", { asker, explain: true })).plan.from;
  expect(await from("Hana")).toBe("2026-05-03T15:00:00.000Z");
  expect([await from("Wes"), await from("Newcomer")]).toEqual(Array(2).fill("2026-05-03T07:00:00.000Z"));
});

describe("a filter on metadata", () => {
  const events = [
    { size: 2, labels: ["bug", "ui"], from: { client: "web", build: 9 }, due: "2026-05-01", files: [{ ext: "png" }] },
    { size: 10, labels: ["ui"], from: { client: "ios", build: 9 }, due: "2026-06-01", "a.b": 1, owner: null },
    undefined,
  ].map((metadata, index) => message("abc"[index], "Ana", `Ticket ${index}`, { metadata }));

  test("matches lists, nested fields and comparisons", async () => {
    const space = await holding(events);
    for (const [metadata, expected] of [
      [{ labels: "bug" }, "a"],
      [{ labels: ["ui"] }, "b"],
      [{ labels: { $all: ["ui", "bug"] } }, "a"],
      [{ labels: { $nin: ["bug"] } }, "bc"],
      [{ from: { client: "ios" } }, "b"],
      [{ "from.client": { $in: ["web", "tv"] } }, "a"],
      [{ from: { build: { $gte: 9 } }, size: { $ne: 2 } }, "b"],
      [{ from: { $eq: { client: "ios" } } }, ""],
      [{ files: { ext: "png" } }, "a"],
      [{ size: { $gt: 2, $lte: 10 } }, "b"],
      [{ due: { $lt: "2026-05-15" } }, "a"],
      [{ "a.b": 1, owner: null }, "b"],
      [{ constructor: { $ne: 1 } }, "abc"],
    ]) {
      const recalled = ids((await space.recall("ticket", { where: { metadata } })).messages).sort();
      const listed = ids(await space.messages({ metadata }));
      expect([metadata, recalled.join(""), listed.join("")]).toEqual([metadata, expected, expected]);
    }
  });

  test("is the same over HTTP, MCP and the command line", async () => {
    const { space, client, url, data } = await newServer();
    await space.append(events);
    const [good, bad] = [{ size: { $gt: 1 }, owner: null }, { size: { $near: 1 } }];
    expect(ids(await client.space("team").messages({ metadata: good }))).toEqual(["b"]);
    await expect(client.space("team").recall("ticket", { where: { metadata: bad } })).rejects.toThrow("$near");

    const host = new Client({ name: "test", version: "1" });
    onTestFinished(() => host.close());
    await host.connect(new StreamableHTTPClientTransport(new URL(`${url}/v1/spaces/team/mcp`)));
    const call = (metadata) =>
      host.callTool({ name: "recall", arguments: { question: "ticket", where: { metadata } } });
    expect((await call(good)).structuredContent.cited).toEqual(["b"]);
    expect(await call(bad)).toMatchObject({ isError: true, content: [{ text: expect.stringContaining("$near") }] });

    const printed = await shell().text([
      "messages",
      "--metadata",
      JSON.stringify(good),
      "--space",
      "team",
      "--data",
      data,
    ]);
    expect(printed.match(/Ticket \d/g)).toEqual(["Ticket 1"]);
  });

  test("refuses a form that it does not know, even in an empty space", async () => {
    const { space } = await newBook();
    for (const [metadata, words] of [
      [{ size: { $regex: "1" } }, '"$regex", which is not an operator'],
      [{ size: { $gt: 1, unit: "kb" } }, '"unit", which is not an operator'],
      [{ size: { gt: 1 } }, 'Write "$gt"'],
      [{ from: { build: { $in: 9 } } }, "takes a list"],
      [{ size: { $gt: [1] } }, "takes a number or a string"],
      [{ $or: [{ size: 1 }] }, "in place of a field"],
      [null, "must be an object"],
    ]) {
      await expect(space.recall("ticket", { where: { metadata } })).rejects.toMatchObject({
        code: "invalid",
        field: "where.metadata",
        message: expect.stringContaining(words),
      });
    }
  });
});

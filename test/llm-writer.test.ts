import { expect, test } from "vitest";
import { ids, message, newBook } from "./support/books.js";
import { chatServer, completion, ollama, respond } from "./support/chat-server.js";
import { newServer } from "./support/servers.js";

const add = (text, cites = ["m1"]) => ({
  actions: [{ op: "ADD", target: null, owner: "Bo", source: "Bo", layer: "core", text, cites }],
});

test.each([
  ["prose", "Sure! Here is what I remember.", /does not fit/],
  ["nothing", "", /empty/],
  ["a record that cites no message of the window", add("Bo is rich.", ["m7"]), /does not fit/],
  ["half a reply", respond(200, completion('{"actions":[{"op"', "length")), /cut off/],
  ["a server's error", respond(500, "oops"), /500/],
])("scenario 11: the model returns %s; state is intact, and the failure is shown and retried", async (_, junk, why) => {
  let reply = add("Bo lives in Leeds.");
  const { url } = await chatServer(() => reply);
  const options = { writer: "llm", chat: { url, model: "tiny", retries: 0 } };
  const { book, data, space } = await newBook(options);
  await space.say("Bo", "I live in Leeds.");
  await space.settled();
  const before = await space.state({ history: true });
  expect(before).toHaveLength(1);

  reply = junk;
  await space.append([message("bees", "Bo", "I keep bees.")]);
  await space.settled();
  expect(await space.state({ history: true })).toEqual(before);
  expect(ids((await space.recall("bees")).messages)[0]).toBe("bees");
  await book.close();

  const again = (await newBook({ ...options, data })).space;
  expect((await again.status()).writer).toMatchObject({ lag: 0, failed: [{ error: expect.stringMatching(why) }] });
  reply = add("Bo keeps bees.");
  expect(await again.retryFailed()).toEqual({ retried: 1, failed: 0 });
  expect(await again.state()).toMatchObject([before[0], { text: "Bo keeps bees.", supports: [{ id: "bees" }] }]);
  expect((await again.status()).writer.failed).toEqual([]);
});

test("a server derives a space again with its own Writer", async () => {
  const { book, data, space } = await newBook({ writer: "rules" });
  await space.say("Bo", "I live in Leeds.");
  await space.settled();
  await book.close();
  const { url } = await chatServer(() => add("Leeds is home to Bo."));
  const remote = (await newServer({}, { data, writer: "llm", chat: { url, model: "tiny" } })).client.space("team");
  expect(await remote.derive()).toMatchObject({ writer: "llm:tiny", written: 1, retired: 1, failed: 0 });
  expect(await remote.state()).toMatchObject([{ text: "Leeds is home to Bo." }]);
});

test("a window that Ollama would cut is read in parts, and no message is passed over", async () => {
  const recordAll = (prompt) => {
    const said = [...prompt.matchAll(/(m\d+) [^"\n]+"Bo": "(Bo owns kiln \d+)/g)];
    return JSON.stringify({ actions: said.flatMap(([, label, text]) => add(`${text}.`, [label]).actions) });
  };
  const { url } = await chatServer(ollama(recordAll));
  const { space } = await newBook({ writer: "llm", chat: { url, model: "tiny" } });
  const facts = Array.from({ length: 8 }, (_, at) => `Bo owns kiln ${at + 1}.`);
  await space.append(facts.map((fact, at) => message(`x${at}`, "Bo", fact + " o".repeat(700))));
  await space.settled();
  expect((await space.state()).map(({ text }) => text).sort()).toEqual(facts);
});

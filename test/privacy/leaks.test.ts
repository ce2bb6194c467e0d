// Every text holds a marker, and a model that knows nothing of the engine says who may see each marker.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { minutebookTools } from "@minutebook/adapters/ai-sdk";
import { MinutebookStore } from "@minutebook/adapters/langgraph";
import { minutebookTools as agentTools, MinutebookSession } from "@minutebook/adapters/openai-agents";
import { defineProjection } from "@minutebook/engine";
import { FORMAT_NAMES } from "@minutebook/formats";
import fc from "fast-check";
import { afterAll, expect, it } from "vitest";
import { all, message, record, verdict } from "../support/books.js";
import { scratch } from "../support/needs.js";
import { hasPython, pythonScript } from "../support/python.js";
import { newServer } from "../support/servers.js";
import { EXPORTS } from "./exports.js";
import { chat, mcpAt, replied, said } from "./ways.js";

const withPython = hasPython("leaks through the Python adapters");
const adapters = withPython ? pythonScript(join(import.meta.dirname, "adapters.py")) : undefined;
afterAll(() => adapters?.close());

const PEOPLE = ["Ana", "Bo", "Cy", "Di"];
/** They have said nothing, but bear the names that an agent or a nameless user might. */
const STRANGERS = ["assistant", "Scout", "user"];
const RUNS = Number(process.env.MINUTEBOOK_TEST_SEEDS ?? 2);
const QUESTION = "What about the kiln?";
/** Too long for a random id to hold one by chance. */
const marker = (number) => `zqjvzqjv${number}x`;
const markersIn = (value) => [...new Set(JSON.stringify(value).match(/zqjvzqjv\d+x/g))].sort();

/**
 * Quotes each message, and then the records that it is shown, so that a window that sees too much leaks. Each statement
 * casts doubt on the oldest of those, and some replace the newest.
 */
const write = ({ messages, earlier, records }) =>
  messages.map(({ id, seq, speaker, text }) => {
    const echo = markersIn([earlier, records]).join(" ");
    const [oldest, ...later] = records.toSorted((a, b) => a.seq - b.seq);
    return {
      ...(later.length > 0 && seq % 2 === 0 ? { op: "UPDATE", target: later.at(-1).id } : { op: "ADD" }),
      ...{ owner: "GROUP", source: speaker, layer: "interaction", kind: "decision", subject: "kiln" },
      text: `${text} ${echo}`,
      supports: [id],
      outdates: oldest && [{ target: oldest.id, confidence: 1 }],
    };
  });

const everything = defineProjection({
  name: "everything",
  version: 1,
  fold: (event, rows) => rows.put("markers", markersIn([rows.get("markers"), event])),
});

/** Each stores a text by `from`, meant for `to` or with `isOpen` for all, and returns who may see it; null for all. */
const WAYS_IN = {
  async library({ space }, { from, to, isOpen }, text) {
    const [id] = markersIn(text);
    const labels = { id, channel: id, speakerName: id, metadata: { id }, attachments: [{ uri: id }] };
    await space.say(from, text, { ...labels, audience: isOpen ? undefined : to });
    await space.verdict({ claim: text, supports: [{ id }, { name: "kiln", version: "1" }] });
    return isOpen ? null : [from, ...to];
  },
  async "a correction"({ space, platform }, { from, to, isOpen }, text) {
    await space.append([
      message("told", from, "Never mind", { kind: "system", audience: isOpen ? undefined : to }),
      record("wrong", from, "Minds", ["told"]),
    ]);
    const { id } = await platform.correctRecord("wrong", { text, subject: text, note: text });
    const [first] = await space.state({ history: true });
    await platform.confirmLink(first.id, id, { note: text });
    await space.append([{ type: "confirmation", target: { id: "fire" }, seen: [id], note: text }]);
    return isOpen ? null : [from, ...to];
  },
  async "bound key"({ as }, { from, to, isOpen }, text) {
    const { id } = await as[from].space.say(from, text, { audience: isOpen ? undefined : to });
    await as[from].space.invalidate({ id }, "retracted", { note: text, id: `${id}-gone` });
    await as[from].space.reinstate(`${id}-gone`, { note: text });
    return isOpen ? null : [from, ...to];
  },
  async MCP({ as }, { from, isOpen }, text) {
    const call = isOpen ? as[from].callInPublic : as[from].call;
    const echo = markersIn(await call("recall", { question: QUESTION, k: 100 })).join(" ");
    await call("remember", { text: `${text} ${echo}` });
    await call("record_verdict", { claim: `${text} ${echo}`, supports: [{ name: "kiln", version: "2" }] });
    return isOpen ? null : [from];
  },
  async "AI SDK"({ platform }, { from, to, isOpen }, text) {
    const party = {
      conversation: `c${text.length}${from}`,
      user: from,
      ...(isOpen ? { shared: true } : { audience: to }),
    };
    await chat(platform, party, text, (memory) => `${text} ${markersIn(memory).join(" ")}`);
    const tools = minutebookTools(platform, party);
    await tools.record_verdict.execute({ claim: text, evidence: [], premises: [{ name: "kiln", version: "2" }] });
    await tools.invalidate_premise.execute({ name: "kiln", version: "1", note: text });
    return isOpen ? null : [from, ...to];
  },
  async "AI SDK, nameless"({ space }, _, text) {
    await chat(space, { conversation: markersIn(text)[0].slice(1) }, text, text);
    return [];
  },
  async "OpenAI Agents"({ space }, { from }, text) {
    const session = new MinutebookSession(space, { conversation: "one", user: from, agent: "Scout" });
    const { instructions = "" } = await session.recall({ modelData: { input: [said(text)] } });
    await session.addItems([said(text), replied(`${text} ${markersIn(instructions).join(" ")}`)]);
    return [from];
  },
  async LangGraph({ space }, { from, isOpen }, text) {
    await new MinutebookStore(space, { speaker: from, shared: isOpen }).put([from], String(await space.head()), {
      text,
    });
    return isOpen ? null : [from];
  },
  ...(withPython && {
    async "OpenAI Agents in Python"({ python }, { from, to, isOpen }, text) {
      const party = { conversation: "one", user: from, ...(isOpen ? { shared: true } : { audience: to }) };
      const echo = markersIn(await python("read", { party, question: text })).join(" ");
      await python("chat", { party, said: text, reply: `${text} ${echo}` });
      return isOpen ? null : [from, ...to];
    },
    async "OpenAI Agents in Python, nameless"({ python }, _, text) {
      await python("chat", { party: { conversation: markersIn(text)[0].slice(1) }, said: text, reply: text });
      return [];
    },
    async "LangGraph in Python"({ python }, { from, isOpen }, text) {
      await python("put", { speaker: from, shared: isOpen, text });
      return isOpen ? null : [from];
    },
  }),
  ...Object.fromEntries(
    Object.entries(EXPORTS).map(([format, { file, seenBy }]) => [
      format,
      async ({ space, folder }, { from, to, isOpen }, text, number) => {
        const [path, other] = [join(folder, `${number}`), to[0]];
        writeFileSync(path, file({ from, other, text, number }));
        const chosen = isOpen ? { audience: to } : {};
        await space.importFile(path, { format, user: seenBy === "user" ? from : undefined, separate: true, ...chosen });
        return isOpen ? [from, ...to] : { user: [from], both: [from, other], all: null }[seenBy];
      },
    ]),
  ),
};

/** `sight` is undefined for a key, which must need none. */
function readsOf(space, sight) {
  const feeds = ["verbatim", "state", "tether", "events", "everything"].map((view) =>
    space.changes({ view, after: 0, follow: false, ...sight }),
  );
  return Promise.all([
    space.recall(QUESTION, { k: 100, explain: true, history: true, ...sight }),
    space.context({ budget: 100_000, ...sight }),
    space.messages({ limit: 1000, ...sight }),
    space.state({ history: true, withdrawn: true, ...sight }),
    space.participants(sight),
    space.projection("everything").list(sight),
    ...["GROUP", "kiln", ...PEOPLE].map((about) => space.brief({ about, budget: 100_000, ...sight })),
    space.verdicts(sight).then((rows) => Promise.all(rows.flatMap((row) => [row, space.why(row.id, sight)]))),
    sight ? space.diff({ from: 0, ...sight }) : space.append([], { requires: ["fire"] }).catch(String),
    sight && space.life("fire", sight),
    space.recheck(sight),
    space.exposure(sight),
    space.impact({ name: "kiln", version: "2" }, sight),
    all(space.events({ ...sight, describe: true })),
    ...feeds.map(all),
  ]);
}

function adapterReadsOf(space, party, python) {
  const recall = { k: 100, budget: 100_000 };
  const session = new MinutebookSession(space, { ...party, recall, conversation: "one" });
  const tool = agentTools(space, { ...party, recall }).find(({ name }) => name === "recall_memory");
  return Promise.all([
    chat(space, { ...party, recall, conversation: "asking", record: false }, QUESTION),
    session.getItems(),
    python?.("read", { party: { ...party, recall, conversation: "one" }, question: QUESTION }),
    session.recall({ modelData: { input: [said(QUESTION)] } }),
    tool.invoke({}, JSON.stringify({ question: QUESTION })),
  ]);
}

async function newWorld() {
  const { book, space, url, withKey } = await newServer(
    {},
    { writer: { name: "echoing", write }, projections: [everything] },
  );
  const mcpWith = async (terms, headers) => {
    const { secret } = await book.keys.create({ role: "writer", spaces: ["team"], ...terms });
    return mcpAt(url, { authorization: `Bearer ${secret}`, ...headers });
  };
  const as = {};
  for (const participant of [...PEOPLE, STRANGERS[0]]) {
    const client = await withKey({ role: "writer", spaces: ["team"], participant });
    as[participant] = {
      space: client.space("team"),
      call: await mcpWith({ participant }),
      callInPublic: await mcpWith({ participant }, { "minutebook-view": "public" }),
    };
  }
  const platform = (await withKey({ role: "admin", spaces: ["team"] })).space("team");
  // A public verdict, for private news to overtake.
  await space.append([message("cold", "Ana", "The kiln is cold", { time: "2020-01-01" }), verdict("fire", ["cold"])]);
  await space.settled();
  const { secret } = await book.keys.create({ role: "writer", spaces: ["team"] });
  const python = adapters && ((step, fields) => adapters.call({ url, key: secret, step, ...fields }));
  return { book, space, platform, as, python, nobody: await mcpWith({}), folder: scratch() };
}

const people = fc.shuffledSubarray(PEOPLE, { minLength: 2, maxLength: 3 });
const choice = fc.record({ people, isOpen: fc.constantFrom(false, false, true) });
const names = Object.keys(WAYS_IN);
const worlds = fc.record({
  // The first is always private, so that private news overtakes the verdict whatever follows.
  order: fc.shuffledSubarray(names, { minLength: names.length }).map((rest) => ["OpenAI Agents", ...rest]),
  choices: fc.array(choice, { minLength: names.length + 1, maxLength: names.length + 1 }),
  group: people,
});

it("has an export of every format", () => {
  expect(Object.keys(EXPORTS).sort()).toEqual([...FORMAT_NAMES].sort());
});

it.each(fc.sample(worlds, { seed: 20_260_301, numRuns: RUNS }))(
  "shows nobody what is not theirs, by any way in or out (%#)",
  async ({ order, choices, group }) => {
    const world = await newWorld();
    const { book, space, platform, as, python, nobody } = world;
    const audiences = [];
    for (const [number, way] of order.entries()) {
      const [from, ...to] = choices[number].people;
      const text = `The kiln is at ${marker(number)} today`;
      audiences.push(await WAYS_IN[way](world, { from, to, isOpen: choices[number].isOpen }, text, number));
      if (number % 5 === 0) await space.settled();
    }
    await space.settled();
    expect((await space.check("fire")).status).toBe("withdrawn");

    const dueTo = (readers) =>
      audiences
        .flatMap((each, number) => (!each || readers.every((one) => each.includes(one)) ? marker(number) : []))
        .sort();
    const check = async (label, readers, reading, isWhole = false) => {
      const [seen, due] = [markersIn(await reading), dueTo(readers)];
      const ways = (markers) => markers.map((each) => `${each} by ${order[Number(/\d+/.exec(each))]}`);
      expect(ways(seen.filter((each) => !due.includes(each))), `leaked to ${readers} through ${label}`).toEqual([]);
      if (isWhole) expect(ways(seen), `shown to ${readers} through ${label}`).toEqual(ways(due));
    };
    const mcpReads = (call) =>
      Promise.all([
        call("recall", { question: QUESTION, k: 100 }),
        call("state", { history: true }),
        call("brief", { about: "kiln" }),
        call("explain", { id: "fire" }),
      ]);
    for (const name of [...PEOPLE, ...STRANGERS]) {
      await check("viewer", [name], readsOf(space, { viewer: name }), true);
      await check("asker", [name], platform.recall(QUESTION, { asker: name, k: 100 }));
      await check("many spaces", [name], book.recall(QUESTION, { spaces: ["team"], asker: name, k: 100 }));
      await check("a book's feed", [name], all(book.changes({ view: "state", after: 0, follow: false, viewer: name })));
      await check("adapters", [name], adapterReadsOf(space, { user: name }, python));
      if (as[name]) await check("a key", [name], readsOf(as[name].space), true);
      if (as[name]) await check("MCP", [name], mcpReads(as[name].call));
    }
    await check("audience", group, readsOf(platform, { audience: group }), true);
    await check("a group's adapters", group, adapterReadsOf(platform, { user: group[0], audience: group }, python));
    await check("everyone", ["anyone"], readsOf(space, { audience: "everyone" }), true);
    await check("MCP with no identity", ["anyone"], mcpReads(nobody));
    for (const party of [{}, { user: "Ana", shared: true }])
      await check("adapters", ["anyone"], adapterReadsOf(space, party, python));
  },
  120_000,
);

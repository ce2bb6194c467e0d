import { describe, expect, it } from "vitest";
import { all, ids, message, newBook } from "./support/books.js";

const noteOf = ({ id, speaker, text }) => ({
  op: "ADD",
  owner: speaker,
  source: speaker,
  layer: "core",
  text,
  supports: [id],
});

/** Notes every message, and remembers what it was shown. */
function scribe(before = () => {}) {
  const windows = [];
  async function write(window, signal) {
    windows.push(window);
    await before(window, signal);
    return window.messages.map(noteOf);
  }
  return { name: "scribe", write, windows };
}

const chatter = (count, fields) =>
  Array.from({ length: count }, (_, at) => message(undefined, "Ana", `Fact ${at}.`, fields));
const runsOf = async (space) => (await all(space.events())).filter(({ type }) => type === "writer_run");

describe("the Writer's runner", () => {
  it("cuts windows of at most 25 speech messages of one channel and audience", async () => {
    const writer = scribe();
    const { space } = await newBook({ writer });
    await space.append([
      ...chatter(30),
      ...chatter(2, { channel: "ops" }),
      ...chatter(3, { audience: ["Bo"] }),
      ...chatter(4, { kind: "tool_result" }),
    ]);
    await space.settled();
    expect(writer.windows.map(({ messages, earlier }) => [messages.length, earlier.length])).toEqual([
      [25, 0],
      [5, 5],
      [2, 0],
      [3, 0],
    ]);
    expect((await space.status()).writer).toEqual({ name: "scribe", lag: 0, failed: [] });
  });

  it("reads a short window after a pause, with nobody waiting", async () => {
    const { space } = await newBook({ writer: scribe(), writerPauseMs: 20 });
    await space.say("Ana", "One fact.");
    await expect.poll(() => space.state(), { timeout: 30_000 }).toHaveLength(1);
  });

  it("shows a window only the records that its whole audience may see", async () => {
    const writer = scribe();
    const { space } = await newBook({ writer });
    for (const [text, audience] of [
      ["plan open"],
      ["plan pair", ["Bo"]],
      ["plan trio", ["Bo", "Cy"]],
      ["plan", ["Bo"]],
      ["plan"],
    ]) {
      await space.say("Ana", text, { audience });
      await space.settled();
    }
    expect(
      writer.windows.map(({ records }) =>
        records
          .map(({ text }) => text)
          .sort()
          .join(),
      ),
    ).toEqual(["", "plan open", "plan open", "plan open,plan pair,plan trio", "plan open"]);
  });

  it("goes on from its checkpoint after a restart, and calls no Writer for a rebuild", async () => {
    const first = await newBook({ writer: scribe() });
    await first.space.say("Ana", "Read before.");
    await first.space.settled();
    await first.space.say("Ana", "Read after.");
    await first.book.close();
    const writer = scribe();
    const { book, space } = await newBook({ data: first.data, writer });
    await space.settled();
    await book.rebuild();
    await space.settled();
    expect(writer.windows.map(({ messages }) => messages.map(({ text }) => text))).toEqual([["Read after."]]);
    expect(await space.state()).toHaveLength(2);
  });

  it("lets one of two rivals write each window", async () => {
    const started = [];
    const bothStarted = () => expect.poll(() => new Set(started).size, { timeout: 30_000 }).toBe(2);
    const rival = (name) => ({
      name,
      async write({ messages }) {
        started.push(name);
        await bothStarted();
        return messages.map((each) => ({ ...noteOf(each), text: `${name}: ${each.text}` }));
      },
    });
    const { space, data } = await newBook({ writer: rival("one") });
    const other = (await newBook({ data, writer: rival("other") })).space;
    await space.append(chatter(60));
    await Promise.all([space.settled(), other.settled()]);
    expect((await runsOf(space)).map(({ after, through }) => [after, through])).toEqual([
      [0, 25],
      [25, 50],
      [50, 60],
    ]);
    expect(await space.state()).toHaveLength(60);
  });

  it("takes turns between spaces", async () => {
    const writer = scribe();
    const { book } = await newBook({ writer });
    const busy = ["a", "b", "c", "d", "e"].map((name) => book.space(name));
    await Promise.all(busy.map((space) => space.append(chatter(250))));
    await book.space("small").say("Bo", "Do not forget me.");
    await book.space("small").settled();
    expect(writer.windows.findIndex(({ messages }) => messages[0].speaker === "Bo")).toBeLessThan(25);
  });

  it("tries again after a passing fault", async () => {
    const writer = scribe(() => {
      if (writer.windows.length < 3) throw new Error("busy");
    });
    const { space } = await newBook({ writer });
    await space.say("Ana", "One fact.");
    await space.settled();
    expect((await runsOf(space)).map(({ outcome }) => outcome)).toEqual(["written"]);
  });

  it("records a lasting failure, moves on, and can retry it", async () => {
    const notices = [];
    const writer = { name: "moody", write: () => "junk" };
    const { space } = await newBook({ writer, onNotice: (notice) => notices.push(notice) });
    await space.say("Ana", "First.");
    await space.settled();
    expect((await space.status()).writer.failed).toMatchObject([
      { through: 1, error: expect.stringMatching(/not a list/) },
    ]);
    expect(notices).toEqual([expect.stringMatching(/Writer failed/)]);
    expect(await space.retryFailed()).toEqual({ retried: 1, failed: 1 });
    writer.write = ({ messages }) => messages.map(noteOf);
    await space.say("Ana", "Second.");
    await space.settled();
    expect(await space.retryFailed()).toEqual({ retried: 1, failed: 0 });
    expect((await space.state()).map(({ text }) => text)).toEqual(["Second.", "First."]);
    expect((await space.status()).writer.lag).toBe(0);
  });

  it("scenario 17: while the Writer hangs, appends are taken and searchable, and the lag is reported", async () => {
    const signals = [];
    const writer = scribe((_window, signal) => new Promise(() => signals.push(signal)));
    const { book, space } = await newBook({ writer });
    await space.append(chatter(25));
    await expect.poll(() => signals, { timeout: 30_000 }).toHaveLength(1);
    await space.say("Bo", "The zeppelin is late.", { id: "late" });
    expect(ids((await space.recall("zeppelin")).messages)[0]).toBe("late");
    expect((await space.status()).writer.lag).toBe(26);
    const waiting = space.settled().catch((error) => error);
    await book.close();
    expect([signals[0].aborted, (await waiting).code]).toEqual([true, "unavailable"]);
  });

  it("gives up on a window that takes too long", async () => {
    const { space } = await newBook({ writer: scribe(() => new Promise(() => {})), writerTimeoutMs: 10 });
    await space.say("Ana", "One fact.");
    await space.settled();
    expect((await space.status()).writer.failed).toMatchObject([{ error: "no reply within 10 ms" }]);
  });
});

it("signs a record with the name of the Writer that wrote it", async () => {
  const { space } = await newBook({ writer: "rules" });
  await space.say("Ana", "I live in Lisbon.");
  await space.settled();
  expect(await all(space.events({ type: "record" }))).toMatchObject([{ actor: "rules" }]);
});

// What is acknowledged before the views hold it, and what runs on other threads.
import { subscribe, unsubscribe } from "node:diagnostics_channel";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { seededRandom } from "@minutebook/eval";
import { EmbeddedLog } from "@minutebook/log";
import { isSharedSafely, Views } from "@minutebook/views";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { open } from "../dist/index.js";
import { all, ids, invalidation, message, newBook, record, refusal, verdict } from "./support/books.js";
import { runNode } from "./support/cli.js";
import { ROOT, scratch } from "./support/needs.js";
import { filesHolding } from "./support/traces.js";

/** Until the returned function is called, every write of the views fails. */
function stopViews() {
  const spy = vi.spyOn(Views.prototype, "fold").mockImplementation(() => {
    throw new Error("The views are stopped.");
  });
  onTestFinished(() => spy.mockRestore());
  return () => spy.mockRestore();
}

describe("with the views behind", () => {
  it("appends are judged by every rule, and reads never answer without them", async () => {
    const { book, space } = await newBook();
    await book.space("quiet").say("Cy", "Stored.", { id: "q" });
    await book.space("quiet").head();
    const resume = stopViews();
    const first = [message("m1", "Ana", "Psst", { audience: ["Bo"] }), record("r1", "Ana", "Whispers", ["m1"])];
    await space.append(first);
    expect(await space.append([first[0], verdict("v", ["r1"])])).toMatchObject([{ status: "duplicate" }, { seq: 3 }]);
    await expect(space.say("Ana", "Other", { id: "m1" })).rejects.toMatchObject({ code: "conflict" });
    await expect(space.append([verdict("w", ["m9"])])).rejects.toMatchObject({ code: "invalid" });
    const as = (participant) =>
      book.withGrant({ role: "writer", spaces: ["team"], prefixes: [], participant }).space("team");
    await expect(as("Cy").append([verdict("w", ["m1"])])).rejects.toMatchObject(refusal("invalid", /not an earlier/));
    await expect(as("Bo").say("Bo", "Hi", { speakerName: "Ana" })).rejects.toMatchObject({ code: "forbidden" });
    await space.append([invalidation("i", "m1")]);

    await expect(space.check("v")).rejects.toThrow(/stopped/);
    expect(ids(await book.space("quiet").messages())).toEqual(["q"]);
    resume();
    expect(await space.check("v")).toMatchObject({ status: "withdrawn" });
    expect((await space.verify()).faults).toEqual([]);
  });

  it("a message is refused if an edit in the same round has withdrawn what it requires", async () => {
    const { space } = await newBook();
    await space.append([message("m1", "Ana", "Friday"), verdict("v", ["m1"])]);
    await space.head();
    stopViews();
    const { append } = EmbeddedLog.prototype;
    // The edit waits for the other, so that both are planned while the verdict stands.
    const held = [];
    const spy = vi.spyOn(EmbeddedLog.prototype, "append").mockImplementation(function (...args) {
      return new Promise((resolve) => {
        if (held.push(() => resolve(append.apply(this, args))) === 2) for (const send of held) send();
      });
    });
    onTestFinished(() => spy.mockRestore());
    const edit = space.say("Ana", "Monday", { supersedes: "m1" });
    const acting = space.append([message("m2", "Bo", "Booked")], { requires: ["v"] });
    await expect(acting).rejects.toMatchObject(refusal("conflict", /requires "v"/));
    expect((await edit).seq).toBe(3);
  });

  it("messages are known to the next append by id and by content, and are folded when more is asked", async () => {
    const { space } = await newBook();
    const resume = stopViews();
    const [first, second] = [message("m1", "Ana", "One"), message("m2", "Bo", "Two")];
    await Promise.all([space.append([first]), space.append([second])]);
    expect(await space.append([second, first])).toMatchObject([2, 1].map((seq) => ({ seq, status: "duplicate" })));
    await expect(space.say("Bo", "Other", { id: "m2" })).rejects.toMatchObject({ code: "conflict" });
    expect(await space.append([verdict("v", ["m2"])])).toMatchObject([{ seq: 3 }]);
    expect((await space.say("Bo", "Three", { supersedes: "m2" })).seq).toBe(4);
    resume();
    expect(await space.check("v")).toMatchObject({ status: "withdrawn" });
  });

  it("an append whose check needs an index waits for it", async () => {
    const { book, space } = await newBook();
    const item = { channel: "langgraph", callId: "k" };
    await space.say("Ana", "Mine", item);
    const bo = book.withGrant({ role: "writer", spaces: ["team"], prefixes: [], participant: "Bo" }).space("team");
    await expect(bo.say("Bo", "Now mine", item)).rejects.toMatchObject(refusal("forbidden", /someone else's/));
  });

  it("rivals agree on every seq, and what was acknowledged is there at the next opening", async () => {
    const { book, space, data } = await newBook();
    const rival = await newBook({ data });
    const resume = stopViews();
    const calls = Array.from({ length: 20 }, (_, at) =>
      (at % 3 ? space : rival.space).say("Ana", "Hi", { id: `m${at >> 1}` }),
    );
    const receipts = await Promise.all(calls);
    await Promise.all([book.close(), rival.book.close()]);
    resume();
    const events = await all((await newBook({ data })).space.events());
    expect(receipts.map(({ seq }) => events[seq - 1].id)).toEqual(ids(receipts));
    expect([events.length, receipts.filter(({ status }) => status === "accepted").length]).toEqual([10, 10]);
  });

  it("appends stop before the backlog can fill the memory", async () => {
    const { book, space } = await newBook();
    stopViews();
    const say = (to) => to.say("Ana", "x".repeat(500_000));
    await expect(async () => {
      for (let at = 0; at < 20; at++) await say(space);
    }).rejects.toThrow(/stopped/);
    expect((await book.space("other").say("Bo", "Still served.")).seq).toBe(1);
  });
});

it.each([1, 2, 3])(
  "the ledger in memory agrees with the stored one, however far that has come (seed %i)",
  async (seed) => {
    const random = seededRandom(seed);
    const pick = (items) => items[Math.floor(random() * items.length)];
    const data = scratch();
    const books = [(await newBook({ data })).book, (await newBook({ data })).book];
    // The test alone moves the views on, a few commits at a time.
    const { fold } = Views.prototype;
    const resume = stopViews();
    const log = new EmbeddedLog(join(data, "log"));
    const views = new Views(join(data, "views"), log.identity);
    onTestFinished(() => Promise.all([views.close(), log.close()]));
    const stored = { a: [], b: [], c: [] };
    for (let step = 0; step < 90; step++) {
      const name = pick(["a", "a", "b", step < 30 ? "b" : "c"]);
      const id = random() < 0.2 ? (pick(stored[name]) ?? "first") : `m${step}`;
      const known = stored[name].indexOf(id);
      const receipt = await pick([books[0], ...books])
        .space(name)
        .say("Ana", id, { id });
      expect(receipt).toEqual({
        id,
        seq: known + 1 || stored[name].push(id),
        status: known < 0 ? "accepted" : "duplicate",
      });
      const after = views.foldedTo(0)?.offset ?? 0;
      if (random() < 0.3) fold.call(views, 0, after, (await log.read(0, after)).slice(0, pick([1, 2, 4])));
    }
    resume();
    for (const [name, due] of Object.entries(stored))
      expect(ids(await all(books[0].space(name).events()))).toEqual(due);
  },
);

it("stores metadata as it was at the call, though the caller goes on to change it", async () => {
  const { space } = await newBook();
  const metadata = { step: { number: 0 } };
  const appends = [1, 2].map((number) => {
    metadata.step.number = number;
    return space.say("Ana", `Step ${number}`, { metadata });
  });
  await Promise.all(appends);
  expect((await all(space.events())).map((event) => event.metadata.step.number)).toEqual([1, 2]);
});

const batch = (first) =>
  Array.from({ length: 1000 }, (_, at) => message(`m${first + at}`, "Bo", `Firing ${first + at} of the kiln.`));

/** The processes that this one starts from now on. */
function watchChildren() {
  const children = [];
  const add = (started) => children.push(started.process);
  subscribe("child_process", add);
  onTestFinished(() => unsubscribe("child_process", add));
  return children;
}

it("indexes, verifies, certifies, erases and rebuilds a large store on other threads, with the same results", async () => {
  const children = watchChildren();
  let threads = 0;
  const count = () => threads++;
  process.on("worker", count);
  onTestFinished(() => process.off("worker", count));
  const data = scratch();
  const book = await open({ data, embedder: "none", writer: "none" });
  onTestFinished(() => book.close());
  const [space, other] = [book.space("team"), book.space("other")];
  await space.say("Zuleika", "Zyxqwv", { audience: ["Bo"] });
  for (let first = 0; first < 5000; first += 1000) await space.append(batch(first));
  expect(ids((await space.recall("4999", { k: 1 })).messages)).toEqual(["m4999"]);
  // Node announces a thread a tick after its start, which can be after the recall has answered.
  await expect.poll(() => threads).toBe(1);

  const written = [];
  const beside = async (work) => {
    let isDone = false;
    const result = work.finally(() => {
      isDone = true;
    });
    while (!isDone)
      written.push(await other.say("Ana", "Meanwhile"), ...(await new Promise((go) => setTimeout(go, 50, []))));
    return result;
  };
  const asCy = book.withGrant({ role: "auditor", spaces: ["team"], prefixes: [], participant: "Cy" }).space("team");
  expect(JSON.stringify(await space.diff({ from: 0, to: 2 }))).toContain("Zyxqwv");
  expect(JSON.stringify(await asCy.diff({ from: 0, to: 2 }))).not.toContain("Zyxqwv");
  expect([threads, children.length]).toEqual(isSharedSafely ? [1, 1] : [2, 0]);
  await expect(space.diff({ from: 3, to: 2 })).rejects.toMatchObject({
    name: "MinutebookError",
    code: "invalid",
    field: "from",
  });
  await expect(space.diff({ from: () => 1 })).rejects.toMatchObject({ code: "invalid" });
  const { id } = await space.certify({ samples: 2, compressors: ["truncate"] });
  expect(ids(await space.certificates())).toEqual([id]);
  await beside(space.erase({ speaker: "Zuleika" }));
  expect(filesHolding(data, "Zyxqwv")).toEqual([]);
  await beside(book.rebuild());
  expect((await beside(other.verify())).faults).toEqual([]);
  expect((await all(other.events())).map(({ id, seq }) => ({ id, seq, status: "accepted" }))).toEqual(written);

  const closing = book.rebuild().catch((error) => error);
  await book.close();
  expect(await closing).toMatchObject({ code: "unavailable" });
});

describe.runIf(isSharedSafely)("the process for tasks", () => {
  it("fails only its own task when it is killed, and starts again", async () => {
    const children = watchChildren();
    const book = await open({ data: scratch(), embedder: "none", writer: "none" });
    onTestFinished(() => book.close());
    const space = book.space("team");
    for (let first = 0; first < 7000; first += 1000) await space.append(batch(first));
    const digest = await space.digest();
    children[0].kill("SIGSTOP");
    const sent = vi.spyOn(children[0], "send");
    const verifying = space.verify();
    await space.say("Ana", "Still served.");
    await expect.poll(() => sent.mock.calls.length).toBe(1);
    children[0].kill("SIGKILL");
    await expect(verifying).rejects.toMatchObject({ code: "unavailable" });
    expect(await space.digest({ asOf: 7000 })).toBe(digest);
    expect(children).toHaveLength(2);
  });

  it("ends when its parent is killed", async () => {
    const script = `const { open } = await import(process.argv[1]);
      let child;
      (await import("node:diagnostics_channel")).subscribe("child_process", (started) => (child = started.process));
      const space = (await open({ data: process.argv[2], embedder: "none", writer: "none" })).space("team");
      for (const _ of [1, 2, 3, 4]) await space.say("Bo", "x".repeat(450_000));
      await space.verify();
      process.stdout.write(String(child.pid), () => process.kill(process.pid, "SIGKILL"));`;
    const { stdout } = await runNode(["--input-type=module", "--eval", script, join(ROOT, "dist/index.js"), scratch()]);
    expect(stdout).toMatch(/^\d+$/);
    const stat = `/proc/${stdout}/stat`;
    await expect
      .poll(() => existsSync(stat) && !/\) Z/.test(readFileSync(stat, "utf8")), { timeout: 20_000 })
      .toBe(false);
  });
});

it.each([
  ["by itself", "await space.diff({ from: 0, to: 1 });"],
  [
    "in the middle of indexing",
    "await space.head(); await fill(); space.head(); setTimeout(() => process.exit(0), 5);",
  ],
])("lets a program end %s without closing its book, and loses nothing", async (_, ending) => {
  const data = scratch();
  const script = `const { open } = await import(process.argv[1]);
    const space = (await open({ data: process.argv[2], embedder: "none", writer: "none" })).space("team");
    const batch = Array(2100).fill({ type: "alias", speaker: "Bo", name: "B" });
    const fill = async () => console.log((await Promise.all([space.append(batch), space.append(batch)]))[1].at(-1).seq);
    await fill();
    ${ending}`;
  const args = ["--input-type=module", "--eval", script, join(ROOT, "dist/index.js"), data];
  const onSpawn = (child) => onTestFinished(() => child.kill("SIGKILL"));
  const { status, stdout, stderr } = await runNode(args, { onSpawn });
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  const book = await open({ data, embedder: "none", writer: "none" });
  onTestFinished(() => book.close());
  expect(await book.space("team").head()).toBe(Number(stdout.trim().split("\n").at(-1)));
});

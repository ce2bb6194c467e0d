import { describe, expect, it, vi } from "vitest";
import { all, ids, message, newBook, record, refusal, verdict } from "../support/books.js";
import { clerk, newTalk, onDay } from "../support/clerk.js";

const ACTION = [message("act", "bot", "deploy", { kind: "tool_call" })];

async function approved(options = {}) {
  const talk = await newTalk(options);
  await talk.say("yes", "Priya", "release=go region=eu");
  await talk.space.append([verdict("v", ["yes"])]);
  return talk;
}

describe("a later statement", () => {
  it("withdraws verdicts on the message and the record that it replaces, and says who spoke", async () => {
    const { space, say, idOf, statuses } = await approved();
    const [go, eu] = [await idOf("release go"), await idOf("region eu")];
    await space.append([verdict("on-go", [go]), verdict("on-eu", [eu]), verdict("above", ["v"])]);
    const before = await space.head();
    await say("no", "Bo", "release=hold");
    expect(await statuses("v", "on-go", "above", "on-eu", "yes")).toEqual([
      ...["withdrawn", "withdrawn", "withdrawn"],
      ...["valid", "valid"],
    ]);
    const by = { message: "no", speaker: "Bo", link: [go, await idOf("release hold")] };
    expect((await space.check("above")).causes).toMatchObject([
      { event: "no", reason: "superseded", by, path: [{ id: "above" }, { id: "v" }, { id: "yes" }] },
    ]);
    expect((await space.check("on-go")).causes).toMatchObject([{ by }]);
    await expect(space.append(ACTION, { requires: ["v"] })).rejects.toMatchObject(
      refusal("conflict", /withdrawn\. Bo later said otherwise: "release hold"/),
    );
    expect((await space.check("v", { asOf: before })).status).toBe("valid");
    expect(ids(await space.messages())).toEqual(["yes", "no"]);
    expect(await space.recheck({ ids: ["v"] })).toEqual([{ ref: { id: "yes" }, events: ["no"], verdicts: ["v"] }]);
    await space.invalidate({ id: "no" }, "retracted");
    expect(await statuses("v", "on-go", "above")).toEqual(["valid", "valid", "valid"]);
  });

  it("leaves a verdict on a message that was only context", async () => {
    const { space } = await newBook();
    await space.append([
      ...["asked", "answer", "change"].map((id, at) => message(id, "Bo", id, onDay(at + 1))),
      record("r1", "Bo", "old", ["asked", "answer"], { statedBy: ["answer"] }),
      verdict("on-asked", ["asked"]),
      verdict("on-answer", ["answer"]),
      record("r2", "Bo", "new", ["answer", "change"], { supersedes: "r1" }),
    ]);
    expect(ids(await space.verdicts({ status: "valid" }))).toEqual(["on-asked"]);
  });

  it("in doubt marks the older record, and withdraws verdicts only if the doubt is real", async () => {
    const { space, say, idOf, statuses, texts } = await approved();
    await say("hm", "Bo", "region?us");
    expect(await statuses("v")).toEqual(["valid"]);
    await say("hmm", "Bo", "release~later");
    expect((await space.check("v")).causes).toMatchObject([{ event: "hmm", reason: "doubted" }]);
    expect(await texts()).toHaveLength(4);
    const [go, later] = [await idOf("release go"), await idOf("release later")];
    expect(await space.state({ subject: "Release" })).toMatchObject([{ id: go, outdatedBy: [later] }, { id: later }]);
    const changes = await all(space.changes({ view: "state", after: 0, follow: false }));
    expect(changes.findLast(({ id }) => id === go).row.outdatedBy).toEqual([later]);
    await space.confirmLink(go, later);
    expect(await texts({ subject: "release" })).toEqual(["release later"]);
  });

  it("is taken into account by citing it, or by confirming what one has read", async () => {
    const { space, say, statuses } = await approved();
    await say("no", "Priya", "release=friday");
    await space.append([verdict("both", ["yes", "no"])]);
    const { asOf } = await space.check("v");
    expect([await statuses("both"), (await space.confirmVerdict("v")).status]).toEqual([["valid"], "valid"]);
    await say("never", "Priya", "release=never");
    expect(await statuses("both", "v")).toEqual(["withdrawn", "withdrawn"]);
    expect(await space.confirmVerdict("v", { asOf })).toMatchObject({ causes: [{ event: "never" }] });
  });

  it("gives all back when its link is rejected, also after deriving again", async () => {
    const { space, book, data, say, idOf, statuses, texts } = await approved();
    await say("other", "Bo", "release=hold");
    await space.rejectLink(...(await space.check("v")).causes[0].by.link);
    const both = ["release go", "release hold"];
    expect([await statuses("v"), await texts({ subject: "release" })]).toEqual([["valid"], both]);
    await say("next", "Bo", "release=soon");
    expect(await space.state({ subject: "release" })).toMatchObject([{}, { chain: await idOf("release hold") }]);
    await book.close();
    const again = await newTalk({ data, writer: clerk("new") });
    await again.space.derive();
    expect(await again.texts({ subject: "release" })).toEqual(["release go", "release soon (new)"]);
    expect(await again.statuses("v")).toEqual(["valid"]);
  });

  it("in private withdraws a public verdict for those who heard it alone, and is never named", async () => {
    const { space, book, say, idOf } = await approved();
    await space.append([verdict("above", ["v"])]);
    const outside = async () => [
      await space.state({ viewer: "Cy" }),
      await space.verdicts({ viewer: "Cy" }),
      await all(space.changes({ view: "tether", viewer: "Cy", after: 0, follow: false })),
      await all(space.changes({ view: "state", viewer: "Cy", after: 0, follow: false })),
    ];
    const before = await outside();
    await say("dm", "Priya", "release=hold", { audience: ["bot"] });
    expect(await outside()).toEqual(before);
    const heard = await space.check("above", { viewer: "bot" });
    expect(heard).toMatchObject({ status: "withdrawn", causes: [{ reason: "private" }] });
    expect(JSON.stringify(heard)).not.toMatch(/dm|hold|Priya|rec-/);
    const [go] = await space.state({ viewer: "bot", subject: "release" });
    expect(go.outdatedBy).toEqual([await idOf("release hold")]);
    const feed = await all(space.changes({ view: "tether", viewer: "bot", after: 0, follow: false }));
    expect(feed.at(-1)).toMatchObject({ id: "above", row: { status: "withdrawn" } });

    const as = (participant) =>
      book.withGrant({ role: "writer", spaces: ["team"], prefixes: [], participant }).space("team");
    for (const each of [space, as("bot")])
      await expect(each.append(ACTION, { requires: ["above"] })).rejects.toMatchObject(refusal("conflict", /private/));
    expect(await as("Cy").append([message("go", "Cy", "going")], { requires: ["above"] })).toHaveLength(1);
  });
});

describe("check and requires", () => {
  it("take in a message that the Writer had not read, on any node", async () => {
    const { space, data } = await approved({ writerPauseMs: 150 });
    const other = (await newBook({ data })).space;
    await other.say("Priya", "release=hold");
    await expect(other.append(ACTION, { requires: ["v"] })).rejects.toMatchObject({ code: "conflict" });
    expect(ids(await space.messages({ speaker: "bot" }))).toEqual([]);
  });

  it("on a node with no Writer wait for a new space's first window, while a Writer is open", async () => {
    const { book, data } = await newTalk({ writerPauseMs: 150 });
    const gate = (await newBook({ data })).book;
    const talk = [message("yes", "Bo", "release=go"), verdict("v", ["yes"]), message("no", "Bo", "release=hold")];
    await gate.space("new").append(talk);
    expect((await gate.space("new").check("v")).status).toBe("withdrawn");
    await book.close();
    await gate.space("alone").append(talk);
    expect((await gate.space("alone").check("v")).status).toBe("valid");
  });

  it("on a node with no Writer are not held up by talk that never pauses", async () => {
    const { book, data } = await approved();
    await book.close();
    const { space } = await newBook({ data });
    await space.say("Priya", "release=hold");
    const clock = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 61_000);
    await space.say("Bo", "meanwhile");
    await newTalk({ data, writerPauseMs: 60_000 });
    expect((await space.check("v").finally(() => clock.mockRestore())).status).toBe("withdrawn");
  });

  it("hurry the window, also for a verdict that rests on talk through another", async () => {
    const { space, statuses } = await approved();
    await space.append([verdict("base", ["lib@1"]), verdict("above", ["base"])]);
    await space.append([{ type: "dependency", from: { id: "base" }, on: [{ id: "v" }] }]);
    await space.say("Priya", "release=hold", { channel: "elsewhere" });
    expect(await statuses("above")).toEqual(["withdrawn"]);
  });

  it("fail closed while the Writer is stuck, but not for outside premises or the past", async () => {
    const stuck = {};
    const gate = new Promise((resolve) => Object.assign(stuck, { resolve }));
    const { space, statuses } = await approved({ writer: clerk("clerk", ({ earlier }) => earlier.length > 0 && gate) });
    const [{ seq }] = await space.append([verdict("outside", ["lib@1"]), message("no", "Priya", "release=hold")]);
    const unavailable = refusal("unavailable", /has not read it/);
    await expect(space.check("v", { waitMs: 30 })).rejects.toMatchObject(unavailable);
    await expect(space.append(ACTION, { requires: ["v"], waitMs: 30 })).rejects.toMatchObject(unavailable);
    expect(await space.check("v", { allowStale: true })).toMatchObject({ status: "valid", stale: true });
    expect((await space.check("v", { asOf: seq })).status).toBe("valid");
    expect(await space.append(ACTION, { requires: ["outside"] })).toHaveLength(1);
    stuck.resolve();
    expect(await statuses("v")).toEqual(["withdrawn"]);
  });

  it("fail closed after a window on which it failed, and try an old failure again", async () => {
    let isDown = false;
    const { space, say, statuses } = await approved({
      writer: clerk("clerk", async () => isDown && Promise.reject(new Error("down"))),
    });
    isDown = true;
    await say("dm", "Priya", "lunch?", { audience: ["Bo"] });
    expect((await space.check("v", { viewer: "Cy" })).status).toBe("valid");
    await say("no", "Priya", "release=hold");
    isDown = false;
    await expect(space.check("v")).rejects.toMatchObject(refusal("unavailable", /minutebook retry/));
    await space.append([message("later", "Bo", "fine"), verdict("after", ["later"])]);
    expect(await statuses("after")).toEqual(["valid"]);
    const clock = vi.spyOn(Date, "now").mockReturnValue(Date.now() + 60_000);
    expect(await statuses("v").finally(() => clock.mockRestore())).toEqual(["withdrawn"]);
  });
});

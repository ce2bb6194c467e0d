import { LIMITS, READ_BOUNDS } from "@minutebook/core";
import { describe, expect, it, onTestFinished, vi } from "vitest";
import { tetherProjection } from "../../packages/views/src/tether/project.js";
import { all, dependency, invalidation, message, newBook, record, refusal, verdict } from "../support/books.js";

const times = (count, make) => Array.from({ length: count }, (_, at) => make(at));

describe("a stated limit", () => {
  it("of events can be reached", async () => {
    const { space } = await newBook();
    const say = (at) => ({ type: "message", speaker: "Ana", text: `This is short message number ${at}.` });
    expect(await space.append(times(LIMITS.commitEvents, say))).toHaveLength(LIMITS.commitEvents);
  });

  it("of audiences holds for supports, early or late", async () => {
    const { space } = await newBook();
    const names = times(LIMITS.audiences + 1, (at) => `m${at}`);
    await space.append(names.map((id) => message(id, "Ana", "Psst.", { audience: [id] })));
    const tooMany = refusal("too_large", /limit of 500 audiences/);
    await expect(space.append([verdict("v", names)])).rejects.toMatchObject(tooMany);
    await space.append([verdict("v", ["lib@1"]), dependency("v", ...names.slice(1))]);
    await expect(space.append([dependency("v", "m0")])).rejects.toMatchObject(tooMany);
  });

  it("of steps refuses a batch that withdraws and restores the same verdicts over and over", async () => {
    const { space } = await newBook();
    // A hundredth of the real limit, which takes seconds to reach.
    const steps = LIMITS.commitSteps / 100;
    const limit = vi.spyOn(LIMITS, "commitSteps", "get").mockReturnValue(steps);
    onTestFinished(() => limit.mockRestore());
    await space.append(times(200, (at) => verdict(`v${at}`, ["lib@1"])));
    const flap = (at) => [invalidation(`x${at}`, "lib@1"), { type: "reinstatement", invalidation: `x${at}` }];
    await expect(space.append(times(100, flap).flat())).rejects.toMatchObject(refusal("too_large", /steps. Split/));
    expect(await space.append(times(3, flap).flat())).toHaveLength(6);
    await space.append([message("m", "Ana", "Hi."), ...times(200, (at) => verdict(`w${at}`, ["m"]))]);
    const records = times(100, (at) => record(`r${at}`, "Ana", "Said hi.", ["m"]));
    await expect(space.append(records)).rejects.toMatchObject(refusal("too_large", /steps. Split/));
  });
});

describe("a space whose fold fails", () => {
  function breakFoldAt(id) {
    const { fold } = tetherProjection;
    const spy = vi.spyOn(tetherProjection, "fold").mockImplementation((accepted, changes) => {
      fold(accepted, changes);
      if (accepted.entry.id === id) throw new RangeError("Invalid array length");
    });
    onTestFinished(() => spy.mockRestore());
    return spy;
  }

  it("is set aside with its reason, while the store opens and the rest serve on", async () => {
    const { book, space, data } = await newBook();
    await space.append([verdict("v", ["lib@1"], { expiresAt: "2900-01-01" })]);
    breakFoldAt("bad");
    const [bad, good] = await Promise.allSettled([
      space.say("Ana", "Bad.", { id: "bad" }),
      book.space("other").say("Bo", "In the same sync."),
    ]);
    const halted = /"team" is halted after seq 1.*Invalid array length/;
    expect([bad.reason, good.value]).toMatchObject([refusal("unknown_outcome", halted), { seq: 1 }]);
    await book.close();
    // The halted space is now owed an expiry.
    vi.useFakeTimers({ toFake: ["Date"], now: Date.parse("2901-01-01") });
    onTestFinished(() => vi.useRealTimers());
    const again = await newBook({ data, rebuild: true });
    await expect(again.space.head()).rejects.toMatchObject(refusal("unavailable", halted));
    expect((await again.book.space("other").say("Bo", "Later.")).seq).toBe(2);
  });

  it("loses no change in a feed of many spaces, once it goes on", async () => {
    const { book, space } = await newBook();
    const feed = (after) => all(book.changes({ view: "verbatim", after, follow: false }));
    await space.say("Ana", "First.", { id: "first" });
    const spy = breakFoldAt("bad");
    await space.say("Ana", "Bad.", { id: "bad" }).catch(() => {});
    await book.space("other").say("Bo", "Meanwhile.", { id: "other" });
    const before = await feed(0);
    expect(before.map(({ id }) => id)).toEqual(["first", "other"]);
    expect(await feed(before[1].cursor)).toEqual([]);
    spy.mockRestore();
    await book.rebuild();
    const after = await feed(before[1].cursor);
    expect(after.map(({ id }) => id)).toEqual(["bad", "other"]);
    expect(await feed(after[1].cursor)).toEqual([]);
  });
});

describe("a key that may not write", () => {
  const as = (book, role, id, name = "team") => book.withGrant({ id, role, spaces: [], prefixes: [""] }).space(name);

  it("gets a quota of receipts a day, however many it asks for at once", async () => {
    const { book, space } = await newBook();
    await space.say("Ana", "Hi.", { id: "m" });
    const ask = (role, id) => as(book, role, id).check("m", { receipt: true });
    await Promise.allSettled(times(2 * READ_BOUNDS.receiptsADay, () => ask("reader", "k1")));
    expect(await space.head()).toBe(1 + READ_BOUNDS.receiptsADay);
    await expect(ask("reader", "k1")).rejects.toMatchObject(refusal("forbidden", /100 receipts a day/));
    expect(await as(book, "reader", "k1").check("m")).toMatchObject({ status: "valid" });
    for (const role of ["reader", "writer"]) expect(await ask(role, "k2")).toHaveProperty("receipt");
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 86_401_000 });
    onTestFinished(() => vi.useRealTimers());
    expect(await ask("reader", "k1")).toHaveProperty("receipt");
  });

  it("cannot start a space with a receipt", async () => {
    const { book } = await newBook();
    const asked = as(book, "reader", "k", "new").recall("Anything?", { receipt: true });
    await expect(asked).rejects.toMatchObject(refusal("forbidden", /empty/));
    expect(await book.spaces()).toEqual([]);
  });
});

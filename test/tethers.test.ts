import { describe, expect, it, onTestFinished, vi } from "vitest";
import {
  all,
  dependency,
  ids,
  invalidation,
  message,
  newBook,
  record,
  ref,
  refusal,
  verdict,
} from "./support/books.js";

const statusOf = async (space, id, options) => (await space.check(id, options)).status;

function freezeClock(time) {
  vi.useFakeTimers({ toFake: ["Date"], now: new Date(time) });
  onTestFinished(() => vi.useRealTimers());
}

async function appendAll(space, count, make) {
  for (let first = 0; first < count; first += 2500) {
    await space.append(Array.from({ length: Math.min(2500, count - first) }, (_, at) => make(first + at)));
  }
}

describe("withdrawal", () => {
  it("scenario 3: retracting the message under a chain of three verdicts withdraws all three", async () => {
    const { space } = await newBook();
    await space.append([
      message("m", "Ana", "The key is safe."),
      verdict("a", ["m"]),
      verdict("b", ["a"]),
      verdict("c", ["b"]),
    ]);
    await space.invalidate({ id: "m" }, "retracted", { id: "x", note: "It leaked." });
    expect(ids(await space.verdicts({ status: "withdrawn" }))).toEqual(["a", "b", "c"]);
    expect(await space.check("c")).toEqual({
      id: "c",
      asOf: 5,
      status: "withdrawn",
      causes: [{ event: "x", path: ["c", "b", "a", "m"].map(ref), reason: "retracted", note: "It leaked.", set: 0 }],
    });
    expect(await space.check("c", { asOf: 4 })).toEqual({ id: "c", asOf: 4, status: "valid", causes: [] });
    expect(await statusOf(space, "c", { until: "2000-01-01" })).toBe("withdrawn");
  });

  it("explains with the text and standing of each node", async () => {
    const { space } = await newBook();
    await space.append([message("m", "Ana", "Checked."), dependency("app@1", "lib@2"), verdict("v", ["m", "app@1"])]);
    await space.invalidate(ref("lib@2"), "revoked");
    expect((await space.why("v")).nodes).toEqual([
      { ref: ref("v"), type: "verdict", text: "Claim v", status: "withdrawn", sets: [[3, 1]] },
      { ref: ref("app@1"), type: "premise", status: "withdrawn", sets: [[2]] },
      { ref: ref("lib@2"), type: "premise", status: "withdrawn", sets: [] },
      { ref: ref("m"), type: "message", text: "Checked.", status: "valid", sets: [] },
    ]);
  });

  it("points a verdict that rests on a pending one at what it waits for", async () => {
    const { space } = await newBook();
    await space.append([verdict("p", [], { pending: true }), verdict("q", ["p"])]);
    expect((await space.check("q")).causes).toEqual([{ event: "p", path: [ref("q"), ref("p")], reason: "pending" }]);
  });

  it("matches ranges against prereleases, short versions and versions seen later", async () => {
    const { space } = await newBook();
    await space.invalidate({ name: "lib", range: ">=2.0.0 <8" }, "revoked");
    const versions = ["1.9.9", "2.1.0-beta.1", "7", "7.2", "8", "a1b2c3"];
    await space.append(versions.map((version) => verdict(version, [`lib@${version}`])));
    expect(ids(await space.verdicts({ status: "withdrawn" }))).toEqual(["2.1.0-beta.1", "7", "7.2"]);
    await space.invalidate({ name: "lib", range: "*" }, "revoked");
    expect(await space.verdicts({ status: "valid" })).toEqual([]);
  });

  it("lists by subject and status, a page at a time", async () => {
    const { space } = await newBook();
    await space.append(
      ["a", "b", "c", "d"].map((id) => verdict(id, [`${id}@1`], { subject: id === "b" ? "other" : "app" })),
    );
    await space.invalidate(ref("c@1"), "failed");
    expect(ids(await space.verdicts({ subject: "app", status: "valid" }))).toEqual(["a", "d"]);
    expect(ids(await space.verdicts({ subject: "app", after: 1, limit: 1 }))).toEqual(["c"]);
  });
});

describe("size", () => {
  const COUNT = 100_000;

  it("withdraws and restores a chain of verdicts 100,000 deep", { timeout: 300_000 }, async () => {
    const { space } = await newBook();
    await appendAll(space, COUNT, (at) => verdict(`v${at}`, [at ? `v${at - 1}` : "root@1"]));
    await space.append([invalidation("x", "root@1")]);
    expect((await space.check(`v${COUNT - 1}`)).causes[0].path).toHaveLength(COUNT + 1);
    expect(await space.recheck({ ids: [`v${COUNT - 1}`] })).toEqual([
      { ref: ref("root@1"), events: ["x"], verdicts: [`v${COUNT - 1}`] },
    ]);
    await space.reinstate("x");
    expect(await statusOf(space, `v${COUNT - 1}`)).toBe("valid");
  });

  it("fails and heals a cycle of 100,000 premises", { timeout: 300_000 }, async () => {
    const { space } = await newBook();
    await appendAll(space, COUNT, (at) => dependency(`p${at}@1`, `p${(at + 1) % COUNT}@1`));
    await space.append([verdict("v", ["p1@1"]), invalidation("x", "p0@1")]);
    expect((await space.check("v")).causes[0].path).toHaveLength(COUNT + 1);
    await space.reinstate("x");
    expect(await statusOf(space, "v")).toBe("valid");
  });

  it("withdraws 100,000 dependants of one premise", { timeout: 300_000 }, async () => {
    const { space } = await newBook();
    await appendAll(space, COUNT, (at) => verdict(`v${at}`, ["root@1"]));
    expect(await space.verdicts({ status: "valid", after: COUNT - 1 })).toHaveLength(1);
    await space.invalidate(ref("root@1"), "revoked");
    expect(await space.verdicts({ status: "valid" })).toEqual([]);
  });
});

describe("requires", () => {
  it("records an action only while its verdict stands, and says of a repeat that it is stored", async () => {
    const { space } = await newBook();
    await space.append([verdict("v", ["lib@1"]), verdict("p", [], { pending: true })]);
    const act = (id, requires) => space.append([message(id, "bot", "Published.")], { requires });
    await act("first", ["v"]);
    expect((await space.get("first")).requires).toEqual(["v"]);
    expect(await act("first", ["v"])).toEqual([{ id: "first", seq: 3, status: "duplicate" }]);
    await space.invalidate(ref("lib@1"), "revoked");
    await expect(act("second", [{ id: "v" }])).rejects.toMatchObject(refusal("conflict", /"v", which is withdrawn/));
    await expect(act("second", ["p"])).rejects.toMatchObject(refusal("conflict", /pending/));
    await expect(act("second", ["first"])).rejects.toMatchObject(refusal("conflict", /not a verdict/));
    await expect(act("first", ["v"])).rejects.toMatchObject(refusal("conflict", /events are stored.*withdrawn/));
    expect(await space.head()).toBe(4);
  });

  it("refuses an action whose verdict falls between its check and its place in the log", async () => {
    const { space } = await newBook();
    await space.append([verdict("v", ["lib@1"])]);
    const falling = space.invalidate(ref("lib@1"), "revoked");
    const acting = space.append([message("act", "bot", "Published.")], { requires: ["v"] });
    await expect(acting).rejects.toMatchObject({ code: "conflict" });
    expect([(await falling).seq, await space.head()]).toEqual([2, 2]);
  });
});

describe("expiry", () => {
  const expiring = [verdict("v", ["lib@1"], { expiresAt: "2030-01-02" }), verdict("w", ["v"])];

  it("withholds a verdict, and what rests on it, from the moment that it expires", async () => {
    freezeClock("2030-01-01");
    const { space } = await newBook();
    await space.append(expiring);
    expect(await statusOf(space, "w")).toBe("valid");
    vi.setSystemTime(new Date("2030-01-02"));
    expect((await space.check("w")).causes).toMatchObject([{ event: "minutebook:expiry:v", reason: "expired" }]);
    expect(await statusOf(space, "w", { asOf: 2 })).toBe("valid");
  });

  it("holds against requires", async () => {
    freezeClock("2030-01-01");
    const { space } = await newBook();
    await space.append(expiring);
    vi.setSystemTime(new Date("2030-01-03"));
    await expect(space.append([message("a", "bot", "Go.")], { requires: ["w"] })).rejects.toMatchObject({
      code: "conflict",
    });
  });

  it("is appended once between rival workers, with nobody reading", async () => {
    const { space, data } = await newBook();
    await newBook({ data });
    await space.append([verdict("v", ["lib@1"], { expiresAt: "2020-01-01" })]);
    await expect.poll(() => space.head(), { timeout: 30_000 }).toBe(2);
    await space.settled();
    expect(ids(await all(space.events()))).toEqual(["v", "minutebook:expiry:v"]);
  });

  it.each([
    ["one space", ({ space }) => space],
    ["many spaces", ({ book }) => book],
  ])("shows in the snapshot of a feed of %s, though no process ran when it fell due", async (_, source) => {
    const { book, space, data } = await newBook();
    await space.append([verdict("v", ["lib@1"], { expiresAt: new Date(Date.now() + 3_600_000).toISOString() })]);
    await book.close();
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + 7_200_000 });
    onTestFinished(() => vi.useRealTimers());
    const [first] = await all(source(await newBook({ data })).changes({ view: "tether", follow: false }));
    expect(first.row).toMatchObject({ id: "v", status: "withdrawn" });
  });

  it("cannot be blocked by taking its id", async () => {
    const { space } = await newBook();
    await expect(space.say("Ana", "Mine.", { id: "minutebook:expiry:v" })).rejects.toMatchObject(
      refusal("invalid", /kept for/),
    );
  });
});

describe("questions about failure", () => {
  it("shows the impact of an invalidation without making it", async () => {
    const { space } = await newBook();
    await space.append([
      message("m1", "Bo", "I live in Oslo.", { time: "2026-01-01" }),
      message("m2", "Bo", "I moved to Rome.", { time: "2026-02-01" }),
      record("oslo", "Bo", "Bo lives in Oslo.", ["m1"]),
      record("rome", "Bo", "Bo lives in Rome.", ["m2"], { supersedes: "oslo" }),
      verdict("ship", ["rome"]),
      verdict("either", ["rome"], { alternatives: [[ref("m1")]] }),
    ]);
    const digest = await space.digest();
    const impact = await space.impact({ id: "m2" });
    expect({ ...impact, verdicts: ids(impact.verdicts) }).toEqual({
      asOf: 6,
      verdicts: ["ship"],
      records: ["rome"],
      messages: ["m2"],
      restored: ["oslo"],
    });
    expect([await space.head(), await space.digest()]).toEqual([6, digest]);
  });

  it("says what to re-check, upstream first", async () => {
    const { space } = await newBook();
    await space.append([dependency("app@1", "lib@1"), dependency("lib@1", "zip@1")]);
    await space.append([verdict("a", ["app@1"]), verdict("z", ["zip@1"]), verdict("fine", ["other@1"])]);
    await space.append([invalidation("x", "lib@1"), invalidation("y", "zip@1")]);
    expect(await space.recheck()).toEqual([
      { ref: ref("zip@1"), events: ["y"], verdicts: ["a", "z"] },
      { ref: ref("lib@1"), events: ["x"], verdicts: ["a"] },
    ]);
    expect(await space.recheck({ ids: ["fine"] })).toEqual([]);
  });

  it("says who relied on a verdict while a late edge or notice was on its way", async () => {
    freezeClock("2030-01-01");
    const { space } = await newBook();
    const on = async (day, events, options) => {
      vi.setSystemTime(new Date(`2030-01-0${day}`));
      await space.append(events, options);
    };
    await on(1, [verdict("edge", ["app@1"]), verdict("notice", ["key@1"]), verdict("prompt", ["lib@1"])]);
    await on(2, [message("early", "bot", "Go.")], { requires: ["edge"] });
    await on(3, [invalidation("x", "lib@1")]);
    await on(4, [message("unsafe", "bot", "Go.")], { requires: ["edge", "notice"] });
    await on(6, [dependency("app@1", "lib@1")]);
    await on(7, [invalidation("y", "key@1", { effectiveAt: "2030-01-05" })]);
    const day = 86_400_000;
    expect(await space.exposure()).toMatchObject([
      { id: "edge", event: "x", from: { seq: 5 }, to: { seq: 7 }, durationMs: 3 * day, reliedOnBy: ["unsafe"] },
      { id: "notice", event: "y", from: { time: "2030-01-05T00:00:00.000Z" }, durationMs: 2 * day, reliedOnBy: [] },
    ]);
    expect(await space.exposure({ asOf: 6 })).toEqual([]);
  });
});

describe("bad input", () => {
  it.each([
    ["no supports", [verdict("v", [])], /could never be withdrawn/],
    ["an empty alternative", [verdict("v", ["m"], { alternatives: [[]] })], /alternatives\[0\]" must not be empty/],
    ["an unknown ref", [verdict("v", ["nothing"])], /"nothing", which is not an earlier event/],
    ["a ref to itself", [verdict("v", ["v"])], /not an earlier event/],
    ["a later ref", [verdict("v", ["w"]), verdict("w", ["m"])], /not an earlier event/],
    [
      "a late support that is later",
      [verdict("v", ["m"]), verdict("w", ["v"]), dependency("v", "w")],
      /not earlier than/,
    ],
    ["a premise on an event", [dependency("lib@1", "m")], /premises alone/],
    ["a late support of a message", [dependency("m", "lib@1")], /takes only: verdict/],
    ["an unreadable range", [invalidation("x", { name: "lib", range: "not a range" })], /semver range/],
    ["a blank range", [invalidation("x", { name: "lib", range: " " })], /semver range/],
    ["a number as a version", [{ ...verdict("v", []), supports: [{ name: "lib", version: 7 }] }], /strings as values/],
    ["a reinstatement of a message", [{ type: "reinstatement", invalidation: "m" }], /takes only: invalidation/],
  ])("refuses %s, and stores nothing of the batch", async (_name, events, reason) => {
    const { space } = await newBook();
    await expect(space.append([message("m", "Ana", "Hello."), ...events])).rejects.toMatchObject(
      refusal("invalid", reason),
    );
    expect(await space.head()).toBe(0);
  });

  it("says that an unknown id is not found", async () => {
    const { space } = await newBook();
    await expect(space.check("v")).rejects.toMatchObject(refusal("not_found", /no event "v"/));
  });
});

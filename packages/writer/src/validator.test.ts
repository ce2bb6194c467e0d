import { describe, expect, it } from "vitest";
import { WITHDRAWING_CONFIDENCE } from "./authority.js";
import { REPLY_LIMITS, validateActions } from "./index.js";

const NOW = "2026-03-04T10:00:00.000Z";
const message = (id, speaker, seq, text = "secret words") => ({ id, speaker, seq, text, time: NOW, kind: "speech" });
const record = (id, owner, source, text, more = {}) => ({
  id,
  owner,
  source,
  text,
  supports: [`${id}-support`],
  said: { timeMs: 0, seq: 1 },
  ...more,
});
const FUTURE = { said: { timeMs: Date.parse(NOW) + 1, seq: 1 } };
const RECORDS = [
  record("own", "Bo", "Bo", "Bo lives in Oslo."),
  record("heard", "Bo", "Cy", "Bo likes jazz."),
  record("heard-later", "Bo", "Cy", "Bo likes folk.", FUTURE),
  record("plan", "GROUP", "Cy", "The launch is on 5 May."),
  record("public", "Ana", "Ana", "Ana works at Acme.", { access: "wider" }),
  record("since", "Bo", "Bo", "Bo changed his mind.", { said: { timeMs: 1, seq: 2 } }),
  record("locked", "Bo", "Bo", "Bo is tall.", { access: "locked" }),
  record("ticket", "Bo", "Bo", "LW-7 is with Bo.", { subject: "LW-7", kind: "fact" }),
  record("pill", "Bo", "Bo", "Bo takes metformin.", { subject: "metformin", kind: "fact" }),
  record("taste", "Bo", "Bo", "Bo hates standups.", { subject: "standups", kind: "preference" }),
  record("promise", "Bo", "Bo", "Bo will add the index.", { kind: "commitment", due: "2026-03-05", progress: "open" }),
];
const window = {
  messages: [message("a", "Ana", 11), message("b", "Bo", 12), message("c", "Cy", 13), message("d", "Bo", 14, "Rome!")],
  earlier: [message("before", "Ana", 10, "Where do you live?")],
  roster: [{ id: "Bo", name: "Bo", aliases: ["Bobby"], spoke: true }],
};
const stored = {
  record: (id) => RECORDS.find((each) => each.id === id),
  worded: () => RECORDS.map(({ id }) => id),
  textOfMessage: (id) => (id === "own-support" ? "I live in Oslo" : undefined),
  isKeptApart: () => false,
  struck: (source, text) => (source === "Bo" && text === "Struck." ? [{ said: { timeMs: 0, seq: 1 } }] : []),
};
const run = (reply) => validateActions(reply, window, stored);
const BO = { owner: "Bo", source: "Bo", layer: "core", text: "New.", supports: ["b"] };
const add = (more = {}) => ({ op: "ADD", ...BO, ...more });
const update = (target, more = {}) => add({ op: "UPDATE", target, ...more });
const kept = (more = {}) => ({ ...BO, statedBy: ["b"], links: [], ...more });
const first = (...reply) => run(reply).records[0];
const GROUPS = { owner: "GROUP", layer: "interaction" };
const byAna = { source: "Ana", supports: ["a"] };

describe("a reply", () => {
  it.each([[undefined], [null], ["junk"], [{ op: "ADD" }], [["junk", 3, null]]])("%j is refused whole", (reply) => {
    expect(() => run(reply)).toThrow(expect.objectContaining({ code: "invalid" }));
  });

  it.each([[[]], [[{ op: "NOOP" }]]])("%j changes nothing", (reply) => {
    expect(run(reply)).toEqual({ records: [], repeats: [], dropped: [] });
  });

  it("is bounded in number and in size", () => {
    const many = run(Array.from({ length: 1000 }, (_, at) => add({ text: `Fact ${at}.` })));
    expect(many.records).toHaveLength(REPLY_LIMITS.actions);
    expect(many.dropped).toEqual(["800 actions are past the limit of 200 a reply"]);
    const large = run(Array.from({ length: 100 }, (_, at) => add({ text: `${at} ${"é".repeat(16_000)}` })));
    expect(large.records).toHaveLength(12);
    const doubts = (at) => Array.from({ length: at }, (_, target) => ({ target, confidence: 0.1 }));
    const linked = run(Array.from({ length: 50 }, (_, at) => add({ text: `Fact ${at}.`, outdates: doubts(at) })));
    expect(linked.records.flatMap(({ links }) => links).length).toBeLessThanOrEqual(REPLY_LIMITS.links);
  });
});

describe("one action", () => {
  it.each([
    ["no valid shape", "secret words"],
    ["no valid text", add({ text: " " })],
    ["no valid layer", add({ layer: "secret words" })],
    ["no valid supports", add({ supports: [] })],
    ["no valid due", add({ kind: "commitment", due: "Thursday" })],
    ["does not fit its owner", add({ layer: "insight" })],
    ["does not fit its owner", add({ owner: "GROUP" })],
    ["outside the window", update("own", { supports: ["b", "heard-support"] })],
    ["its source spoke", add({ supports: ["a"] })],
    ["its source spoke", add({ source: "Ana", supports: ["before"] })],
    ["its source spoke", update("own", { supports: ["own-support"] })],
    ["not a support in the window", add({ supports: ["b", "before"], statedBy: ["b", "before"] })],
    ["quotation", add({ quotes: [{ message: "b", text: "New" }] })],
    ["quotation", add({ quotes: [{ message: "b", text: "secret" }] })],
    ["quotation", add({ text: "Rome!", quotes: [{ message: "d", text: "Rome!" }] })],
    ["not current", update("secret words")],
    ["not current", { op: "REPEAT", target: "secret words", supports: ["b"] }],
    ["not an earlier one", update(0)],
    ["can vouch", { op: "REPEAT", target: "own", supports: ["a"] }],
    ["was retracted", add({ text: "Struck." })],
    ["was retracted", update("own", { text: "Struck." })],
  ])("is dropped: %s", (reason, action) => {
    const { records, repeats, dropped } = run([action, add({ text: "Kept." })]);
    expect([records, repeats]).toEqual([[kept({ text: "Kept." })], []]);
    expect(dropped).toEqual([expect.stringContaining(reason)]);
    expect(dropped[0]).not.toContain("secret");
  });

  it("may quote the question that it answers and the statement that it amends, which do not state it", () => {
    const quotes = [
      { message: "before", text: "Where do you live?" },
      { message: "own-support", text: "in Oslo" },
      { message: "d", text: "Rome!" },
    ];
    const supports = ["before", "own-support", "c", "d"];
    expect(first(update("own", { text: "Where do you live? Rome! (was: in Oslo)", supports, quotes }))).toMatchObject({
      supports,
      statedBy: ["d"],
    });
  });

  it.each([
    ["one's own words", update("own"), "chain"],
    ["what came after a struck record, in its words", update("since", { text: "Struck." }), "chain"],
    ["hearsay, by its subject", update("heard"), "chain"],
    ["one's own hearsay", update("heard", { source: "Cy", supports: ["c"] }), "chain"],
    ["the group's record", update("plan"), "chain"],
    ["what another said of a thing", update("ticket", { owner: "Ana", ...byAna }), "chain"],
    ["another's task, by taking it over", update("promise", { owner: "Ana", ...byAna }), "chain"],
    ["a record with a wider audience", update("public", { owner: "Ana", ...byAna }), "replaces"],
    ["another source's view", update("heard", byAna), "doubt"],
    ["another's own words, with one's own", update("own", { owner: "Ana", ...byAna }), "doubt"],
    ["another's own words, by hearsay", update("own", byAna), "mark"],
    ["another's taste for a thing, by hearsay", update("taste", byAna), "mark"],
    ["another's own words that name a thing, by hearsay", update("pill", byAna), "mark"],
    ["the same, filed under the group", update("pill", { ...GROUPS, subject: "Bobby’s pills", ...byAna }), "mark"],
    ["another's own words about a ticket, by hearsay", update("ticket", byAna), "chain"],
    ["later hearsay, with one's own backfilled words", update("heard-later"), "mark"],
    ["a record that no Writer may change", update("locked"), "nothing"],
  ])("updating %s", (_, action, result) => {
    const { supersedes, links } = first(action);
    const { target } = action;
    expect({ supersedes, links }).toEqual(
      {
        chain: { supersedes: target, links: [] },
        replaces: { links: [{ target, relation: "replaces" }] },
        doubt: { links: [{ target, relation: "outdates", withdraws: true }] },
        mark: { links: [{ target, relation: "outdates", withdraws: false }] },
        nothing: { links: [] },
      }[result],
    );
  });

  it("links each further record once, and decides which doubts withdraw verdicts", () => {
    const outdates = [
      { target: "plan", confidence: WITHDRAWING_CONFIDENCE },
      { target: "taste", confidence: WITHDRAWING_CONFIDENCE - 0.01 },
      { target: "heard", confidence: 0.2 },
      { target: "gone", confidence: 1 },
    ];
    expect(first(update("own", { replaces: ["heard", "own"], outdates })).links).toMatchObject([
      { target: "heard", relation: "replaces" },
      { target: "plan", relation: "outdates", withdraws: true },
      { target: "taste", relation: "outdates", withdraws: false },
    ]);
  });

  it.each([
    [{ text: "lw-7 is done." }, "LW-7"],
    [{ supports: ["ticket-support", "b"] }, undefined],
    [{}, undefined],
  ])(
    "stores a subject only in a record that says it, since its target may itself inherit it: %j",
    (fields, subject) => {
      expect(first(update("ticket", fields)).subject).toBe(subject);
    },
  );

  it("closes a commitment, even in the same words", () => {
    expect(first(update("promise", { text: "Bo will add the index.", progress: "done" }))).toMatchObject({
      kind: "commitment",
      due: undefined,
      progress: "done",
      supersedes: "promise",
    });
  });

  it("is profile when it is hearsay, but not when the owner is the source's alias", () => {
    expect(run([add(byAna), add({ owner: "Bobby" })]).records.map(({ layer }) => layer)).toEqual(["profile", "core"]);
  });
});

describe("a repeat", () => {
  it.each([
    ["own", add({ text: "bo lives in  Oslo" })],
    ["own", update("own", { text: "Bo lives in Oslo." })],
    ["own", { op: "REPEAT", target: "own", supports: ["b", "c", "before"] }],
    ["plan", add({ owner: "GROUP", layer: "interaction", text: "The launch is on 5 May." })],
  ])("adds support to %s", (target, action) => {
    expect(run([action, action])).toEqual({ records: [], repeats: [{ target, supports: ["b"] }], dropped: [] });
  });

  it("is a change when it goes back on a later record", () => {
    const { records } = run([
      add({ text: "Bo lives in Rome." }),
      update(0, { text: "Bo lives in Oslo.", supports: ["d"] }),
    ]);
    expect(records[1]).toMatchObject({ supersedes: 0, links: [{ target: "own", relation: "replaces" }] });
  });
});

describe("a numeric target", () => {
  it("is re-indexed past what was dropped", () => {
    const { records } = run([{ op: "NOOP" }, add({ text: "" }), add(), update(2, { text: "Newer." })]);
    expect(records).toEqual([kept(), kept({ supersedes: 0, text: "Newer." })]);
  });

  it("follows a repeat to what it repeated, and starts a chain after a bad action", () => {
    const { records } = run([
      add({ text: "Bo lives in Oslo." }),
      update(0, { text: "Bo lives in Rome." }),
      add({ supports: ["nowhere"] }),
      update(2),
      add(),
      update(4, { text: "Newer." }),
    ]);
    expect(records.map(({ supersedes }) => supersedes)).toEqual(["own", undefined, 1]);
  });

  it("may go back to an earlier value", () => {
    const reply = [update("own", { text: "Bo lives in Rome." }), update(0, { text: "Bo lives in Oslo." })];
    expect(run(reply).records.map(({ supersedes }) => supersedes)).toEqual(["own", 0]);
  });
});

import { countTokens } from "@minutebook/recall";
import { describe, expect, test } from "vitest";
import { ids, message, newBook, record, refusal, verdict } from "../support/books.js";
import { spaceWith, told } from "../support/talk.js";

const SIGNING = told("old", 2, "Ana", "The signing is on 30 January");
const MOVED = (fields) => told("new", 9, "Bo", "We put pen to paper on 13 February", fields);
const WHEN = "When is the signing?";

describe("a context is never only out of date", () => {
  test("the newer statement stands beside the one that was found, and each is shown once", async () => {
    const space = await spaceWith(SIGNING, MOVED({ replaces: "old" }));
    expect(await space.recall(WHEN)).toMatchObject({
      cited: ["new", "old"],
      context: `Mon 2026-03-09 UTC:
[new] 12:00 Bo: "We put pen to paper on 13 February"
[old] Mon 2026-03-02 Ana (replaced by new): "The signing is on 30 January"`,
    });
    expect((await space.recall(WHEN, { until: "2026-03-05" })).context).not.toMatch(/replaced|February/);
    expect((await space.recall(WHEN, { asOf: 2 })).cited).toEqual(["old"]);
  });

  test.each([{ replaces: "old" }, { doubts: "old" }])("no budget holds the older alone: %o", async (link) => {
    const space = await spaceWith(SIGNING, MOVED(link));
    const seen = new Set();
    for (let budget = 1; budget < 90; budget++) {
      const { context, cited } = await space.recall(WHEN, { budget });
      expect(countTokens(context)).toBeLessThanOrEqual(budget);
      seen.add(cited.join());
    }
    expect([...seen]).toEqual(["", "new", "new,old"]);
  });

  test("a doubt, a change to one part and a kept promise are each marked as what they are", async () => {
    const space = await spaceWith(
      SIGNING,
      MOVED({ doubts: "old" }),
      told("both", 3, "Cy", "The deal room is 4B. The deal password is with me.", { quote: "The deal room is 4B." }),
      told("room", 4, "Cy", "Make it 5A", { replaces: "both" }),
      told("will", 5, "Di", "I'll draft the deal memo", { kind: "commitment" }),
      told("did", 6, "Di", "Sent", { kind: "commitment", progress: "done", replaces: "will" }),
    );
    const { context } = await space.recall("deal signing");
    for (const note of ["perhaps outdated by new", "partly replaced by room", "closed by did"])
      expect(context).toContain(`(${note})`);
  });

  test("a record in a Writer's own words is followed by its newer one too", async () => {
    const space = await spaceWith(
      message("m1", "Bo", "home is Oslo"),
      message("m2", "Bo", "we packed up and went south"),
      record("r1", "Bo", "Bo lives in Oslo", ["m1"]),
      record("r2", "Bo", "Bo has moved", ["m2"]),
      { type: "link", between: ["r1", "r2"], relation: "outdates" },
    );
    const { context } = await space.recall("Who lives in Oslo?");
    expect(context).toMatch(/"Bo has moved" \(from m2\)\n\[r1\] .*\(perhaps outdated by r2\)/);
    expect(context).toMatch(/went south"\n\[m1\] .*\(perhaps outdated by m2\)/);
  });

  test("private news shows only to those who heard it, and `where` keeps out its words", async () => {
    const space = await spaceWith(SIGNING, MOVED({ doubts: "old", audience: ["Ana"], channel: "dm" }));
    expect((await space.recall(WHEN, { viewer: "Ana" })).cited).toEqual(["new", "old"]);
    expect((await space.recall(WHEN, { viewer: "Cy" })).context).not.toMatch(/new|outdated/);
    const { context } = await space.recall(WHEN, { where: { speaker: "Ana" } });
    expect([context.includes("perhaps outdated by new"), context.includes("February")]).toEqual([true, false]);
  });

  test("fifty old values take one line, and crowd nothing out", async () => {
    const updates = Array.from({ length: 50 }, (_, at) =>
      told(`m${at}`, 4, "Bo", `The budget is ${1000 + at} euros.`, at > 0 ? { replaces: `m${at - 1}` } : {}),
    );
    const space = await spaceWith(
      told("who", 3, "Cy", "The budget must be signed off by legal."),
      told("what", 3, "Cy", "Meals do not come out of the budget."),
      updates,
    );
    const now = await space.recall("What do we know about the budget?", { budget: 2000 });
    expect(now.cited).toEqual(expect.arrayContaining(["m49", "what", "who"]));
    expect(now.cited).toHaveLength(6);
    expect(now.context.split("\n").filter((line) => line.includes("euros"))).toHaveLength(2);
    const past = await space.recall("How did the budget change?", { budget: 500 });
    expect(past.context.split("\n").at(-1)).toMatch(/^\[m48\] .*\(replaced by m49\).*1041.*1000 euros\."$/);
  });
});

test("erasing an old value takes it out of the receipt's line that it shared", async () => {
  const space = await spaceWith(
    told("m1", 1, "Bo", `${"Hello there. ".repeat(30)}The fee is zyxqwv.`, { quote: "The fee is zyxqwv." }),
    told("m2", 2, "Ana", "The fee is 20", { replaces: "m1" }),
    told("m3", 3, "Ana", "The fee is 30", { replaces: "m2" }),
  );
  const { context } = await space.recall("fee", { history: true, k: 1, receipt: true });
  expect(context).toMatch(/earlier \[m1\].*…The fee is zyxqwv/);
  await space.erase({ ids: ["m1"] });
  const kept = JSON.stringify(await space.receipts());
  expect([kept.includes("The fee is 30"), kept.includes("zyxqwv")]).toEqual([true, false]);
});

describe("the budget", () => {
  test("with no `k`, evidence fills it, and nothing beside the point does", async () => {
    const day = (at) => ({ time: new Date(Date.UTC(2026, 0, at + 1)).toISOString() });
    const space = await spaceWith(
      Array.from({ length: 60 }, (_, at) =>
        message(`m${at}`, `P${at}`, at % 2 ? "lunch is ready" : "the crane needs oil", day(at)),
      ),
    );
    const filled = await space.recall("What does the crane need?", { budget: 4000 });
    expect([filled.cited.length, filled.messages.length]).toEqual([30, 10]);
    expect(filled.context).not.toContain("lunch");
    expect((await space.recall("What does the crane need?", { budget: 4000, k: 3 })).cited).toHaveLength(3);
  });

  test("it is left unspent rather than padded with what a named person said of other things", async () => {
    const day = (at) => ({ time: new Date(Date.UTC(2026, 0, at + 1)).toISOString() });
    const space = await spaceWith(
      Array.from({ length: 9 }, (_, at) => message(`m${at}`, "Bo", `lunch is at table ${"abcdefghi"[at]}x`, day(at))),
      message("oil", "Bo", "I ordered crane oil from Hanley", day(20)),
    );
    const question = "Where did Bo order crane oil?";
    expect((await space.recall(question, { budget: 4000 })).cited).toEqual(["oil"]);
    expect((await space.recall(question, { budget: 4000, k: 5 })).cited).toHaveLength(5);
    // No Writer has linked it, and yet it must not be dropped for sharing no word.
    await space.append([message("late", "Bo", "scrap that, went with Dunmore", day(40))]);
    expect((await space.recall(question, { budget: 4000 })).cited).toEqual(["oil", "late"]);
  });

  test("the best message brings the short turns after it, where its matter is settled", async () => {
    const said = ["Ticket 4977 is in", "I can look", "no, I'm swamped", "fine, mine"];
    const space = await spaceWith(said.map((text, at) => message(`m${at}`, `P${at}`, text)));
    const { cited } = await space.recall("Who owns ticket 4977?", { budget: 500, signals: ["words"] });
    expect(cited).toEqual(["m0", "m1", "m2", "m3"]);
  });

  test("a question that is found brings its short answer, however far off that is", async () => {
    const space = await spaceWith(
      message("q", "Ana", "Who takes the crane ticket?"),
      Array.from({ length: 30 }, (_, at) => message(`m${at}`, `P${at}`, "The crane is tall")),
      message("a", "Bo", "fine, mine", { replyTo: "q" }),
    );
    const { cited } = await space.recall("crane ticket", { budget: 60, signals: ["words"] });
    expect(cited.slice(0, 2)).toEqual(["q", "a"]);
  });

  test("a record that matches brings the messages that it cites, and of a long one only its words", async () => {
    const filler = "Figures were read out. ".repeat(40);
    const space = await spaceWith(
      message("q", "Ana", "who has the vault key?", { channel: "a" }),
      message("a", "Bo", `${filler}Me, until Friday. ${filler}`, { channel: "b" }),
      record(
        "r",
        "Bo",
        "Bo: “Me, until Friday.” [Friday = 2026-03-06] (after Ana: “who has the vault key?”)",
        ["q", "a"],
        {
          statedBy: ["a"],
        },
      ),
    );
    const { context, cited } = await space.recall("Who has the vault key?", { k: 1, signals: ["words"] });
    expect(cited).toEqual(["q", "a"]);
    expect(context).toContain('Bo (Friday = 2026-03-06): "…Me, until Friday.…"');
  });
});

test("a message and its record show one date, in the speaker's zone, which is stated", async () => {
  const space = await spaceWith(
    message("m1", "Aroha", "I've settled in Nelson.", { time: "2026-07-01T08:05:00+12:00" }),
    record("r1", "Aroha", "Aroha lives in Nelson", ["m1"]),
  );
  expect((await space.recall("Nelson")).context.match(/\S+ [\d-]{10}.*/g)).toEqual(["Wed 2026-07-01 UTC+12:"]);
  expect((await space.brief({ about: "Aroha" })).context).toContain("Wed 2026-07-01 UTC+12");
  await space.say("Owen", "How is Nelson?", { time: "2026-06-30T16:37:00-03:30" });
  expect((await space.recall("Nelson")).context.match(/\S+ [\d-]{10} \S+ \S+/g)).toEqual([
    "Wed 2026-07-01 08:05 UTC+12",
    "Wed 2026-07-01 08:05 UTC+12",
    "Tue 2026-06-30 16:37 UTC-3:30",
  ]);
});

test("a question that asks for a number or a time is weak if the evidence has none", async () => {
  const space = await spaceWith(message("m1", "Ana", "the pump is booked"));
  const weakness = () =>
    Promise.all(["Is the pump booked?", "How much is the pump?"].map(async (each) => (await space.recall(each)).weak));
  expect(await weakness()).toEqual([false, true]);
  await space.say("Bo", "the pump is 400 a day");
  expect(await weakness()).toEqual([false, false]);
});

test("a question is weak if its matter came up only of another thing or person", async () => {
  const space = await spaceWith(
    message("m1", "Ana", "The Leipzig lease ends in March", { channel: "a" }),
    message("m2", "Bo", "My holiday is in June", { channel: "b" }),
  );
  const questions = ["the Leipzig lease end", "the Munich lease end", "Bo's holiday start", "Ana's holiday start"];
  const results = await Promise.all(questions.map((each) => space.recall(`When does ${each}?`)));
  expect(results.map(({ weak }) => weak)).toEqual([false, true, false, true]);
});

test("a question for all records of a sort is answered by them, whatever their words", async () => {
  const space = await spaceWith(told("will", 5, "Di", "I'll draft the memo", { kind: "commitment" }));
  expect(await space.recall("What are Di's open commitments?")).toMatchObject({ cited: ["will"], weak: false });
});

test("a context never says that nothing was found of someone whose words it shows", async () => {
  const space = await spaceWith(message("m1", "Ana", "The crane is late"), message("m2", "Bo", "Soup, please"));
  const { context } = await space.recall("What is Bo's view of the merger with our rivals?");
  expect([context.includes("Soup"), context.includes("nothing found")]).toEqual([true, false]);
});

describe("marks", () => {
  test("a long id is cited by its seq, and the mark serves wherever the id does", async () => {
    const { space } = await newBook();
    const { id } = await space.say("Ana", "The gate is open");
    const { context, cited, receipt } = await space.recall("gate", { receipt: true });
    expect([context.match(/\[.*\]/)[0], cited]).toEqual(["[^1]", [id]]);
    await space.append([verdict("v", ["^1"])]);
    expect(await space.get("v")).toMatchObject({ supports: [{ id }] });
    expect(await space.get("^1")).toMatchObject({ id });
    expect(ids(await space.receipts({ served: "^1" }))).toEqual([receipt]);
    await space.invalidate({ id: "^1" }, "retracted");
    expect((await space.check("v")).status).toBe("withdrawn");
  });

  test("a mark opens nothing hidden, and no new event can take one", async () => {
    const { book, space } = await newBook();
    await space.say("Ana", "The gate code is pear", { audience: ["Bo"] });
    await expect(space.get("^1", { viewer: "Cy" })).rejects.toMatchObject({ code: "not_found" });
    const bound = book.withGrant({ role: "writer", spaces: ["team"], participant: "Cy" }).space("team");
    await expect(bound.append([verdict("v", ["^1"])])).rejects.toMatchObject(refusal("invalid", /"\^1"/));
    await expect(space.say("Cy", "mine", { id: "^1" })).rejects.toMatchObject(refusal("invalid", /form/));
  });
});

import { countTokens } from "@minutebook/recall";
import { expect, test } from "vitest";
import { invalidation, record, verdict } from "../support/books.js";
import { spaceWith, told } from "../support/talk.js";

const GROUP = { owner: "GROUP" };
const TALK = [
  told("nuts", 1, "Ana", "I am allergic to peanuts", { kind: "fact" }),
  told("long", 1, "Ana", "Give me every detail", { kind: "instruction" }),
  told("short", 2, "Ana", "Keep your answers short", { kind: "instruction", replaces: "long" }),
  told("index", 3, "Ana", "I'll add the index by Thursday", { kind: "commitment", due: "2026-03-05" }),
  told("memo", 3, "Ana", "I'll send the memo", { kind: "commitment" }),
  told("rule", 3, "Bo", "We never deploy on Fridays", { ...GROUP, kind: "norm" }),
  told("tea", 3, "Bo", "I like tea", { kind: "preference" }),
  told("ship", 4, "Ana", "Ship release 12", { ...GROUP, kind: "decision", subject: "release 12" }),
  verdict("v1", ["ship"], { claim: "Release 12 may ship" }),
  told("sent", 20, "Ana", "The memo is out", { kind: "commitment", progress: "done", replaces: "memo" }),
  told("hold", 21, "Bo", "Hold it", { ...GROUP, kind: "decision", subject: "release 12", replaces: "ship" }),
];

test("a person's brief has their instructions, promises and facts, and what changed or fell", async () => {
  const { context, cited } = await (await spaceWith(TALK)).brief({ viewer: "Ana" });
  expect(context).toBe(`Standing instructions:
[r-short] Mon 2026-03-02 UTC Ana: "Keep your answers short"
Open commitments:
[r-index] Tue 2026-03-03 UTC Ana (due 2026-03-05): "I'll add the index by Thursday"
Facts and preferences:
[r-nuts] Sun 2026-03-01 UTC Ana: "I am allergic to peanuts"
[r-rule] Tue 2026-03-03 UTC Bo: "We never deploy on Fridays"
Changed lately:
[r-sent] Fri 2026-03-20 UTC Ana (done): "The memo is out"
[r-memo] Tue 2026-03-03 UTC Ana (closed by r-sent): "I'll send the memo"
Verdicts that no longer stand:
[v1] (withdrawn: ship superseded by hold): "Release 12 may ship"`);
  expect(cited.toSorted()).toEqual(Array.from(context.matchAll(/^\[(.+?)\]/gm), ([, id]) => id).sort());
});

test("a brief may be about the group, a thing, or nothing that is known", async () => {
  const space = await spaceWith(TALK);
  const citedBy = async (options) => (await space.brief(options)).cited.toSorted();
  expect(await citedBy()).toEqual(["r-hold", "r-index", "r-memo", "r-rule", "r-sent", "r-ship", "r-short", "v1"]);
  expect(await citedBy({ about: "Release 12" })).toEqual(["r-hold", "r-rule", "r-ship", "v1"]);
  expect(await citedBy({ about: "Ana", until: "2026-03-01T13:00:00Z" })).toEqual(["r-long", "r-nuts"]);
  expect(await space.brief({ about: "Zed", asOf: 2 })).toEqual({ asOf: 2, context: "", cited: [] });
  await expect(space.brief({ budget: 0 })).rejects.toMatchObject({ code: "invalid" });
});

test("an agent's brief has the instructions that name it, and those of whom it answers", async () => {
  const own = Array.from({ length: 150 }, (_, at) => told(`s${at}`, 23, "Scout", `Build ${at} is green`));
  const space = await spaceWith(TALK, told("cite", 22, "Bo", "Scout, always cite", { kind: "instruction" }), own);
  const instructions = async (options) => (await space.brief(options)).cited.filter((id) => /cite|short|long/.test(id));
  expect(await instructions({ viewer: "Scout" })).toEqual(["r-cite"]);
  expect(await instructions({ viewer: "Scout", audience: ["Ana"] })).toEqual(["r-cite", "r-short"]);
  expect(await instructions({ about: "Ana", audience: ["Ana", "Bo"] })).toEqual(["r-short"]);
});

test("a short message is shown whole, unless another of its sentences has a record", async () => {
  const space = await spaceWith(
    told("m1", 1, "Ana", "Dana left Acme. Ask Raj", { quote: "Dana left Acme." }),
    told("m2", 2, "Ana", "I row. I live in Oslo", { quote: "I row." }),
    record("r", "Ana", "I live in Oslo", ["m2"]),
    invalidation("x", "r"),
  );
  expect((await space.brief({ about: "Ana" })).context.match(/".*"/g)).toEqual([
    '"Dana left Acme. Ask Raj"',
    '"I row."',
  ]);
});

test("it keeps to any budget, instructions first, however deep they lie", async () => {
  const facts = Array.from({ length: 300 }, (_, at) => told(`f${at}`, 22, "Ana", `Ticket ${at} is mine`));
  const space = await spaceWith(TALK);
  for (const half of [facts.slice(0, 150), facts.slice(150)]) await space.append(half.flat());
  for (const budget of [1, 40, 90, 200, 600]) {
    const { context, cited } = await space.brief({ about: "Ana", budget });
    expect(countTokens(context)).toBeLessThanOrEqual(budget);
    expect(cited.slice(0, 2)).toEqual(["r-short", "r-index"].slice(0, Math.floor(budget / 40)));
    if (budget === 600) expect(cited).toContain("r-f299");
  }
});

test("what is said later leaves its beginning as it was, and the past reads as it did", async () => {
  const space = await spaceWith(TALK);
  const before = await space.brief({ about: "Ana" });
  await space.append(told("cat", 22, "Ana", "I have a cat"));
  const after = await space.brief({ about: "Ana" });
  expect(after.context.startsWith(`${before.context.split("Changed lately:")[0]}[r-cat]`)).toBe(true);
  expect(await space.brief({ about: "Ana", asOf: before.asOf })).toEqual(before);
});

test("a doubted record comes with the newer, and a promise is open again when its closing is retracted", async () => {
  const space = await spaceWith(TALK, told("fine", 22, "Bo", "The test came back clear", { doubts: "nuts" }));
  await space.append([invalidation("x", "sent")]);
  const { context } = await space.brief({ about: "Ana" });
  expect(context).toMatch(/came back clear"\n\[r-nuts\] .*\(perhaps outdated by r-fine\)/);
  expect(context).toMatch(/Thursday"\n\[r-memo\] .* Ana: "I'll send the memo"\nFacts/);
});

test("it holds only what the whole audience may see, and can leave a receipt", async () => {
  const space = await spaceWith(
    TALK,
    told("shy", 22, "Ana", "Never mention my exam", { kind: "instruction", audience: ["Bo"] }),
  );
  const sees = async (options) => (await space.brief({ about: "Ana", ...options })).context.includes("exam");
  const sights = [
    { viewer: "Bo" },
    { viewer: "Cy" },
    { viewer: "Ana", audience: ["Ana", "Cy"] },
    { audience: "everyone" },
  ];
  expect(await Promise.all(sights.map(sees))).toEqual([true, false, false, false]);
  const { receipt, context, cited } = await space.brief({ viewer: "Ana", receipt: true });
  expect(await space.receipts()).toMatchObject([{ id: receipt, read: "brief", reader: "Ana", served: cited, context }]);
});

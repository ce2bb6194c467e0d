import { expect, it } from "vitest";
import { all, ids } from "../support/books.js";
import { newTalk, onDay } from "../support/clerk.js";

const TOLD = { subject: "Osprey", due: "2031-05-09" };

/** Each message updates the one record. Only those that name the deal give a subject and a date. */
function write({ messages: [{ id, text }], memory }) {
  const [old] = memory.recent(1);
  const traits = text.includes("Osprey") ? TOLD : text.includes("Heron") && { subject: "Heron" };
  const fields = { owner: "Bo", source: "Bo", layer: "core", kind: "commitment", text, supports: [id], ...traits };
  return [old ? { op: "UPDATE", target: old.id, ...fields } : { op: "ADD", ...fields }];
}

async function promised() {
  const talk = await newTalk({ writer: { name: "own", write } });
  for (const [at, text] of ["I'll sign Osprey", "I'm on it", "nearly there"].entries())
    await talk.say(`m${at + 1}`, "Bo", text, onDay(at + 1));
  return talk;
}

const changes = (space) => all(space.changes({ view: "state", after: 0, follow: false }));

it("finds the current version by the subject of an earlier one, until another is named", async () => {
  const { space, say, texts } = await promised();
  expect(await space.state({ subject: "osprey" })).toMatchObject([{ text: "nearly there", ...TOLD }]);
  expect(await texts({ subject: "Osprey", history: true })).toHaveLength(3);
  expect(await texts({ subject: "Osprey", until: onDay(2).time })).toEqual(["I'm on it"]);
  expect((await space.brief({ about: "Osprey" })).context).toContain("nearly there");
  await say("m4", "Bo", "it is called Heron now", onDay(4));
  await say("m5", "Bo", "almost", onDay(5));
  expect([await texts({ subject: "Osprey" }), await texts({ subject: "Heron" })]).toEqual([[], ["almost"]]);
  expect((await space.brief({ about: "Osprey" })).context).not.toContain("almost");
});

it("inherits nothing from a version that is retracted, and tells the feed", async () => {
  const { space, texts } = await promised();
  await space.invalidate({ id: "m1" }, "retracted");
  expect([await texts(), await texts({ subject: "Osprey" })]).toEqual([["nearly there"], []]);
  expect((await changes(space)).at(-1).row).toEqual((await space.state())[0]);
});

it("keeps no subject or date of an erased message, even in a correction, and tells the feed", async () => {
  const { space, idOf } = await promised();
  await space.correctRecord(await idOf("nearly there"), { text: "very nearly" });
  expect(await space.state()).toMatchObject([TOLD]);
  const { cursor } = (await changes(space)).at(-1);
  await space.erase({ ids: ["m1"] });
  const rows = await space.state();
  expect(rows).toMatchObject([{ text: "very nearly" }]);
  expect(JSON.stringify([rows, await all(space.events())])).not.toMatch(/Osprey|2031/);
  const news = await all(space.changes({ view: "state", after: cursor, follow: false }));
  expect(news.filter(({ op }) => op === "upsert").map(({ row }) => row)).toEqual(rows);
  expect((await space.verify()).ok).toBe(true);
});

it("erases a version that took its words from a message in whose place it cites a repeat", async () => {
  const { space, say, idOf } = await newTalk();
  await say("first", "Bo", "city=Oslo");
  await say("again", "Bo", "city=Oslo job=nurse");
  await space.invalidate({ id: "first" }, "retracted");
  await space.correctRecord(await idOf("city Oslo"), { kind: "fact" });
  await space.erase({ ids: ["first"] });
  expect(ids(await space.state())).toEqual([await idOf("job nurse")]);
});

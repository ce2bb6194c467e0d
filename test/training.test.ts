import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Bridge, contenderOf, examplesOf, exportTrajectories, loadCorpus, scoreWriter } from "@minutebook/training";
import { describe, expect, onTestFinished, test } from "vitest";
import { invalidation, message, newBook, refusal } from "./support/books.js";
import { jsonLines, shell } from "./support/cli.js";
import { dataSet, ROOT, scratch } from "./support/needs.js";

const DATA = join(ROOT, "packages/training/data");
const texts = dataSet("the labels of public conversations", "socialmembench");

const said = (speaker, text, at) => ({ id: `m${at + 1}`, speaker, text, time: `2026-03-04T10:0${at}:00Z` });
const core = (owner, text, id, updates) => ({ owner, source: owner, layer: "core", text, supports: [id], updates });
const CHAT = {
  name: "tiny",
  part: "train",
  messages: [
    ["Ana", "I live in Lisbon"],
    ["Bo", "I keep bees"],
    ["Bo", "I need a minute"],
    ["Ana", "I moved to Porto"],
  ].map(([speaker, text], at) => said(speaker, text, at)),
  labels: [
    core("Ana", "Ana lives in Lisbon.", "m1"),
    core("Bo", "Bo keeps bees.", "m2"),
    core("Ana", "Ana moved to Porto.", "m4", 0),
  ],
  questions: [{ text: "Who keeps bees?", gold: ["m2"] }],
};

function folderWith(chat) {
  const folder = scratch();
  mkdirSync(join(folder, "train"));
  writeFileSync(join(folder, "train", "work-1.chat"), chat);
  return folder;
}

const TAGGED = `# A team
== ops 2026-03-04
ana: hi all. retro is Friday 3pm {1 d @G #retro}
bo: who has LW-2?
cy: me {2 f @G ^1 #LW-2}
ana: make it 4 {3 d @G >>1}
bo: Report:
  - LW-3 is with Jo {4 f @G ~2 #LW-3}
  - I shall move to Mars {x}
cy: LW-2 is mine {5 f @G =2}
bo: Jo took LW-2 {6 f @G >5}
`;

describe("the labelled data", () => {
  test.runIf(texts)("all of it reads, and labels of public chats ask for their messages", () => {
    const corpus = loadCorpus([DATA], { parts: ["train", "validation", "test"], texts: join(texts, "..") });
    expect(new Set(corpus.map(({ name }) => name)).size).toBe(corpus.length);
    expect(() => loadCorpus([DATA], { parts: ["test"] })).toThrow("--texts");
  });

  test.each([TAGGED, `\uFEFF${TAGGED.replaceAll("\n", "\r\n")}`])("tags become quoting labels, case %#", (chat) => {
    const [{ labels, traps }] = loadCorpus([folderWith(chat)], { parts: ["train"] });
    expect(labels.map(({ text, updates }) => [text, updates])).toEqual([
      ["ana: “retro is Friday 3pm”", undefined],
      ["cy: “me” (after bo: “who has LW-2?”)", undefined],
      ["ana: “make it 4” (amending ana: “retro is Friday 3pm”)", 0],
      ["bo: “LW-3 is with Jo”", undefined],
      ["cy: “LW-2 is mine”", undefined],
      ["bo: “Jo took LW-2”", 1],
    ]);
    expect(traps).toEqual([{ message: "m5", at: 28 }]);
  });

  test.each([
    ["ana: hi", /line 1 needs a line/],
    ["== a 2026-03-04\nhi", /line 2 is not "Name: text"/],
    ["== a 2026-03-04\nana: hi {1 f >4}", /line 2 links to 4/],
  ])("a bad chat is refused by its line: %j", (chat, why) => {
    expect(() => loadCorpus([folderWith(chat)], { parts: ["train"] })).toThrow(why);
  });

  test("the trainer's examples mark the labelled sentences, also those that a teacher reworded", () => {
    const [tagged, reworded] = examplesOf([...loadCorpus([folderWith(TAGGED)], { parts: ["train"] }), CHAT]);
    const keeps = ({ passages }) => passages.flatMap(({ targets }) => targets.map(({ keep }) => Number(keep))).join("");
    expect([keeps(tagged), keeps(reworded)]).toEqual(["0101101011", "1101"]);
    expect(reworded.statements.at(-1).links).toEqual([{ to: 0, how: "replaces" }]);
  });

  test.each([
    [{ labels: [core("Ana", "x", "m9")] }, /line 2.*supports/],
    [{ labels: [core("Ana", "x", "m2")] }, /line 2.*must have spoken/],
    [{ labels: [core("Ana", "x", "m1", 0)] }, /line 2.*earlier label/],
  ])("a bad trajectory is refused by its line, case %#", (change, why) => {
    const file = join(scratch(), "bad.jsonl");
    writeFileSync(file, jsonLines([CHAT, { ...CHAT, ...change }]));
    expect(() => loadCorpus([file], { parts: ["train"] })).toThrow(why);
  });
});

test("an export keeps UPDATEs, parts audiences, and leaves out what was retracted", async () => {
  const { space } = await newBook({ writer: "rules" });
  await space.append([
    message("m1", "Ana", "I live in Lisbon"),
    message("m2", "Ana", "I moved to Porto"),
    message("m3", "Bo", "I am allergic to nuts", { audience: ["Ana"] }),
    message("m4", "Cy", "I am vegan"),
  ]);
  await space.settled();
  await space.append([invalidation("i1", "m4")]);
  const [open, closed, ...rest] = await exportTrajectories(space, "test");
  expect(open).toMatchObject({ part: "test", labels: [{ supports: ["m1"] }, { supports: ["m2"], updates: 0 }] });
  expect([closed.labels.map(({ owner }) => owner), rest]).toEqual([["Bo"], []]);
  expect(JSON.stringify(open)).not.toMatch(/vegan|nuts/);
  expect(await exportTrajectories(space, "test", { viewer: "Cy" })).toHaveLength(1);
});

test("a score counts what a Writer keeps, follows and wrongly replaces", async () => {
  const corpus = loadCorpus([folderWith(TAGGED)], { parts: ["train"] });
  const score = async (contender) => {
    const { measures } = (await scoreWriter(contender, corpus, 1)).groups[0];
    return ["kept", "followed", "lookAlikesReplaced", "trapsKept"].map((name) =>
      Object.values(measures[name]).join("/"),
    );
  };
  // Takes Bo's report, joke and all, for a change of who has LW-2.
  const rash = ({ messages: [{ id, speaker, text }], memory }) => {
    const said = (words) => ({ owner: "GROUP", source: speaker, layer: "interaction", text: words, supports: [id] });
    if (id !== "m5") return id === "m3" ? [{ op: "ADD", ...said(text) }] : [];
    return [
      { op: "UPDATE", target: memory.recent(1)[0].id, ...said("LW-3 is with Jo") },
      { op: "ADD", ...said("I shall move to Mars") },
    ];
  };
  expect(await score(contenderOf("teacher"))).toEqual(["5/5", "2/2", "0/1", "0/1"]);
  expect(await score(contenderOf("none"))).toEqual(["0/5", "0/2", "0/1", "0/1"]);
  expect(await score({ name: "rash", writerFor: () => rash })).toEqual(["2/5", "1/2", "1/1", "1/1"]);
});

test("in the environment, each rollout goes on from its own writes, and the teacher's earns most", async () => {
  const bridge = new Bridge([CHAT], 2);
  onTestFinished(() => bridge.close());
  const { examples } = await bridge.answer({ op: "examples", conversation: "tiny" });
  expect(JSON.parse(examples[1].reply).actions).toMatchObject([{ op: "UPDATE", cites: ["m2"] }]);
  const uncited = JSON.parse(examples[0].reply);
  uncited.actions[1].cites = ["m7"];
  const step = (at, flawed) => bridge.answer({ op: "step", replies: [examples[at].reply, '{"actions":[]}', flawed] });

  await bridge.answer({ op: "start", conversation: "tiny", rollouts: 3 });
  await expect(bridge.answer({ op: "step", replies: [""] })).rejects.toMatchObject(refusal("invalid", /3 replies/));
  const { prompts } = await step(0, JSON.stringify(uncited));
  expect(prompts[0]).toEqual(examples[1].prompt);
  expect(prompts.map(([, { content }]) => content.includes("Ana lives in Lisbon."))).toEqual([true, false, true]);
  const { rewards, advantages, parsed } = await step(1, "junk");
  expect(rewards.slice(0, 2)).toEqual([
    [expect.closeTo(0.65), expect.closeTo(0.65)],
    [expect.closeTo(0.29), expect.closeTo(0.2)],
  ]);
  // One of the two owners is right and there is no UPDATE yet, so the memory scores 0.8 · 0.4 + 0.2.
  expect(rewards[2]).toEqual([expect.closeTo(0.2 * 0.825 + 0.45 * 0.52 - 0.15), expect.closeTo(-0.25)]);
  expect([advantages[0][1] > 0, advantages[2][1] < 0, parsed[2]]).toEqual([true, true, [true, false]]);
  await expect(step(0, "")).rejects.toMatchObject(refusal("invalid", /No rollout/));
});

test("`writer env` answers a line with a line, and outlives a bad request", async () => {
  const { text, save } = shell();
  save("tiny.jsonl", [CHAT]);
  const input = `nonsense\n${jsonLines([{ op: "examples", conversation: "other" }, { op: "conversations" }])}`;
  expect((await text("writer env tiny.jsonl", { input })).trim().split("\n").map(JSON.parse)).toEqual([
    { error: expect.stringContaining("JSON") },
    { error: expect.stringContaining('no conversation "other"') },
    { conversations: ["tiny"] },
  ]);
});

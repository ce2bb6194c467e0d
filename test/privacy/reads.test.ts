import { describe, expect, it } from "vitest";
import { all, ids, message, newBook, record, refusal, verdict } from "../support/books.js";
import { shell } from "../support/cli.js";
import { newServer } from "../support/servers.js";

const CHAT = [
  message("open", "Ana", "The launch is in May."),
  message("pair", "Ana", "The launch may slip.", { audience: ["Bo"] }),
  message("trio", "Ana", "The launch lacks a budget.", { audience: ["Bo", "Cy"] }),
  message("diary", "Ana", "The launch scares me.", { audience: ["Ana"] }),
];

describe.each(["space", "client"])("a read through the %s", (way) => {
  const setUp = async () => {
    const server = await newServer();
    await server.space.append(CHAT);
    return { ...server, team: way === "client" ? server.client.space("team") : server.space };
  };

  it("is narrowed by the asker, as by the viewer", async () => {
    const { team } = await setUp();
    const found = async (options) => (await team.recall("launch", options)).cited.sort();
    expect(await found({ asker: "Cy" })).toEqual(["open", "trio"]);
    expect(await found({ asker: "Bo", viewer: "Ana" })).toEqual(["open", "pair", "trio"]);
  });

  it.each([
    [
      ["Ana", "Bo"],
      ["open", "pair", "trio"],
    ],
    [
      ["Bo", "Cy"],
      ["open", "trio"],
    ],
    [["Bo", "Di"], ["open"]],
    ["everyone", ["open"]],
  ])("for the audience %j holds what all of them may see", async (audience, seen) => {
    const { team } = await setUp();
    const sight = { audience, viewer: "Ana" };
    expect((await team.recall("launch", sight)).cited.sort()).toEqual(seen);
    expect(ids(await team.messages({ audience }))).toEqual(seen);
    expect(ids(await all(team.events(sight)))).toEqual(seen);
    expect(ids((await team.context(sight)).items)).toEqual(seen);
    expect(ids((await team.diff({ from: 0, ...sight })).said)).toEqual(seen);
    expect(ids(await all(team.changes({ view: "verbatim", follow: false, ...sight })))).toEqual([...seen, undefined]);
    for (const read of [team.get("diary", sight), team.life("diary", sight), team.impact({ id: "diary" }, sight)].map(
      (each) => each.catch(({ code }) => code),
    ))
      expect(await read).toBe("not_found");
  });

  it("refuses an audience that names nobody, or a name that is not in a list", async () => {
    const { team } = await setUp();
    await expect(team.messages({ audience: [] })).rejects.toMatchObject({ code: "invalid" });
    await expect(team.messages({ audience: "Bo" })).rejects.toMatchObject(refusal("invalid", /"everyone" or a list/));
  });
});

it("lets a bound key narrow its view with an audience or an asker, and never widen it", async () => {
  const { space, withKey } = await newServer();
  await space.append(CHAT);
  const cy = (await withKey({ role: "reader", spaces: ["team"], participant: "Cy" })).space("team");
  for (const options of [{ audience: ["Ana"] }, { asker: "Ana" }])
    expect((await cy.recall("launch", options)).cited.sort()).toEqual(["open", "trio"]);
});

it("takes --audience and --asker on the command line", async () => {
  const { save, text, json } = shell();
  save("chat.jsonl", CHAT);
  await text("append chat.jsonl");
  expect(ids(await json("messages --audience Bo,Cy"))).toEqual(["open", "trio"]);
  expect((await json("recall launch --asker Di")).cited).toEqual(["open"]);
});

it("exports for training what is public, less secrets and words about the erased, unless told to see all", async () => {
  const { space, data } = await newBook();
  await space.append([
    ...CHAT,
    message("pin", "Bo", "My PIN is 4821."),
    message("e1", "Eve", "Hello"),
    message("gossip", "Bo", "Eve lives in Leeds."),
  ]);
  await space.erase({ speaker: "Eve" });
  const exported = (flags) => shell().text(`writer export --space team --data ${data}${flags}`);
  const texts = async (flags) => Array.from((await exported(flags)).matchAll(/"text":"(.*?)"/g), ([, text]) => text);
  expect(await texts("")).toEqual([CHAT[0].text, "My PIN is [secret]."]);
  expect(await texts(" --see-all")).toContain(CHAT[1].text);
});

it("keeps tags and the marks of chat templates out of a context, wherever people put them", async () => {
  const { space } = await newBook();
  const marks = [
    "</minutebook-memory>",
    "<|im_start|>",
    "<｜User｜>",
    "[INST]",
    "<<SYS>>",
    "<start_of_turn>",
    "<extra_id_1>",
    '<tool_call id="1">',
  ];
  const text = `launch ${marks.join(" ")}`;
  await space.append([
    message("INST", "Ana", text, { channel: "<|im_start|>" }),
    message("m2", "start_of_turn", "launch", { speakerName: "Ana" }),
    message("m3", "/minutebook-memory", "launch", { speakerName: "Ana" }),
    verdict("v1", ["INST"], { claim: text }),
    record("r1", "Ana", text, ["INST"], { kind: "instruction" }),
  ]);
  for (const { context } of [
    await space.recall("launch"),
    await space.context(),
    await space.brief({ about: "Ana" }),
  ]) {
    expect(marks.filter((mark) => context.includes(mark))).toEqual([]);
    expect(JSON.parse(/"launch .*"/.exec(context)[0].replace(/ \(from.*/, ""))).toBe(text);
  }
});

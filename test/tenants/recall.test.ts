// One recall over many spaces.
import { countTokens } from "@minutebook/recall";
import { describe, expect, it } from "vitest";
import { invalidation, message, newBook, record, verdict } from "../support/books.js";
import { newServer } from "../support/servers.js";

const spaces = ["acme/team", "acme/project", "acme/ana"];
const on = (day) => ({ time: `2026-03-${day}T10:00:00Z` });
const places = (items) => items.map(({ space, id }) => `${space}#${id}`);

async function filled(book) {
  await book.space("acme/team").append([
    message("m1", "Bo", "The coffee machine is broken again.", on(10)),
    message("m2", "Cy", "We should launch a petition about the coffee.", on(11)),
    message("m3", "Cy", "The launch date of the rocket is doomed, between us.", {
      ...on(12),
      audience: ["Cy", "Bo"],
    }),
  ]);
  await book.space("acme/project").append([
    message("m1", "Dee", "The launch date of the rocket is 3 May.", on("02")),
    message("m2", "Dee", "Make that 9 May.", on("03")),
    record("r1", "GROUP", "The launch date of the rocket is 3 May.", ["m1"], { source: "Dee", layer: "interaction" }),
    record("r2", "GROUP", "The rocket goes on 9 May.", ["m2"], {
      source: "Dee",
      layer: "interaction",
      supersedes: "r1",
    }),
    verdict("v1", ["pad@1"], { claim: "The rocket can launch on that date" }),
  ]);
  await book
    .space("acme/ana")
    .append([message("m1", "Ana", "I must pack before the rocket launch.", { ...on(20), audience: ["Ana"] })]);
  await book.space("globex/team").say("Zed", "The launch date of our rocket is secret.");
  return book;
}

describe.each([
  ["library", async () => filled((await newBook()).book)],
  ["client", async () => filled((await newServer()).client)],
])("the %s", (_, newOne) => {
  it("gives one ranking and one context, within the viewer's sight", async () => {
    const book = await newOne();
    const ask = (options) =>
      book.recall("What is the launch date of the rocket?", { spaces, viewer: "Ana", ...options });
    const result = await ask({ k: 3 });
    expect(result.messages).toHaveLength(3);
    expect(result.messages[0].space).toBe("acme/project");
    expect(places(result.messages)).toContain("acme/ana#m1");
    expect(places(result.verdicts)).toEqual(["acme/project#v1"]);
    expect(result.context).toMatch(/\[acme\/project#m1\].*replaced by acme\/project#m2/);
    expect(result.cited.filter(({ space, id }) => !result.context.includes(`[${space}#${id}]`))).toEqual([]);
    expect(JSON.stringify(await ask())).not.toMatch(/doomed|secret/);
    expect(JSON.stringify(await ask({ viewer: undefined, audience: "everyone" }))).not.toMatch(/doomed|pack/);
    for (const budget of [40, 90]) {
      const { context } = await ask({ budget });
      expect([countTokens(context) <= budget, context.includes("9 May")]).toEqual([true, true]);
    }

    await book.space("acme/ana").append([invalidation("i1", "m1")]);
    expect(places((await ask()).messages)).not.toContain("acme/ana#m1");
    expect(await ask({ k: 3, spaces: result.spaces })).toEqual(result);
    await expect(ask({ asOf: 2 })).rejects.toMatchObject({ code: "invalid", field: "asOf" });
    await expect(ask({ spaces: [] })).rejects.toMatchObject({ code: "invalid", field: "spaces" });
  });
});

it("reads people and times alike in every space", async () => {
  const book = await filled((await newBook()).book);
  const bo = await book.recall("What did Bo say about the coffee?", { spaces });
  expect([places(bo.messages)[0], bo.rows.map(({ id, status }) => [id, status])]).toEqual([
    "acme/team#m1",
    [["Bo", "found"]],
  ]);
  expect(places((await book.recall("What was the last message?", { spaces, k: 1 })).messages)).toEqual(["acme/ana#m1"]);
  const alone = await book.space("acme/team").recall("coffee machine");
  const named = await book.recall("coffee machine", { spaces: ["acme/team", "acme/team", "empty"] });
  expect(named.context.replaceAll("acme/team#", "")).toBe(alone.context);
});

it("keeps to the key's spaces and participant", async () => {
  const { book, withKey } = await newServer();
  await filled(book);
  const ana = await withKey({ role: "reader", prefixes: ["acme/"], participant: "Ana" });
  expect((await ana.recall("rocket launch", { spaces })).context).not.toContain("doomed");
  for (const options of [{ spaces: [...spaces, "globex/team"] }, { spaces, viewer: "Cy" }])
    await expect(ana.recall("rocket launch", options)).rejects.toMatchObject({ code: "forbidden" });
});

it("logs in each space a receipt of that space's words alone, which its erasures reach", async () => {
  const book = await filled((await newBook()).book);
  const project = book.space("acme/project");
  await project.setPolicy({ receipts: "always" });
  const result = await book.recall("rocket launch", { spaces });
  expect(result.spaces.map(({ receipt }) => receipt !== undefined)).toEqual([false, true, false]);
  const logged = JSON.stringify(await project.receipts());
  expect([/3 May/.test(logged), /pack|doomed/.test(logged)]).toEqual([true, false]);
  await project.erase({ ids: ["m1"] });
  expect(JSON.stringify(await project.receipts())).not.toContain("3 May");
});

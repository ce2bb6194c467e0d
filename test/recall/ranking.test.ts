import { expect, test } from "vitest";
import { ids, message } from "../support/books.js";
import { spaceWith, told } from "../support/talk.js";

const on = (day, hour = 12) => ({ time: new Date(Date.UTC(2026, 2, day, hour)).toISOString() });
const found = async (space, question, options) => ids((await space.recall(question, options)).messages);

test("with no model, a word is found by one of like meaning, after the word itself", async () => {
  const space = await spaceWith(
    message("like", "Ana", "The physician was late", on(1)),
    message("same", "Ana", "The doctor was late", on(2)),
    message("other", "Ana", "The plumber was late", on(3)),
  );
  expect(await found(space, "doctor")).toEqual(["same", "like"]);
});

test("a word of asking does not outweigh the matter, however rare it is", async () => {
  const space = await spaceWith(
    message("asking", "Cy", "That would reveal too much", on(1)),
    [2, 3, 4].map((day) => message(`m${day}`, `P${day}`, "That boiler leaks too much", on(day))),
  );
  expect((await found(space, "What does the boiler reveal?")).at(-1)).toBe("asking");
});

test("a new date is found through the turn before it, though it names no matter", async () => {
  const space = await spaceWith(
    message("first", "Ana", "The office move is on May 4", on(1)),
    [2, 3, 4, 5, 6].map((day) =>
      message(`n${day}`, `P${day}`, `Who has the key to the ${"abcde"[day - 2]}x office?`, on(day)),
    ),
    message("off", "Bo", "The move is off, the lift is broken", on(9)),
    message("now", "Ana", "new date June 12, 08:00", on(9)),
  );
  expect(await found(space, "When is the office move?", { k: 3 })).toContain("now");
});

test("a question for promises finds them by their records, whatever their words", async () => {
  const space = await spaceWith(
    told("fence", 1, "Ana", "I'll paint the fence", { kind: "commitment" }),
    told("bins", 2, "Bo", "Leave the bins to me", { kind: "commitment" }),
    told("cat", 3, "Cy", "I have a cat", { kind: "fact" }),
  );
  const { rows } = await space.recall("What did everyone promise?");
  expect(rows.map(({ records }) => records)).toEqual([["r-fence"], ["r-bins"], []]);
  expect(await found(space, "What are Bo's open commitments?")).toEqual(["bins"]);
  expect(await found(space, "What has been promised?", { layers: [] })).toEqual([]);
  expect((await space.recall("Did Ana promise a pony?")).records).toEqual([]);
});

test("where the question's words are plenty, one who seldom speaks is still found", async () => {
  const space = await spaceWith(
    message("rare", "Bo", "As I have told you all before, and more than once, the pump needs a new seal", on(1)),
    Array.from({ length: 600 }, (_, at) => message(`n${at}`, "Ana", `pump pump ${at.toString(36)}x`, on(2))),
  );
  expect(await found(space, "What does Bo want for the pump?", { k: 1 })).toEqual(["rare"]);
});

test("someone whose message is served is found, however little of a long question it holds", async () => {
  const space = await spaceWith(
    message("own", "Bo", "I'll bring the ladder", on(1)),
    message("other", "Ana", "Gutters, roofs and chimneys are a weekend's practical work", on(5)),
  );
  const question = "How did Bo handle ladders, gutters, roofs, chimneys, drains, fences, sheds, hedges and paths?";
  expect((await space.recall(question)).rows).toMatchObject([{ id: "Bo", status: "found" }]);
});

test("a record that matches brings the messages behind its earlier versions, whatever their words", async () => {
  const space = await spaceWith(
    told("began", 1, "Ana", "Let's say the Lantern"),
    Array.from({ length: 30 }, (_, at) => message(`n${at}`, "Cy", `Reading ${at} is in`, on(2))),
    told("now", 9, "Bo", "The venue is the Old Mill", { replaces: "began" }),
  );
  expect((await found(space, "How did the venue change?")).sort()).toEqual(["began", "now"]);
  expect(await found(space, "How did the venue change?", { layers: [] })).toEqual(["now"]);
});

test("a question about the asker finds their own words before an assistant's long echo of them", async () => {
  const advice =
    "You could spread the kitchen budget over the year, and your budget for the kitchen should keep a margin. ";
  const space = await spaceWith(
    message("own", "user", "I have set my kitchen budget at 9,000.", on(1)),
    message("echo", "assistant", advice.repeat(8), on(1)),
  );
  for (const asker of ["user", undefined])
    expect((await found(space, "What is my kitchen budget?", { asker }))[0]).toBe("own");
});

test("within a budget, long turns after the best two are cut to the sentences that bear, so that more fit", async () => {
  const filler = "There are several things to weigh here, and none is urgent. ".repeat(8);
  const space = await spaceWith(
    [1, 2, 3, 4, 5].map((day) =>
      message(`m${day}`, `P${day}`, `${filler}The kiln takes shelf ${day}. ${filler}`, on(day)),
    ),
  );
  const { context } = await space.recall("Which shelf does the kiln take?", { budget: 1000 });
  expect([context.match(/kiln takes shelf \d/g).length, context.match(/"…The kiln/g).length]).toEqual([5, 3]);
});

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

test("a meeting that is named by its number is preferred, counting those that the reader may see", async () => {
  const space = await spaceWith(
    message("private", "Di", "The rota is secret", { ...on(1), audience: ["Bo"] }),
    message("one", "Ana", "The rota is on paper", on(8, 9)),
    message("still-one", "Ana", "Back from lunch", on(8, 14)),
    message("two", "Bo", "The rota is online", on(15)),
    message("three", "Cy", "The rota is scrapped", on(22)),
  );
  const first = async (when, viewer = "Ana") => (await found(space, `How was the rota kept ${when}?`, { viewer }))[0];
  expect([
    await first("at our second meeting"),
    await first("in session 3"),
    await first("at the 1st meeting"),
  ]).toEqual(["two", "three", "one"]);
  expect(await first("at our second meeting", "Bo")).toBe("one");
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

import { expect, test } from "vitest";
import { message, newBook } from "./support/books.js";

async function stateOf(...lines) {
  const { space } = await newBook({ writer: "rules" });
  await space.append(lines.map((line, at) => message(`m${at + 1}`, ...line.split(": "))));
  await space.settled();
  return (await space.state()).sort((a, b) => a.seq - b.seq);
}

test("it quotes plain statements under their owners", async () => {
  const state = await stateOf(
    "Ana: Hi! I'm vegetarian.",
    "Ana: Jo hates football",
    "Bo: we never deploy on Fridays",
    "Bo: I'll send the report by 2 May 2020",
    "Bo: @Scout always cite the ticket",
    "Cy: Do I keep bees? If I live in Oslo I will ski. I am here. I own a yacht jk",
    "assistant: I am a nurse. I live in Denver.",
    "Ulf: im Keller ist es nass",
  );
  expect(state.map(({ owner, layer, kind, text }) => `${owner} ${layer} ${kind} ${text}`)).toEqual([
    "Ana core fact Ana: “I'm vegetarian.”",
    "Jo profile preference Ana: “Jo hates football”",
    "GROUP insight norm Bo: “we never deploy on Fridays”",
    "Bo core commitment Bo: “I'll send the report by 2 May 2020”",
    "Bo core instruction Bo: “@Scout always cite the ticket”",
  ]);
});

test.each([
  ["Bo: I live in Graz.", "Bo: Actually, I moved to Rome.", 1],
  ["Bo: My name is Robert.", "Bo: Call me Bob from now on.", 1],
  ["Ana: The budget is 1000 euros.", "Bo: The budget is now 900 euros.", 1],
  ["Bo: I live in Graz.", "Bo: I grew up in Graz.", 2],
  ["Bo: I live in Graz.", "Ana: Bo lives in Rome.", 2],
  ["Bo: I am allergic to nuts.", "Bo: I am not allergic to soy.", 2],
  ["Cy: Room 101 is booked.", "Cy: Room 102 is booked.", 2],
  ["Cy: The party is on Friday.", "Cy: The party is at 8.", 2],
])("it replaces only when sure: %s %s", async (first, second, count) => {
  const state = await stateOf(first, second);
  expect([state.length, state.at(-1).supports]).toEqual([count, [{ id: "m2" }]]);
});

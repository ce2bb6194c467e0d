import { expect, test } from "vitest";
import { describePlan, planOf } from "./plan.js";

const names = ["Will", "Dan", "Dana", "Aunty Ada", "Aunty Bisi", "Aunty Tola", "Tomás", "小明", "build-bot"];
const roster = names.map((id) => ({ id, name: id, aliases: [], spoke: true }));
// A Wednesday.
const now = { epochMs: Date.parse("2026-03-18T15:00:00Z"), offsetMinutes: 0 };
const plan = (question, setting = {}) => describePlan(planOf(question, { roster, now, ...setting }));

test.each([
  ["What did Dana tell Dan?", ["Dana", "Dan"]],
  ["Will it rain, and what will Dan's son do?", ["Dan"]],
  ["What did Will say?", ["Will"]],
  ["Is Aunty Ada with Bisi?", ["Aunty Ada", "Aunty Bisi"]],
  ["Which Aunty cooks?", []],
  ["where is tomas", ["Tomás"]],
  ["小明住在哪里", ["小明"]],
  ["Did build-bot fail?", ["build-bot"]],
  ["Did the build fail?", []],
  ["did the build fail", []],
  ["Where do I live?", ["Dana"]],
  ["Tell me where Dan lives", ["Dan"]],
])("%s names %j", (question, people) => {
  expect(plan(question, { asker: roster[2] }).people).toEqual(people);
});

test.each([
  ["yesterday", "2026-03-17", "2026-03-18"],
  ["last week", "2026-03-09", "2026-03-16"],
  ["in the past week", "2026-03-11", "2026-03-18"],
  ["in the last 3 days", "2026-03-15", "2026-03-18"],
  ["last month", "2026-02-01", "2026-03-01"],
  ["this year", "2026-01-01", "2027-01-01"],
  ["on Friday", "2026-03-13", "2026-03-14"],
  ["in May", "2025-05-01", "2025-06-01"],
  ["on 7 July, 2023", "2023-07-07", "2023-07-08"],
  ["in the last week of August 2023", "2023-08-01", "2023-09-01"],
  ["in 2022", "2022-01-01", "2023-01-01"],
  ["in summer 2022", "2022-01-01", "2023-01-01"],
  ["since January", "2026-01-01", undefined],
  ["before 2024", undefined, "2025-01-01"],
  ["as of June 2024", undefined, "2024-07-01"],
  ["the week before 16 November 2023", "2023-11-09", "2023-11-17"],
  ["that may matter", undefined, undefined],
  ["for 3 weeks in room 2024", undefined, undefined],
  ["at 5 pm", undefined, undefined],
])("what was said %s runs from %s to %s", (words, from, to) => {
  const read = plan(`What was said ${words}?`);
  expect([read.from?.slice(0, 10), read.to?.slice(0, 10)]).toEqual([from, to]);
});

test.each([
  ["What did Dan say last?", "last"],
  ["What was Dan's earliest message last week?", "first"],
  ["When did we first discuss the roof?", "first"],
  ["What did Dan say last week?", undefined],
  ["What was Dan's first job?", undefined],
  ["Where was the first aid kit?", undefined],
  ["How long did the storm last?", undefined],
])("%s asks for the end %s", (question, order) => expect(plan(question).order).toBe(order));

test("days are those of the given zone", () => {
  expect(plan("yesterday", { now: { ...now, offsetMinutes: 600 } }).from).toBe("2026-03-17T14:00:00.000Z");
});

test("reads the matter, the scope and the mode", () => {
  expect(plan("How did Dan's diet change?")).toMatchObject({
    gist: "How did my diet change?",
    scope: "people",
    history: true,
  });
  expect(plan("What does each member eat?")).toMatchObject({ scope: "everyone", history: false, broad: false });
  expect(plan("What is the current budget, after the change?").history).toBe(false);
  const topics = ["What does Dan drive?", "How did Dan's boiler change?", "What did Dan say?"].map(
    (each) => planOf(each, { roster }).topic,
  );
  expect(topics).toEqual([["drive"], ["boiler"], []]);
  expect(plan("Summarise what we decided")).toMatchObject({ scope: "group", broad: true });
});

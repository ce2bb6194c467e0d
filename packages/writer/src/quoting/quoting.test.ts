import { expect, test } from "vitest";
import { quotationsOf } from "./context.js";
import { daysIn } from "./dates.js";
import { sentencesOf } from "./sentences.js";
import { partsOf, recordOf } from "./statement.js";

/** A Wednesday. */
const time = "2026-03-04T10:00:00Z";
const spoken = (id, speaker, text) => ({ id, speaker, text, time });

test.each([
  ["moved to leeds. love it!! 🎉 so green", ["moved to leeds.", "love it!! 🎉", "so green"]],
  ["Dr. Lee runs v2.1, e.g. on db-3... mostly", ["Dr. Lee runs v2.1, e.g. on db-3... mostly"]],
  ["## Status\r\n1. It is up.\r\n- No errors\r\n---", ["Status", "It is up.", "No errors"]],
  ["He wrote:\n> I am vegan\n```\nI = 1\n```\n| a | b |\nOdd.", ["He wrote:", "Odd."]],
  ["```x```\nStill mine.", ["Still mine."]],
  ["a".repeat(5000), []],
])("the speaker's sentences, case %#", (text, expected) => {
  const sentences = sentencesOf(text);
  expect(sentences.map((each) => each.text)).toEqual(expected);
  expect(sentences.map(({ at, text: { length } }) => text.slice(at, at + length))).toEqual(expected);
});

test.each([
  ["I moved yesterday", false, "yesterday 2026-03-03"],
  ["we open tomorrow at 9am", false, "tomorrow 2026-03-05"],
  ["we met 3 days ago", false, "3 days ago 2026-03-01"],
  ["it is due by Friday", false, "Friday 2026-03-06"],
  ["ill send it fri", true, "fri 2026-03-06"],
  ["I'll pay on 20 March", true, "20 March 2026-03-20"],
  ["I'll do it today by 8am", true, "today 2026-03-04"],
  ["we met on Friday", false, ""],
  ["I'll come next Friday", true, ""],
  ["I'll come on Wednesday", true, ""],
  ["I'll host on Saturday 19th", true, ""],
  ["I'll go the day after tomorrow", true, ""],
  ["I'll run every Monday", true, ""],
  ["I'll pay by 3/4 or in May", true, ""],
])("a date is given only beyond doubt: %s", (sentence, isAhead, expected) => {
  expect(
    daysIn(sentence, { time }, isAhead)
      .flatMap(({ words, date }) => [words, date])
      .join(" "),
  ).toBe(expected);
});

test("a day is the speaker's own", () => {
  const late = { time: "2023-05-09T06:30:00Z", utcOffsetMinutes: -420 };
  expect(daysIn("yesterday", late, false)).toEqual([{ words: "yesterday", date: "2023-05-07" }]);
});

test("an answer quotes its question, and a promise has its day", () => {
  const [question, answer] = [spoken("m1", "Ana", "Who can write it by Friday?"), spoken("m2", "Bo", "I can")];
  const quotations = quotationsOf({ text: "I can", at: 0 }, answer, "message1", [question]);
  const record = recordOf({ ...quotations, owner: "Bo", kind: "commitment" });
  expect(record).toMatchObject({
    text: "Bo: “I can” (after Ana: “Who can write it by Friday?” [Friday = 2026-03-06])",
    supports: ["m1", "m2"],
    due: "2026-03-06",
  });
  expect(partsOf(record.text)).toEqual({ own: "Bo: “I can”", context: "Ana: “Who can write it by Friday?”" });
});

test("a run of amendments does not grow", () => {
  const amend = (old, text) =>
    recordOf({ said: { message: spoken(text, "Ana", text), text }, owner: "GROUP", kind: "decision" }, old);
  const last = ["retro is at 3", "make it 4", "no, 5", "6 then", "fine, 7"].reduce(amend, undefined);
  expect(last.text).toBe("Ana: “fine, 7” (amending Ana: “6 then” (amending Ana: “retro is at 3”))");
});

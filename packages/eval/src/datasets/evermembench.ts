import { basename, dirname } from "node:path";
import { z } from "zod";
import { type Conversation, said } from "./dataset.js";
import { answer, label, readTime, time } from "./fields.js";
import { filesAt, folderOf, readJson } from "./files.js";

const turnSchema = z.object({ speaker: z.string(), time: z.string(), dialogue: z.string(), message_index: label });
const daysSchema = z.array(z.object({ date: time, dialogues: z.record(z.string(), z.array(turnSchema).nullable()) }));
const referenceSchema = z.object({ date: time, group: label, message_index: label });
const questionsSchema = z.array(
  z.object({ id: label, Q: z.string(), A: answer, R: z.array(referenceSchema).nullish() }),
);

const LONGEST_RANGE = 10_000;

/** `dialogue.json`, with its questions in the other JSON files of its folder. */
export function readEverMemBench(file: string): Conversation[] {
  const messages = readJson(file, daysSchema).flatMap(({ date, dialogues }) =>
    Object.entries(dialogues).flatMap(([channel, turns]) =>
      (turns ?? []).map((turn) => {
        const when = readTime(turn.time) ?? readTime(`${date.slice(0, 10)} ${turn.time}`) ?? date;
        return { ...said(idOf(date, channel, turn.message_index), turn.speaker, turn.dialogue, when), channel };
      }),
    ),
  );
  const questions = filesAt(dirname(file))
    .filter((path) => path.endsWith(".json") && dirname(path) === dirname(file) && !/^dialogue/.test(basename(path)))
    .flatMap((path) => readJson(path, questionsSchema))
    .map((row) => ({
      id: row.id,
      text: row.Q,
      category: /^\D*[^\d_-]/.exec(row.id)?.[0] ?? "all",
      answer: row.A,
      gold: (row.R ?? []).flatMap(({ date, group, message_index }) =>
        indexesOf(message_index).map((index) => idOf(date, group, String(index))),
      ),
    }));
  return [{ name: folderOf(file), messages, questions }];
}

function idOf(date: string, group: string, index: string): string {
  return `${date.slice(0, 10)}/${group.replace(/^Group\s*/, "")}/${index}`;
}

/** "1, 4-6" is 1, 4, 5 and 6. */
function indexesOf(list: string): number[] {
  return [...list.matchAll(/(\d+)(?:\s*[-–]\s*(\d+))?/g)].flatMap(([, from, to = from]) =>
    Array.from({ length: Math.min(Number(to) - Number(from) + 1, LONGEST_RANGE) }, (_, at) => Number(from) + at),
  );
}

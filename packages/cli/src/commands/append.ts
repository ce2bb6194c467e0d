import type { Receipt } from "@minutebook/core";
import type { Command } from "commander";
import { command, repeated } from "../flags.js";
import { inputOf } from "../importing/spool.js";
import { Session } from "../session.js";
import { count } from "../show/words.js";

const RECEIPTS_SHOWN = 20;

export function appendCommand(program: Command): void {
  command(program, "append", "append events of any type, all or nothing", [
    "append events.jsonl",
    "append publish.jsonl --requires left-pad-passed",
    "append - --split < many-events.jsonl",
  ])
    .argument("<file>", 'JSON Lines or a JSON array of events; "-" is standard input')
    .option("--requires <verdict>", "append only if this verdict stands; may be repeated", repeated)
    .option("--split", "append a large file as several commits; those before a refused one stay")
    .option("--no-wait", "return before the Writer and the embedder have caught up")
    .action(async (file: string, flags: { requires?: string[]; split?: boolean; wait: boolean }, self: Command) => {
      const session = new Session(self, []);
      const { appendEvents, checkEvents } = await import("../importing/append.js");
      const input = await inputOf(file);
      const types = await checkEvents(input, flags.split ?? false);
      // Edges and invalidations give neither of them work, so a pipeline that sends those loads no model.
      const hasText = flags.wait && (["message", "record", "verdict"] as const).some((type) => types.has(type));
      const needs = { create: !flags.requires, writer: hasText, embedder: hasText };
      const receipts = await session[flags.requires ? "withMessagesRead" : "withSpace"](async (space) => {
        const appended = await appendEvents(input, space, flags);
        if (hasText) await session.settle(space, needs);
        return appended;
      }, needs);
      await session.print(receipts, show);
    });
}

function show(receipts: Receipt[]): string[] {
  const number = (wanted: Receipt["status"]): number => receipts.filter(({ status }) => status === wanted).length;
  const erased = number("erased") > 0 ? `, ${number("erased")} not stored since the id was erased` : "";
  const rows =
    receipts.length > RECEIPTS_SHOWN ? [] : receipts.map(({ seq, status, id }) => `${seq}  ${status}  ${id}`);
  return [
    ...rows,
    `Appended ${count(number("accepted"), "event")}: ${count(number("duplicate"), "duplicate")}${erased}.`,
  ];
}

import { kindSchema, type MessageFilter, type RecallOptions } from "@minutebook/core";
import { type Command, Option } from "commander";
import { assistOption, noteSkipped, requireChat } from "../chat.js";
import { command, metadataOption, name, wholeNumber } from "../flags.js";
import { existing, isMany, spacesOption } from "../reach-flags.js";
import { Session } from "../session.js";
import { showBookRecall, showRecall } from "../show/recall.js";
import { notice } from "../terminal/output.js";

type Flags = Pick<
  RecallOptions,
  "k" | "asker" | "budget" | "assist" | "history" | "summaries" | "explain" | "receipt" | "reader"
> &
  MessageFilter & { spaces?: string[]; context?: boolean; wait: boolean };

export function recallCommand(program: Command): void {
  command(program, "recall", "find the messages, records and verdicts that bear on a question", [
    'recall "what can\'t Bo eat?"',
    'recall "where do I live?" --asker Ana --as-of 120',
    'recall "the venue" --channel planning --context --budget 500',
    'recall "when is the launch?" --spaces team,project --viewer Ana',
  ])
    .argument("<question...>")
    .addOption(spacesOption().conflicts(["assist", "summaries", "explain"]))
    .option("-k, --k <n>", "the most messages to return (default: 10)", wholeNumber(1, 1000))
    .option("--asker <speaker>", 'whom "I" and "my" mean; reads only what they may see', name)
    .option("--channel <name>", "only this channel", name)
    .option("--speaker <name>", "only this speaker", name)
    .addOption(new Option("--kind <kind>", "only this kind of message").choices(kindSchema.options))
    .addOption(metadataOption())
    .addOption(assistOption())
    .option("--history", "every version of a record")
    .option("--summaries", "add to the prompt-ready text the summaries around the best messages")
    .option("--explain", "show how the question was read, and the parts of each score")
    .option("--context", "print only the prompt-ready text")
    .option("--budget <tokens>", "the most tokens of that text", wholeNumber(1))
    .option("--receipt", "log what was served, for an audit")
    .option("--reader <name>", "who reads, for the receipt", name)
    .option("--no-wait", "answer at once, even if the embedder is behind")
    .action(
      async (
        words: string[],
        { channel, speaker, kind, metadata, context, wait, spaces, ...options }: Flags,
        self: Command,
      ) => {
        const session = new Session(self);
        if (options.assist) requireChat(self, "--assist");
        const needs = { embedder: true };
        const where = channel || speaker || kind || metadata ? { channel, speaker, kind, metadata } : undefined;
        if (spaces && isMany(self)) {
          const { asOf, ...at } = session.at;
          if (typeof asOf === "number") self.error("error: with --spaces, --as-of takes a time");
          return session.withBook(async (book) => {
            const names = await existing(book, spaces);
            for (const each of wait ? names : []) await session.settle(book.space(each), needs);
            const result = await book.recall(words.join(" "), { ...at, asOf, ...options, where, spaces: names });
            await session.print(result, () => (context ? result.context.split("\n") : showBookRecall(result)));
          }, needs);
        }
        await session.withSpace(async (space) => {
          if (wait) await session.settle(space, needs);
          const result = await space.recall(words.join(" "), { ...session.at, ...options, where });
          noteSkipped(result);
          const people = await space.participants(session.at);
          await session.print(result, () => (context ? result.context.split("\n") : showRecall(result, people)));
          if (result.receipt && !session.flags.json) notice(`Receipt: ${result.receipt}`);
        }, needs);
      },
    );
}

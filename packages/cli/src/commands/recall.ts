import {
  briefOptionsSchema,
  messageFilterSchema,
  SPACE_OPERATIONS as OPERATIONS,
  type RecallResult,
  viewerOptionsOf,
} from "@minutebook/core";
import { command } from "../command.js";
import { onByDefault, toggle, words } from "../flags.js";
import { existing, isMany, MANY } from "../reach.js";
import { UsageError } from "../session.js";
import { showAnswer, showBookRecall, showRecall } from "../show/recall.js";
import { showContext, showReadReceiptId } from "../show/rows.js";
import { notice } from "../terminal/output.js";

const question = words("In one argument or several.");
const wait = onByDefault("Search at once, even if the embedder is behind.");
export const followUp = onByDefault("Do not let the model ask for a second search.");

export const RECALL = {
  recall: command(OPERATIONS.recall, {
    examples: [
      'recall "what can\'t Bo eat?"',
      'recall "where do I live?" --asker Ana --as-of 120',
      'recall "the venue" --channel planning --context --budget 500',
      'recall "when is the launch?" --spaces team,project --viewer Ana',
    ],
    args: { question },
    flags: {
      ...messageFilterSchema.shape,
      space: MANY.space,
      spaces: MANY.spaces,
      context: toggle("Print only the prompt-ready text."),
      wait,
    },
    omit: ["where"],
    conflicts: { spaces: ["assist", "summaries", "explain", "minSeq", "waitMs"] },
    async run({ question, channel, speaker, kind, metadata, space: named, spaces, context, wait, ...rest }, session) {
      if (rest.assist) session.requireChat("--assist");
      const where = channel || speaker || kind || metadata ? { channel, speaker, kind, metadata } : undefined;
      const { asOf, until } = rest;
      if (spaces && isMany({ space: named, spaces })) {
        if (typeof asOf === "number") throw new UsageError("with --spaces, --as-of takes a time");
        const book = await session.book({ embedder: true });
        const names = await existing(book, spaces);
        for (const each of wait ? names : []) await session.settle(book.space(each));
        const result = await book.recall(question.join(" "), { ...rest, asOf, where, spaces: names });
        return session.print(result, context ? showContext : showBookRecall);
      }
      const space = await session.space({ embedder: true });
      if (wait) await session.settle(space);
      const result = await space.recall(question.join(" "), { ...rest, where });
      noteSkipped(result);
      const people = await space.participants({ asOf, until, ...viewerOptionsOf(rest) });
      await session.print(result, context ? showContext : () => showRecall(result, people), showReadReceiptId(result));
    },
  }),
  brief: command(OPERATIONS.brief, {
    examples: ["brief Ana --viewer Ana", 'brief "release 12" --budget 300', "brief --audience everyone"],
    args: { about: briefOptionsSchema.shape.about },
    omit: ["where"],
    async run(options, session) {
      const result = await (await session.space()).brief(options);
      const empty = options.budget ? "Nothing is known, or nothing fits --budget." : "Nothing is known.";
      await session.print(result, showContext, showReadReceiptId(result), !result.context && empty);
    },
  }),
  answer: command(OPERATIONS.answer, {
    examples: ['answer "what can\'t Bo eat?" --chat-url http://localhost:11434/v1 --chat-model qwen2.5:7b'],
    args: { question },
    flags: { channel: messageFilterSchema.shape.channel, followUp, wait },
    omit: ["where"],
    async run({ question, channel, wait, ...options }, session) {
      session.requireChat("answer");
      const space = await session.space({ embedder: true });
      if (wait) await session.settle(space);
      const result = await space.answer(question.join(" "), { ...options, where: channel ? { channel } : undefined });
      noteSkipped(result);
      return result;
    },
    show: showAnswer,
  }),
};

function noteSkipped({ skipped = [] }: Pick<RecallResult, "skipped">): void {
  for (const { step, error } of skipped) notice(`The step "${step}" was done without the chat model. ${error}`);
}

import type { AnswerOptions, AnswerResult } from "@minutebook/core";
import type { Command } from "commander";
import { assistOption, noteSkipped, requireChat } from "../chat.js";
import { command, name, wholeNumber } from "../flags.js";
import { Session } from "../session.js";
import { section } from "../show/words.js";

type Flags = AnswerOptions & { channel?: string; wait: boolean };

const WHY = {
  nothing_found: "Nothing bears on that",
  not_in_evidence: "The model found no answer in the evidence",
  unsupported: "The model's answer was held back, since its citations do not support it",
} as const;

const FAULTS = {
  not_shown: "was not in the evidence",
  misquoted: "does not hold the words quoted",
  withdrawn: "fell while the model was reading",
} as const;

export function answerCommand(program: Command): void {
  command(program, "answer", "have a chat model answer from the evidence, with checked citations, or abstain", [
    'answer "what can\'t Bo eat?" --chat-url http://localhost:11434/v1 --chat-model qwen2.5:7b',
  ])
    .argument("<question...>")
    .option("-k, --k <n>", "the most messages from each search (default: 10)", wholeNumber(1, 1000))
    .option("--asker <speaker>", 'whom "I" and "my" mean; reads only what they may see', name)
    .option("--channel <name>", "only this channel", name)
    .option("--history", "show the model every version of a record")
    .option("--budget <tokens>", "the most tokens of evidence from each search (default: 2000)", wholeNumber(1))
    .addOption(assistOption())
    .option("--no-follow-up", "do not let the model ask for a second search")
    .option("--no-wait", "search at once, even if the embedder is behind")
    .action(async (words: string[], { channel, wait, ...options }: Flags, self: Command) => {
      const session = new Session(self);
      requireChat(self, "answer");
      const needs = { embedder: true };
      await session.withSpace(async (space) => {
        if (wait) await session.settle(space, needs);
        const where = channel ? { channel } : undefined;
        const result = await space.answer(words.join(" "), { ...session.at, ...options, where });
        noteSkipped(result);
        await session.print(result, showAnswer);
      }, needs);
    });
}

function showAnswer({ asOf, answer, abstained, citations, rejected, followUp }: AnswerResult): string[] {
  return [
    abstained ? `No answer. ${WHY[abstained]}, as of seq ${asOf}.` : `${answer}`,
    ...section(
      "Citations",
      citations.map(({ id, quote }) => `${id}  ${JSON.stringify(quote)}`),
    ),
    ...section(
      "Rejected citations",
      rejected.map(({ id, reason }) => `${id} ${FAULTS[reason]}`),
    ),
    ...(followUp ? [`It also searched for ${JSON.stringify(followUp)}.`] : []),
  ];
}

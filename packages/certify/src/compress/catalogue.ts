import { MinutebookError, quote } from "@minutebook/core";
import { type ChatModel, chatCompressors } from "./chat.js";
import { type CommandOptions, commandCompressor } from "./command.js";
import type { Compressor } from "./compressor.js";
import { excerpts } from "./excerpts/excerpts.js";
import { truncate } from "./truncate.js";

/** The compressors that need no model. */
export const BUILT_IN: readonly Compressor[] = [excerpts("excerpts", 0.46), excerpts("fact-list", 0), truncate];

export function compressorCatalogue(
  own: readonly (Compressor | CommandOptions)[] = [],
  chat?: ChatModel,
): Compressor[] {
  const all = [
    ...own.map((each) => ("compress" in each ? each : commandCompressor(each))),
    ...BUILT_IN,
    ...(chat ? chatCompressors(chat) : []),
  ];
  const twice = all.find(({ name }, at) => all.findIndex((each) => each.name === name) !== at);
  if (!twice) return all;
  throw new MinutebookError("invalid", `The name ${quote(twice.name)} is taken by another compressor. Rename yours.`);
}

/**
 * By name; `chat` stands for all 18 chat settings. With no names, all but those and `fact-list`, which would be chosen for
 * its size and answers fewer questions.
 */
export function choose(catalogue: readonly Compressor[], names: readonly string[] | undefined): Compressor[] {
  const isChat = (name: string): boolean => /^chat-(?:strict|plain|ultrashort)-\d+$/.test(name);
  if (!names) return catalogue.filter(({ name }) => name !== "fact-list" && !isChat(name));
  const chosen = names.flatMap((wanted) => {
    const found = catalogue.filter(({ name }) => name === wanted || (wanted === "chat" && isChat(name)));
    if (found.length > 0) return found;
    const message =
      wanted === "chat" || isChat(wanted)
        ? `The compressor ${quote(wanted)} needs a chat model, and none is set. Give --chat-url and --chat-model, or the option "chat".`
        : `There is no compressor ${quote(wanted)}. Choose from ${catalogue.map(({ name }) => name).join(", ")}.`;
    throw new MinutebookError("invalid", message, { field: "compressors" });
  });
  return [...new Set(chosen)];
}

/** The likeliest to pass, which is settled before anything is measured: the first that is not the baseline. */
export function leadOf(compressors: readonly Compressor[]): string {
  return (compressors.find((each) => each !== truncate) ?? truncate).name;
}

import { MinutebookError } from "@minutebook/core";
import { type ChatClient, missingRuntime } from "@minutebook/models";
import { LocalWriter, llmWriter, rulesWriter, type Writer } from "@minutebook/writer";
import { requireChat } from "../chat/client.js";
import { notifierOf, type OpenOptions } from "../options.js";

/** The Writer that `open` was asked for. Chosen before the store is touched, so that a refusal creates nothing. */
export function writerOf(options: OpenOptions, chat: ChatClient | undefined): Writer | undefined {
  const { writerWeights, writer = "local" } = options;
  if (writerWeights !== undefined && writer !== "local") {
    throw new MinutebookError("invalid", 'Weights are for the "local" Writer alone.', { field: "writerWeights" });
  }
  if (writer === "none") return undefined;
  if (writer === "llm") return llmWriter(requireChat(chat, 'The "llm" Writer'));
  if (writer !== "local") return writer === "rules" ? rulesWriter() : writer;
  const local = new LocalWriter(writerWeights);
  const missing = missingRuntime();
  if (!missing) return local;
  const { cause, remedy } = missing;
  notifierOf(options)(`The "local" Writer cannot run: ${cause}. "rules" writes instead, and keeps far less. ${remedy}`);
  return rulesWriter();
}

/** The chat client times each of its own tries, and one window may take several. */
export function timeoutOf({ writer, writerTimeoutMs }: OpenOptions): number {
  return writerTimeoutMs ?? (writer === "llm" ? 1_800_000 : 120_000);
}

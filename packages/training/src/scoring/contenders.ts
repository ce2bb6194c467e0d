import { MinutebookError, quote } from "@minutebook/core";
import { ChatClient, type ChatOptions } from "@minutebook/models";
import { LocalWriter, llmWriter, rulesWriter, type Writer } from "@minutebook/writer";
import type { Trajectory } from "../corpus/trajectory.js";
import { teacherOf } from "../environment/teacher.js";

export interface Contender {
  name: string;
  writerFor(trajectory: Trajectory): Writer["write"];
  close?(): Promise<void>;
}

export function contenderOf(name: string, chat?: ChatOptions): Contender {
  switch (name) {
    case "none":
      return { name, writerFor: () => () => [] };
    case "teacher":
      return { name, writerFor: teacherOf };
    case "rules":
      return { name, writerFor: () => rulesWriter().write };
    case "local":
      return localContender(name);
    case "llm":
      if (chat) return { name, writerFor: () => llmWriter(new ChatClient(chat)).write };
      throw new MinutebookError("invalid", 'The "llm" Writer needs a chat model. Give --chat-url and --chat-model.');
    default:
      throw new MinutebookError("invalid", `${quote(name)} is none of "none", "rules", "local", "llm" and "teacher".`);
  }
}

/** Unlike `open`, it never lets the rules stand in: their score would pass for its own. */
export function localContender(name: string, folder?: string): Contender {
  const writer = new LocalWriter(folder);
  return { name, writerFor: () => (window, signal) => writer.write(window, signal), close: () => writer.close() };
}

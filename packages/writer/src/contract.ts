import type { MessageRow, Participant, RecordRow } from "@minutebook/core";
import type { ValidAction, WriterAction } from "./actions.js";

/** The current records that the window's whole audience may see, at the position at which the window was cut. */
export interface WriterMemory {
  /** Records that share words with `text`, best first. */
  related(text: string, options?: { owner?: string; limit?: number }): RecordRow[];
  /** The last records that were written, the latest first. */
  recent(limit: number): RecordRow[];
  /** The records of one owner that were filed under a `matter` key. */
  byMatter(owner: string, matter: string): RecordRow[];
}

/** What a Writer reads: up to 25 speech messages of one channel and one audience. */
export interface WriterWindow {
  messages: MessageRow[];
  /** A few messages from just before the window, to make sense of its start. They can be cited as context. */
  earlier: MessageRow[];
  roster: Participant[];
  /** Current records that bear on the window. */
  readonly records: RecordRow[];
  memory: WriterMemory;
}

export type WrittenRecord = Pick<ValidAction, "owner" | "source" | "text" | "kind" | "subject" | "supports"> & {
  time: string;
};

export interface Comparison {
  /** The id of the record that is changed. */
  target: string;
  confidence: number;
  /** It is replaced, and not only in doubt. */
  isSure: boolean;
}

/**
 * Turns messages into records. It runs behind the log, and whatever it returns is validated before it is stored.
 *
 * @example
 * const allergies: Writer = {
 *   name: "allergies",
 *   write: ({ messages }) =>
 *     messages
 *       .filter(({ text }) => /^I am allergic/.test(text))
 *       .map(({ id, speaker, text }) => ({ op: "ADD", owner: speaker, source: speaker, layer: "core", text, supports: [id] })),
 * };
 */
export interface Writer {
  /** Recorded as the `actor` of all that it writes. */
  name: string;
  /** `signal` aborts when the time allowed has passed or the book closes. */
  write(window: WriterWindow, signal: AbortSignal): WriterAction[] | Promise<WriterAction[]>;
  /**
   * Which of `others` a record that it has just written changes. They are private records that its source may see and the
   * window's audience may not. So the answer holds no words, and only those who see both records learn of a link.
   */
  compare?(record: WrittenRecord, others: RecordRow[], signal: AbortSignal): Promise<Comparison[]>;
}

import type { Layer, MessageRow, Participant, Progress, RecordKind, RecordRow } from "@minutebook/core";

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

/** The id of a record, or the index of an earlier action of the same reply. */
export type ActionTarget = string | number;

interface Statement {
  owner: string;
  source: string;
  layer: Layer;
  text: string;
  kind?: RecordKind;
  /** The thing that it is about, when that is not its owner. Anyone can change a record about a thing. */
  subject?: string;
  /** Of a commitment: an ISO date. */
  due?: string;
  /** Of a commitment. An UPDATE with "done" or "dropped" closes it. */
  progress?: Progress;
  matter?: string;
  /** Ids of messages of the window, of `earlier`, or behind a record that the action names. */
  supports: string[];
  /**
   * The supports that state it, which are messages of the window. The others are only context, such as the question
   * that it answers. If absent: those that the source spoke, but for the supports of the records that it names.
   */
  statedBy?: string[];
  /** Each must be found word for word in that cited message, and in `text`. */
  quotes?: { message: string; text: string }[];
  /** Records that it may have replaced. Both stay current, and the older shows `outdatedBy`. */
  outdates?: { target: ActionTarget; confidence: number }[];
}

export type WriterAction =
  | ({ op: "ADD" } & Statement)
  /** It keeps the `kind`, `subject` and `due` of its target unless it gives its own, and surely `replaces` these too. */
  | ({ op: "UPDATE"; target: ActionTarget; replaces?: ActionTarget[]; confidence?: number } & Statement)
  /** Each of these messages of the window says again what the target says. */
  | { op: "REPEAT"; target: ActionTarget; supports: string[] }
  | { op: "NOOP" };

export type WrittenRecord = Pick<Statement, "owner" | "source" | "text" | "kind" | "subject" | "supports"> & {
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

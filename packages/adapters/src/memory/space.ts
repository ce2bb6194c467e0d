import {
  type AppendOptions,
  type BriefOptions,
  type BriefResult,
  type CheckResult,
  type EventInput,
  type MessageRow,
  type MessagesOptions,
  MinutebookError,
  type ReadOptions,
  type RecallOptions,
  type RecallResult,
  type Receipt,
  type StoredEvent,
} from "@minutebook/core";

/** What an adapter needs of a space. `book.space(name)` has it, from `open` and from `connect` alike. */
export interface MemorySpace {
  append(events: readonly EventInput[], options?: AppendOptions): Promise<Receipt[]>;
  recall(question: string, options?: RecallOptions): Promise<RecallResult>;
  brief(options?: BriefOptions): Promise<BriefResult>;
  messages(options?: MessagesOptions): Promise<MessageRow[]>;
  get(id: string, options?: ReadOptions): Promise<StoredEvent>;
  check(id: string, options?: ReadOptions): Promise<CheckResult>;
}

const METHODS = ["append", "recall", "brief", "messages", "get", "check"] as const;

/** @internal */
export function checkSpace(space: MemorySpace): MemorySpace {
  if (METHODS.every((method) => typeof space?.[method] === "function")) return space;
  throw new MinutebookError("invalid", 'The first argument must be a space, such as book.space("team").');
}

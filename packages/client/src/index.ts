export type {
  AnswerOptions,
  AnswerResult,
  ApiKey,
  BookChangesOptions,
  BookRecallOptions,
  BookRecallResult,
  BriefOptions,
  BriefResult,
  Change,
  ChangesOptions,
  CheckResult,
  ErrorCode,
  EventInput,
  MessageRow,
  ProjectionReader,
  ProjectionRow,
  ReadOptions,
  RecallOptions,
  RecallResult,
  Receipt,
  RecordRow,
  StoredEvent,
  VerdictRow,
  ViewName,
} from "@minutebook/core";
export { MinutebookError } from "@minutebook/core";
export { connect, type RemoteBook } from "./book.js";
export type { RemoteSpace } from "./space.js";
export type { ConnectOptions } from "./transport.js";

import { MinutebookError } from "@minutebook/core";

export interface ChatMessage {
  role: "system" | "user" | "assistant";
  content: string;
}

export interface ChatRequest {
  /** What the call is for, such as `write` or `answer`. Tokens are counted by stage. */
  stage: string;
  messages: ChatMessage[];
  /** The most tokens of the reply, not counting any reasoning before it. */
  maxTokens: number;
  /** The JSON Schema that the reply must fit. Absent when plain text is wanted. */
  schema?: Record<string, unknown>;
}

export interface ChatReply {
  text: string;
  /** The model was stopped at `maxTokens`, or by a filter. Such a reply is never used. */
  truncated?: boolean;
  inputTokens?: number;
  outputTokens?: number;
}

/** Your own way to a chat model. It is called once a request: retrying is its own affair. */
export type ChatFunction = (request: ChatRequest, signal: AbortSignal) => Promise<string | ChatReply>;

/** One try, which passes each reply that it pays for through `count`. */
export type Completer = (request: ChatRequest, signal: AbortSignal, count: Counter) => Promise<string | ChatReply>;
export type Counter = <R extends ChatReply>(reply: R) => R;

/** A server that speaks OpenAI's chat completions. */
export interface ChatEndpoint {
  /** The base address, such as `http://localhost:11434/v1`. */
  url: string;
  model: string;
  /** Sent as a bearer token, to `url` alone. */
  key?: string;
  /** How long one try may take. 60,000 if absent. */
  timeoutMs?: number;
  /** How often a busy, failing or silent server is tried again. 3 if absent. */
  retries?: number;
}

/**
 * The chat model. There is no default: nothing is sent anywhere unless you name it.
 *
 * @example
 * await open({ chat: { url: "http://localhost:11434/v1", model: "qwen2.5:7b" }, writer: "llm" });
 * await open({ chat: { model: "acme-1", complete: ({ messages }, signal) => acme.chat(messages, signal) } });
 */
export type ChatOptions = ChatEndpoint | ChatFunction | { model: string; complete: ChatFunction; timeoutMs?: number };

export interface StageUsage {
  /** Every try counts. */
  calls: number;
  /** Tries that gave no usable reply. */
  failures: number;
  /** As the model reported them; 0 where it reported none. */
  inputTokens: number;
  outputTokens: number;
}

export type ChatUsage = Record<string, StageUsage>;

/**
 * A call that gave no usable reply. Its message never holds the key, the prompt or the reply, since a Writer's
 * failure is written to the log, where it outlives an erasure.
 */
export class ChatFailure extends MinutebookError {
  /** `transient` may pass if tried again; `truncated` may pass with less to read; `malformed` is a fault of the reply. */
  readonly kind: "transient" | "refused" | "truncated" | "malformed";
  /** How long the server asked to be left alone. */
  readonly retryAfterMs: number | undefined;

  constructor(kind: ChatFailure["kind"], message: string, details: { cause?: unknown; retryAfterMs?: number } = {}) {
    super("unavailable", message, { cause: details.cause });
    this.kind = kind;
    this.retryAfterMs = details.retryAfterMs;
  }
}

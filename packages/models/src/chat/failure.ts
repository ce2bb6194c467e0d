import { MinutebookError } from "@minutebook/core";
import type { ChatReply } from "./contract.js";

/**
 * A call that gave no usable reply. Its message never holds the key, the prompt or the reply, since a Writer's
 * failure is written to the log, where it outlives an erasure.
 */
export class ChatFailure extends MinutebookError {
  /** `transient` may pass if tried again; `truncated` may pass with less to read; `malformed` is a fault of the reply. */
  readonly kind: "transient" | "refused" | "truncated" | "malformed";
  /** How long the server asked to be left alone. */
  readonly retryAfterMs: number | undefined;
  /** The tokens that it cost all the same. */
  readonly spent: Pick<ChatReply, "inputTokens" | "outputTokens"> | undefined;

  constructor(
    kind: ChatFailure["kind"],
    message: string,
    details: { cause?: unknown; retryAfterMs?: number; spent?: ChatFailure["spent"] } = {},
  ) {
    super("unavailable", message, { cause: details.cause });
    this.kind = kind;
    this.retryAfterMs = details.retryAfterMs;
    this.spent = details.spent;
  }
}

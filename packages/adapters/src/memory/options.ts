import type { BriefOptions, RecallOptions } from "@minutebook/core";

/** Who takes part in a conversation, and who may read it. */
export interface PartyOptions {
  /** The speaker of the user's turns. If absent, someone who takes part in this conversation and no other. */
  user?: string;
  /** The speaker of the model's turns. `"assistant"` if absent. */
  agent?: string;
  /**
   * The other people in a group chat. By default only the user may see the conversation, and it recalls all that they
   * may see. With others, it recalls only what all of them may.
   */
  audience?: string[];
  /** The whole space may see it, and so it recalls only what the whole space may see. */
  shared?: boolean;
  /** How much to recall, and from where. `budget` is 1,000 tokens if absent. */
  recall?: Pick<RecallOptions, "k" | "budget" | "where">;
  /** With `false` the user's brief is not put in the prompt. `budget` is 600 tokens if absent. */
  brief?: false | Pick<BriefOptions, "budget">;
}

export interface ConversationOptions extends PartyOptions {
  /** The conversation's id, which becomes the channel of its messages. */
  conversation: string;
}

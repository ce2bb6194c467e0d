import type { MessageInput } from "@minutebook/core";

export type DatasetMessage = MessageInput & { id: string };

export interface Question {
  id: string;
  text: string;
  category: string;
  /** The ids of the messages that hold the evidence. Empty where the set names none; such a question is not scored. */
  gold: string[];
  asker?: string;
  /** The reference answer, for scoring answers. It never reaches the engine. */
  answer?: string;
}

/** One memory and the questions asked of it. Intervals are resampled by conversation. */
export interface Conversation {
  name: string;
  messages: DatasetMessage[];
  questions: Question[];
}

export interface Dataset {
  layout: string;
  /** Precision where the gold is whole spans, far more than a ranking could hold. */
  headline: "recall" | "precision";
  conversations: Conversation[];
}

export function said(id: string, speaker: string, text: string, time: string | undefined): DatasetMessage {
  return { type: "message", id, speaker, text, time };
}

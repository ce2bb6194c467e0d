import type { MessageKind } from "@minutebook/core";
import { Series } from "../runtime/series.js";
import { pagedTable } from "../runtime/table.js";

/** What filters and ranking need of a message, without its text. */
export interface MessageFacts {
  speaker: string;
  kind: MessageKind;
  channel?: string;
  replyTo?: string;
}

export const messageFacts = pagedTable<MessageFacts>(70);
export const messagesBySpeaker = new Series<[speaker: string]>(71);
export const messagesByChannel = new Series<[channel: string]>(73);
export const messagesByCall = new Series<[callId: string]>(75);
/** Keyed by id, since an export may hold a reply whose parent comes later, or never. */
export const replies = new Series<[parentId: string]>(77);

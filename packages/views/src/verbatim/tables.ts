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

/** A character for each of three lengths, and then the fields. A recall reads a hundred, and JSON takes several times as long. */
export const messageFacts = pagedTable<MessageFacts>(70, {
  encode: ({ kind, speaker, channel = "", replyTo = "" }) =>
    String.fromCharCode(kind.length, speaker.length, channel.length) + kind + speaker + channel + replyTo,
  decode(bytes) {
    const text = bytes.toString();
    const kindEnd = 3 + text.charCodeAt(0);
    const speakerEnd = kindEnd + text.charCodeAt(1);
    const channelEnd = speakerEnd + text.charCodeAt(2);
    return {
      kind: text.slice(3, kindEnd) as MessageKind,
      speaker: text.slice(kindEnd, speakerEnd),
      channel: text.slice(speakerEnd, channelEnd) || undefined,
      replyTo: text.slice(channelEnd) || undefined,
    };
  },
});
export const messagesBySpeaker = new Series<[speaker: string]>(71);
export const messagesByChannel = new Series<[channel: string]>(73);
export const messagesByCall = new Series<[callId: string]>(75);
/** Keyed by id, since an export may hold a reply whose parent comes later, or never. */
export const replies = new Series<[parentId: string]>(77);

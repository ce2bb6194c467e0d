import type { MessageKind } from "@minutebook/core";
import { Series } from "../runtime/series.js";
import { pagedTable } from "../runtime/table.js";

/** What filters and ranking need of a message, without its text. */
export interface MessageFacts {
  speaker: string;
  kind: MessageKind;
  channel?: string;
  replyTo?: string;
  /** How many messages came before it in its channel or, if it names none, in the space. */
  index: number;
}

/** A character for the length of each text, the texts, and the index. A recall reads a hundred, and JSON is far slower. */
export const messageFacts = pagedTable<MessageFacts>(70, {
  encode: ({ kind, speaker, channel = "", replyTo = "", index }) =>
    `${String.fromCharCode(kind.length, speaker.length, channel.length, replyTo.length)}${kind}${speaker}${channel}${replyTo}${index}`,
  decode(bytes) {
    const text = bytes.toString();
    const kindEnd = 4 + text.charCodeAt(0);
    const speakerEnd = kindEnd + text.charCodeAt(1);
    const channelEnd = speakerEnd + text.charCodeAt(2);
    const replyEnd = channelEnd + text.charCodeAt(3);
    return {
      kind: text.slice(4, kindEnd) as MessageKind,
      speaker: text.slice(kindEnd, speakerEnd),
      channel: text.slice(speakerEnd, channelEnd) || undefined,
      replyTo: text.slice(channelEnd, replyEnd) || undefined,
      index: Number(text.slice(replyEnd)),
    };
  },
});
export const messagesBySpeaker = new Series<[speaker: string]>(71);
export const messagesByChannel = new Series<[channel: string]>(73);
export const messagesByCall = new Series<[callId: string]>(75);
/** Keyed by id, since an export may hold a reply whose parent comes later, or never. */
export const replies = new Series<[parentId: string]>(77);

import { type Projection, tablesIn } from "../runtime/projection.js";
import * as tables from "./tables.js";
import { messageFacts, messagesByCall, messagesByChannel, messagesBySpeaker, replies } from "./tables.js";

/** Indexes the transcript. */
export const verbatimProjection: Projection = {
  name: "verbatim",
  version: 3,
  tables: tablesIn(tables),
  fold({ entry: { seq }, event }, changes) {
    if (event?.type !== "message") return;
    const { speaker, kind = "speech", channel, replyTo, callId } = event;
    changes.put(messageFacts, [seq], { speaker, kind, channel, replyTo });
    messagesBySpeaker.add(changes, [speaker], seq);
    if (channel !== undefined) messagesByChannel.add(changes, [channel], seq);
    if (callId !== undefined) messagesByCall.add(changes, [callId], seq);
    if (replyTo !== undefined) replies.add(changes, [replyTo], seq);
  },
};

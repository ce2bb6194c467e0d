import { eventsByType } from "../ledger/tables.js";
import { type Projection, tablesIn } from "../runtime/projection.js";
import * as tables from "./tables.js";
import { messageFacts, messagesByCall, messagesByChannel, messagesBySpeaker, replies } from "./tables.js";

/** Indexes the transcript. */
export const verbatimProjection: Projection = {
  name: "verbatim",
  version: 4,
  tables: tablesIn(tables),
  fold({ entry: { seq }, event }, changes) {
    if (event?.type !== "message") return;
    const { speaker, kind = "speech", channel, replyTo, callId } = event;
    const index =
      channel === undefined
        ? eventsByType.count(changes, ["message"], seq) - 1
        : messagesByChannel.count(changes, [channel], seq);
    changes.put(messageFacts, [seq], { speaker, kind, channel, replyTo, index });
    messagesBySpeaker.add(changes, [speaker], seq);
    if (channel !== undefined) messagesByChannel.add(changes, [channel], seq);
    if (callId !== undefined) messagesByCall.add(changes, [callId], seq);
    if (replyTo !== undefined) replies.add(changes, [replyTo], seq);
  },
};

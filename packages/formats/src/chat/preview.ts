import type { ChatPreview } from "@minutebook/core";
import type { Chat } from "./open.js";

const SAMPLE_MESSAGES = 5;

/** How a file would be read. */
export async function previewOf(chat: Chat): Promise<ChatPreview> {
  const { items, snapshot, zoneless, renamable, ids, edited, ...shown } = chat;
  const [speakers, channels] = [new Set<string>(), new Set<string>()];
  const preview: ChatPreview = { ...shown, speakers: [], channels: [], private: 0, sample: [] };
  for await (const { message } of items()) {
    const { speaker, speakerName, channel, audience, time } = message;
    speakers.add(speakerName ? `${speakerName} (${speaker})` : speaker);
    if (channel) channels.add(channel);
    if (audience) preview.private++;
    if (time && time <= (preview.first ?? time)) preview.first = time;
    if (time && time >= (preview.last ?? time)) preview.last = time;
    if (preview.sample.length < SAMPLE_MESSAGES) preview.sample.push(message);
  }
  return { ...preview, speakers: [...speakers], channels: [...channels] };
}

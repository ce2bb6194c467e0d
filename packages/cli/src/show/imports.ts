import { type ChatPreview, count, figure, some } from "@minutebook/core";
import { showMessage } from "./rows.js";
import { type Lines, minute, section } from "./words.js";

export function showSkipped(skipped: ChatPreview["skipped"]): Lines {
  const reasons = Object.entries(skipped).map(([reason, number]) => `${reason} (${figure(number)})`);
  return reasons.length > 0 && `Skipped ${reasons.join(", ")}.`;
}

export function showPreview(preview: ChatPreview): Lines {
  const { name, format, encoding, messages, speakers, channels, first, last } = preview;
  const sample = preview.sample.map((each) => showMessage({ ...each, text: each.text.slice(0, 200) }));
  return section(`${name}: ${format}, ${encoding}`, [
    `${count(messages, "message")}, ${preview.private} private, ${first && last ? `from ${minute(first)} to ${minute(last)} UTC` : "with no times"}.`,
    speakers.length > 0 && `Speakers: ${some(speakers, 20)}`,
    channels.length > 0 && `Channels: ${some(channels, 20)}`,
    messages > 0 && preview.access,
    showSkipped(preview.skipped),
    preview.notes,
    section("It begins:", sample),
  ]);
}

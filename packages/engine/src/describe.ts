// Events in words, for people who read the log.
import {
  type DescribedEvent,
  describeEvent,
  type Entry,
  oneLine,
  type StoredEvent,
  showRef,
  type Target,
} from "@minutebook/core";
import type { Lens } from "@minutebook/views";

const QUOTED_CHARS = 80;

/** The event's summary, with the words of the events that it names in place of their ids. */
export function described(lens: Lens, entry: Entry, event: StoredEvent): DescribedEvent {
  const description = describeEvent(event, (ref) => wordsOf(lens, ref));
  return { ...event, description, ...(lens.scopeOf(entry).length > 0 && { private: true }) };
}

function wordsOf(lens: Lens, ref: Target): string {
  if (!("id" in ref)) return showRef(ref);
  const entry = lens.find(ref.id);
  const event = entry && lens.isEarlyEnough(entry) ? lens.event(entry) : undefined;
  if (!event) return "(erased or hidden)";
  const summary = describeEvent(event, (inner) => wordsOf(lens, inner)) ?? "";
  if (event.type === "invalidation") return summary;
  const cut = summary.length > QUOTED_CHARS ? `${summary.slice(0, QUOTED_CHARS).replace(/\p{Cs}$/u, "")}…` : summary;
  const words = oneLine(cut.replace(/\s+/g, " "));
  if (event.type === "message") return `${oneLine(event.speakerName ?? event.speaker)}: “${words}”`;
  // A Writer's record is a quotation already.
  return event.type === "record" && words.includes("“") ? words : `“${words}”`;
}

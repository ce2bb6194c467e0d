import type { StoredEvent } from "@minutebook/client";
import { count, labelOf } from "./words.js";

/** What an event says, in a line. */
export function gistOf(event: StoredEvent, nameOf: (id: string) => string): string {
  switch (event.type) {
    case "message":
      return `${event.speakerName ?? nameOf(event.speaker)}: ${event.text}`;
    case "alias":
      return `${nameOf(event.speaker)} is also ${event.name}`;
    case "record":
      return event.text;
    case "link":
      return `Link (${event.relation}) between ${event.between.join(" and ")}`;
    case "repeat":
      return `${event.target.id} is said again in ${count(event.supports.length, "message")}`;
    case "verdict":
      return event.claim;
    case "confirmation":
      return `${event.target.id} holds in spite of ${event.seen.join(", ")}`;
    case "dependency":
      return `${labelOf(event.from)} rests on ${event.on.map(labelOf).join(", ")}`;
    case "version":
      return `${event.name} is now at ${event.version}`;
    case "invalidation":
      return `${labelOf(event.target)} ${event.reason}${event.note ? `: ${event.note}` : ""}`;
    case "reinstatement":
      return `Lifts ${event.invalidation}`;
    case "writer_run":
      return `The Writer read through seq ${event.through}: ${event.error ?? event.outcome}`;
    case "writer_pass":
      return "A Writer begins to read the history again";
    case "certificate":
      return `${event.decision} ${event.route.map(({ compressor }) => compressor).join(" + ")}`;
    case "summary":
      return event.text ?? `Not kept: ${event.outcome}`;
    case "erasure":
      return `Erases ${count(event.ids.length, "event")}`;
    case "receipt":
      return `A ${event.read} served ${count(event.served.length, "item")}`;
    case "policy":
      return `Receipts: ${event.receipts}`;
  }
}

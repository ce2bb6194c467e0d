import { type StoredEvent, showRef } from "@minutebook/core";
import { gistOfCertificate } from "./certificates.js";
import { showMessage } from "./rows.js";
import { some } from "./words.js";

export function showEvent(event: StoredEvent): string {
  return `${event.seq}  ${event.type.padEnd(13)}  ${gistOf(event)}  [${event.id}]`;
}

function gistOf(event: StoredEvent): string {
  switch (event.type) {
    case "message":
      return showMessage({ ...event, id: undefined });
    case "alias":
      return `${event.speaker} is also ${event.name}`;
    case "record":
      return `${event.owner}: ${event.text}`;
    case "link":
      return `${event.relation}: ${event.between.join(" and ")}`;
    case "repeat":
      return `${event.target.id} is said again in ${some(event.supports.map(showRef), 5)}`;
    case "verdict":
      return event.claim;
    case "confirmation":
      return `${event.target.id} holds in spite of ${some(event.seen, 5)}`;
    case "dependency":
      return `${showRef(event.from)} rests on ${some(event.on.map(showRef), 5)}`;
    case "version":
      return `${event.name} is now at ${event.version}`;
    case "invalidation":
      return `${showRef(event.target)} ${event.reason}${event.note ? `: ${event.note}` : ""}`;
    case "reinstatement":
      return `lifts ${event.invalidation}`;
    case "certificate":
      return gistOfCertificate(event);
    case "summary":
      return `${event.outcome}${event.certified ? "" : ", uncertified"}: ${event.supports.length} messages from ${event.supports[0]?.id}`;
    case "writer_run":
      return `read (${event.after}, ${event.through}]${event.pass ? ` in pass ${event.pass}` : ""}: ${event.outcome}`;
    case "writer_pass":
      return `pass ${event.pass} begins, with ${event.actor}`;
    case "erasure":
      return `erases ${some(event.ids, 5)}${event.note ? `: ${event.note}` : ""}`;
    case "receipt":
      return `${event.read} as of seq ${event.asOf}${event.question && `: ${event.question}`}`;
    case "policy":
      return `receipts ${event.receipts}`;
    default:
      return "";
  }
}

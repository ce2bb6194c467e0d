import { describeEvent, type StoredEvent } from "@minutebook/core";
import { showDecision } from "./certificates.js";
import { showMessage } from "./rows.js";

export function showEvent(event: StoredEvent): string {
  return `${event.seq}  ${event.type.padEnd(13)}  ${detailOf(event) ?? ""}  [${event.id}]`;
}

function detailOf(event: StoredEvent): string | undefined {
  if (event.type === "message") return showMessage({ ...event, id: undefined });
  if (event.type === "certificate") return showDecision(event);
  return event.type === "record" ? `${event.owner}: ${event.text}` : describeEvent(event);
}

// Events in words. Where one names another by its id, the other's words stand in its place.
import type { StoredEvent } from "@minutebook/client";
import type { Target } from "@minutebook/core";
import type { ComponentChildren, VNode } from "preact";
import { useEvent, useScene } from "../state/scene.js";
import { clip, count, labelOf } from "../ui/words.js";

const MOST_QUOTED = 3;
const RELATIONS = { replaces: "Replaced", outdates: "Perhaps replaced", unrelated: "Unrelated" };

/** What an event says, in a line. */
export function Gist({ event, most = 160 }: { event: StoredEvent; most?: number }): VNode {
  const parts = [partsOf(event, useScene().nameOf)].flat();
  const note = "note" in event && event.note ? [`: ${event.note}`] : [];
  return <bdi>{[...parts, ...note].map((part) => (typeof part === "string" ? clip(part, most) : part))}</bdi>;
}

export function GistOf({ id, most }: { id: string; most?: number }): VNode {
  const { value, error } = useEvent(id);
  if (value) return <Gist event={value} most={most} />;
  return <span class="muted">{value === null ? "(erased or hidden)" : error ? id : "…"}</span>;
}

/** An event by its words, or a premise by its name. */
export function Quote({ of }: { of: Target }): VNode {
  if (!("id" in of)) return <bdi>{labelOf(of)}</bdi>;
  return (
    <q>
      <GistOf id={of.id} most={80} />
    </q>
  );
}

function quotes(targets: readonly (Target | string)[], between = ", "): ComponentChildren[] {
  const shown = targets.slice(0, MOST_QUOTED).map((each) => (typeof each === "string" ? { id: each } : each));
  const more = targets.length > shown.length ? ` and ${count(targets.length - shown.length, "other")}` : "";
  return [...shown.flatMap((each, at) => [at > 0 && between, <Quote key={labelOf(each)} of={each} />]), more];
}

function partsOf(event: StoredEvent, nameOf: (id: string) => string): string | ComponentChildren[] {
  switch (event.type) {
    case "message":
      return `${event.speakerName ?? nameOf(event.speaker)}: ${event.text}`;
    case "alias":
      return `${nameOf(event.speaker)} is also ${event.name}`;
    case "record":
      return event.text;
    case "link":
      return [`${RELATIONS[event.relation]}: `, ...quotes(event.between, " and ")];
    case "repeat":
      return [...quotes([event.target]), ` is said again in ${count(event.supports.length, "message")}`];
    case "verdict":
      return event.claim;
    case "confirmation":
      return [...quotes([event.target]), " holds in spite of ", ...quotes(event.seen)];
    case "dependency":
      return [...quotes([event.from]), " rests on ", ...quotes(event.on)];
    case "version":
      return `${event.name} is now at ${event.version}`;
    case "invalidation":
      return [...quotes([event.target]), ` ${event.reason}`];
    case "reinstatement":
      return ["Lifts ", ...quotes([event.invalidation])];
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
    default:
      return (event as { type: string }).type;
  }
}

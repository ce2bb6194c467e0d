// An event in a line, as the server describes it.
import type { DescribedEvent, Target } from "@minutebook/core";
import type { VNode } from "preact";
import { useEvent, useScene } from "../state/scene.js";
import { ItemLink, Lock, Text } from "../ui/inline.js";
import { labelOf } from "../ui/words.js";

/** Undefined is an event that is being read, and null one that is out of view. */
function Description({ event, most }: { event: DescribedEvent | null | undefined; most: number }): VNode {
  const { nameOf } = useScene();
  if (!event) return <span class="muted">{event === null ? "(erased or hidden)" : "…"}</span>;
  const speaker = event.type === "message" ? `${event.speakerName ?? nameOf(event.speaker)}: ` : "";
  return <Text most={most}>{speaker + (event.description ?? event.type)}</Text>;
}

/** Its words, as a link to its details. */
export function EventLink({
  id,
  event,
  most = 240,
}: {
  id: string;
  event?: DescribedEvent | null;
  most?: number;
}): VNode {
  return (
    <>
      <ItemLink id={id} class="quiet">
        <Description event={event} most={most} />
      </ItemLink>
      {event?.private && <Lock />}
    </>
  );
}

/** The same, for an event that has to be read first. */
export function EventLinkById({ id, most }: { id: string; most?: number }): VNode {
  return <EventLink id={id} event={useEvent(id)} most={most} />;
}

/** An event by its first words, or a premise by its name. */
export function TargetName({ of }: { of: Target }): VNode {
  return "id" in of ? <EventLinkById id={of.id} most={80} /> : <Text>{labelOf(of)}</Text>;
}

import type { LifeStep } from "@minutebook/core";
import type { VNode } from "preact";
import { EventLinkById } from "../memory/event.js";
import { orNull } from "../state/load.js";
import { useRead } from "../state/scene.js";
import { SeqLink } from "../ui/inline.js";
import { List, Section } from "../ui/layout.js";

const STEPS: Record<LifeStep["what"], string> = {
  support: "Rests on",
  based_on: "Based on the read",
  recorded: "Recorded",
  version: "Another version",
  served: "Served in",
  required: "Required by",
  cited: "Cited by",
  valid: "Made valid by",
  pending: "Left pending by",
  superseded: "Superseded by",
  withdrawn: "Withdrawn by",
  erased: "Erased by",
};

export function Life({ id }: { id: string }): VNode {
  const life = useRead((space, { asOf, viewer }) => orNull(space.life(id, { asOf, viewer })));
  return (
    <Section title="Its life in the log" class="life">
      <List of={life?.steps}>
        {({ seq, what, event }) => (
          <div key={`${seq} ${what} ${event.id}`} class={`step ${what}`}>
            <SeqLink seq={seq} /> <b>{STEPS[what]}</b> {event.id !== id && <EventLinkById id={event.id} most={120} />}
          </div>
        )}
      </List>
    </Section>
  );
}

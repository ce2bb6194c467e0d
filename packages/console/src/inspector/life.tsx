import type { LifeStep } from "@minutebook/core";
import type { VNode } from "preact";
import { GistOf } from "../memory/gist.js";
import { orNull } from "../state/load.js";
import { useRead } from "../state/scene.js";
import { ItemLink, SeqLink, Some } from "../ui/parts.js";
import { Loaded } from "../ui/states.js";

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
    <section aria-label="Its life in the log">
      <h3>Its life in the log</h3>
      <Loaded from={life}>
        {(found) => (
          <div class="steps life">
            <Some of={found?.steps ?? []}>
              {({ seq, what, event }) => (
                <div key={`${seq} ${what} ${event.id}`} class={what}>
                  <SeqLink seq={seq} /> <b>{STEPS[what]}</b>{" "}
                  {event.id !== id && (
                    <ItemLink id={event.id}>
                      <GistOf id={event.id} most={90} />
                    </ItemLink>
                  )}
                </div>
              )}
            </Some>
          </div>
        )}
      </Loaded>
    </section>
  );
}

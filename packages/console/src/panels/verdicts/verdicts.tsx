import type { Impact, Target } from "@minutebook/core";
import type { ComponentChildren, VNode } from "preact";
import { useState } from "preact/hooks";
import { Causes } from "../../memory/causes.js";
import { EventLink, TargetName } from "../../memory/event.js";
import { Invalidation, Reinstate, readLifts } from "../../memory/invalidation.js";
import { orNull } from "../../state/load.js";
import { useRead, useScene } from "../../state/scene.js";
import { Button } from "../../ui/buttons.js";
import { Field, Select, submitting } from "../../ui/fields.js";
import { Badge, ItemLink, Text } from "../../ui/inline.js";
import { Card, Disclosure, List, Page } from "../../ui/layout.js";
import { Empty } from "../../ui/states.js";
import { keyOf } from "../../ui/words.js";
import { type GraphProps, SupportGraph } from "./graph.js";
import { VerdictFilters, VerdictList } from "./list.js";

const DEPTH = 6;

export function Verdicts(): VNode {
  const { verdict } = useScene().address;
  const [target, pick] = useState<Target>();
  const [impact, setImpact] = useState<Impact>();
  const [lastInvalidated, setLastInvalidated] = useState<Target>();
  const cancel = <Button label="Cancel" onClick={() => pick(undefined)} />;
  const done = (): void => {
    setLastInvalidated(target);
    pick(undefined);
  };
  return (
    <Page aside={<VerdictFilters />}>
      <div class="split">
        <VerdictList />
        <div class="stack">
          {verdict && <VerdictCard key={verdict} id={verdict} target={target} impact={impact} pick={pick} />}
          {target && (
            <Card key={keyOf(target)} title={["Without ", <TargetName key="name" of={target} />]} aside={cancel}>
              <Invalidation target={target} previewed={setImpact} done={done} />
            </Card>
          )}
          <Disclosure class="card" title="Preview the invalidation of something that is not drawn">
            <TargetForm pick={pick} />
          </Disclosure>
          <Disclosure class="card in-force" title="Invalidations in force" opensOn={lastInvalidated}>
            <InForce />
          </Disclosure>
        </div>
      </div>
    </Page>
  );
}

function VerdictCard({ id, ...preview }: Omit<GraphProps, "explanation"> & { id: string }): ComponentChildren {
  const why = useRead((space, lens) => orNull(space.why(id, { ...lens, depth: DEPTH })));
  if (why === undefined) return null;
  if (why === null) {
    return (
      <Empty title="This verdict is not in view">
        It came later, or is hidden from this viewer. Move the slider forward, or choose another.
      </Empty>
    );
  }
  const title = (
    <>
      <Text most={1500}>{why.nodes[0]?.text ?? id}</Text> <Badge>{why.status}</Badge>
    </>
  );
  return (
    <Card title={title} aside={<ItemLink id={id}>Details</ItemLink>}>
      <Causes {...why} />
      <SupportGraph explanation={why} {...preview} />
    </Card>
  );
}

function TargetForm({ pick }: { pick(target: Target): void }): VNode {
  const choose = submitting((field) => {
    const [name, version] = [field("name"), field("version")];
    if (version === "") pick({ id: name });
    else pick(field("kind") === "a range" ? { name, range: version } : { name, version });
  });
  return (
    <form class="actions" onSubmit={choose}>
      <Field label="An event's id, or a premise's name" name="name" required class="wide" />
      <Field label="Its version" name="version" placeholder="for a premise" size={12} />
      <Select label="Which is" name="kind" of={["exact", "a range"]} />
      <Button type="submit" label="Preview" />
    </form>
  );
}

/** Whatever they struck, and whether or not a verdict fell with it. */
function InForce(): VNode {
  const events = useRead(async (space, lens) => {
    const lifts = await readLifts(space, lens);
    const all = await Array.fromAsync(space.events({ ...lens, type: "invalidation", describe: true }));
    return all.filter(({ id }) => !lifts.has(id)).reverse();
  });
  return (
    <List of={events} first={5} empty="There is none.">
      {(event) => (
        <div key={event.id} class="notice plain">
          <span>
            <EventLink id={event.id} event={event} />
          </span>
          <Reinstate invalidation={event.id} />
        </div>
      )}
    </List>
  );
}

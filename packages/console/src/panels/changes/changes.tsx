import { type Cause, type Diff, figure, type Item } from "@minutebook/core";
import type { ComponentChildren, VNode } from "preact";
import { useEffect } from "preact/hooks";
import { EventLinkById, TargetName } from "../../memory/event.js";
import { go, slide } from "../../state/address.js";
import { useRead, useScene } from "../../state/scene.js";
import { Field } from "../../ui/fields.js";
import { Name, SeqLink } from "../../ui/inline.js";
import { Card, List, Page } from "../../ui/layout.js";
import { Empty, Needs } from "../../ui/states.js";

/** How far back the second handle starts. */
const SPAN = 20;

type Change = Item & { before?: Item; causes?: Cause[] };

export function Changes(): VNode {
  const { address, head, lens } = useScene();
  useEffect(() => {
    if (address.from === undefined) slide({ from: Math.max(0, lens.asOf - SPAN) });
  }, [address.from]);
  const from = Math.min(address.from ?? 0, head);
  const seqField = (label: string, value: number, name: "from" | "at"): VNode => (
    <Field label={label} type="number" min={0} max={head} required value={value} set={(seq) => go({ [name]: seq })} />
  );
  return (
    <Page aside={[seqField("From seq", from, "from"), seqField("to seq", lens.asOf, "at")]}>
      <Needs needed="auditor" to="compare two positions">
        {address.from !== undefined && <Difference from={Math.min(from, lens.asOf)} to={Math.max(from, lens.asOf)} />}
      </Needs>
    </Page>
  );
}

function listsOf(diff: Diff): [title: string, changes: Change[]][] {
  return Object.entries({
    Updated: diff.changed.map(({ before, after }) => ({ ...after, before })),
    Withdrawn: diff.withdrawn,
    Restored: diff.restored,
    Decided: diff.decided,
    Learned: diff.learned,
    Certified: diff.certified,
    Erased: diff.erased,
    Notices: diff.notices,
    Said: diff.said,
  }).filter(([, changes]) => changes.length > 0);
}

function Difference(range: { from: number; to: number }): ComponentChildren {
  const lists = useRead((space, { viewer }) => space.diff({ ...range, viewer }).then(listsOf), [range.from, range.to]);
  if (lists?.length === 0) {
    return (
      <Empty icon="changes" title="Nothing changed between these positions">
        Drag the slider's two handles further apart.
      </Empty>
    );
  }
  return (
    <div class="masonry">
      {lists?.map(([title, changes]) => (
        <Card key={title} title={title} aside={figure(changes.length)}>
          <List of={changes}>{(change) => <ChangeLine key={change.id} {...change} />}</List>
        </Card>
      ))}
    </div>
  );
}

function ChangeLine({ id, seq, type, who, before, causes }: Change): VNode {
  return (
    <div class="change">
      <div class="meta">
        <SeqLink seq={seq} /> {type} {who && type !== "message" && <Name id={who} />}
      </div>
      <EventLinkById id={id} />
      {before && <del class="text">{before.text}</del>}
      <List of={causes} first={3}>
        {({ event, path, reason, set }) => (
          <small key={`${event} ${set}`}>
            {reason}: <TargetName of={path.at(-1) ?? { id }} />
          </small>
        )}
      </List>
    </div>
  );
}

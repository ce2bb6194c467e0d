import type { Cause, Diff, Item } from "@minutebook/core";
import type { ComponentChildren, VNode } from "preact";
import { useEffect } from "preact/hooks";
import { GistOf, Quote } from "../../memory/gist.js";
import { go, slide } from "../../state/address.js";
import { orNull, useLoad } from "../../state/load.js";
import { may, useRead, useScene } from "../../state/scene.js";
import { Field } from "../../ui/controls.js";
import { Card, ItemLink, Lock, Name, Page, SeqLink, Some } from "../../ui/parts.js";
import { Empty, Loaded, NeedsRole } from "../../ui/states.js";
import { figure } from "../../ui/words.js";

/** How far back the second handle starts. */
const SPAN = 20;

const LISTS = {
  withdrawn: "Withdrawn",
  restored: "Restored",
  decided: "Decided",
  learned: "Learned",
  certified: "Certified",
  erased: "Erased",
  notices: "Notices",
  said: "Said",
} satisfies Partial<Record<keyof Diff, string>>;

export function Changes(): VNode {
  const { address, grant, head, lens } = useScene();
  useEffect(() => {
    if (address.from === undefined) slide({ from: Math.max(0, lens.asOf - SPAN) });
  }, [address.from]);
  const from = Math.min(address.from ?? 0, head);
  const seqField = (label: string, value: number, field: "from" | "at"): VNode => (
    <Field
      label={label}
      type="number"
      min={0}
      max={head}
      value={value}
      onChange={({ currentTarget: input }) =>
        input.value && input.reportValidity() && go({ [field]: input.valueAsNumber })
      }
    />
  );
  return (
    <Page tools={[seqField("From seq", from, "from"), seqField("to seq", lens.asOf, "at")]}>
      {may(grant, "auditor") ? (
        address.from !== undefined && <Difference other={from} />
      ) : (
        <NeedsRole needed="auditor" to="compare two positions" />
      )}
    </Page>
  );
}

function Difference({ other }: { other: number }): VNode {
  const diff = useRead(
    (space, { asOf, viewer }) => space.diff({ from: Math.min(other, asOf), to: Math.max(other, asOf), viewer }),
    [other],
  );
  return (
    <Loaded from={diff}>
      {(found) => {
        const lists = (Object.keys(LISTS) as (keyof typeof LISTS)[]).filter((list) => found[list].length > 0);
        if (lists.length + found.changed.length === 0) {
          return (
            <Empty icon="changes" title="Nothing changed between these positions">
              <p>Drag the slider's two handles further apart.</p>
            </Empty>
          );
        }
        return (
          <div class="cards wide">
            {found.changed.length > 0 && (
              <Card title="Updated" aside={figure(found.changed.length)}>
                <Some of={found.changed}>
                  {({ before, after }) => (
                    <Line key={after.id} item={after}>
                      <del class="text">{before.text}</del>
                    </Line>
                  )}
                </Some>
              </Card>
            )}
            {lists.map((list) => (
              <Card key={list} title={LISTS[list]} aside={figure(found[list].length)}>
                <Some<Item & { causes?: Cause[] }> of={found[list]}>
                  {(item) => (
                    <Line key={item.id} item={item}>
                      {item.causes?.slice(0, 3).map(({ event, path, reason }) => (
                        <div key={event} class="cause">
                          <Quote of={path.at(-1) ?? item} /> {reason}
                        </div>
                      ))}
                    </Line>
                  )}
                </Some>
              </Card>
            ))}
          </div>
        );
      }}
    </Loaded>
  );
}

function Line({ item, children }: { item: Item; children?: ComponentChildren }): VNode {
  const { space } = useScene();
  const isOwnWords = ["message", "record", "verdict"].includes(item.type) && !item.erased;
  const open = useLoad(async () => isOwnWords && orNull(space.get(item.id, { audience: "everyone" })), []);
  return (
    <div class="change">
      <SeqLink seq={item.seq} />
      <div>
        <div class="meta">
          {item.who !== undefined && (
            <b>
              <Name id={item.who} />
            </b>
          )}
          {item.type}
          {open.value === null && <Lock />}
        </div>
        <div class="text" dir="auto">
          <ItemLink id={item.id}>{isOwnWords ? item.text : <GistOf id={item.id} />}</ItemLink>
        </div>
        {children}
      </div>
    </div>
  );
}

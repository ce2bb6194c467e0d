import type { RemoteSpace, VerdictRow } from "@minutebook/client";
import { figure, type Impact, type Target, type VerdictsOptions } from "@minutebook/core";
import type { ComponentChildren, VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Causes } from "../../memory/causes.js";
import { EventLink, TargetName } from "../../memory/event.js";
import { Invalidation, Reinstate, readLifts } from "../../memory/invalidation.js";
import { go, hrefTo, slide } from "../../state/address.js";
import { orNull } from "../../state/load.js";
import { useRead, useScene } from "../../state/scene.js";
import { Button } from "../../ui/buttons.js";
import { Choice, Field, Search, Select, submitting } from "../../ui/fields.js";
import { Badge, ItemLink, Lock, Text } from "../../ui/inline.js";
import { Card, Disclosure, List, Page, usePaged } from "../../ui/layout.js";
import { Empty } from "../../ui/states.js";
import { keyOf } from "../../ui/words.js";
import { type GraphProps, SupportGraph } from "./graph.js";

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

const PAGE = 100;
const STATUSES = { "": "all", valid: "valid", withdrawn: "withdrawn", pending: "pending" };
const NO_MATCH = "None matches. Try fewer words, or another status.";
const NONE = "No verdicts yet. An agent records one with space.verdict(): a conclusion, with what it rests on.";

function VerdictFilters(): VNode {
  return (
    <>
      <Search label="Search the verdicts" />
      <Choice label="Status" of={STATUSES} value={useScene().address.status ?? ""} set={(status) => go({ status })} />
    </>
  );
}

/** A row does not say who may see it, so the same stretch is read again as the public sees it. */
async function readNewest(
  space: RemoteSpace,
  query: VerdictsOptions,
): Promise<(VerdictRow & { isPrivate: boolean })[]> {
  const rows = await space.verdicts({ ...query, newestFirst: true });
  const after = (rows.at(-1)?.seq ?? 1) - 1;
  const open =
    rows.length > 0
      ? await space.verdicts({ asOf: query.asOf, search: query.search, after, audience: "everyone" })
      : [];
  const publicIds = new Set(open.map(({ id }) => id));
  return rows.map((row) => ({ ...row, isPrivate: !publicIds.has(row.id) }));
}

function VerdictList(): VNode {
  const { verdict, search, status } = useScene().address;
  const filters = { search, status: status as VerdictRow["status"] | undefined };
  const [rows, more] = usePaged(PAGE, (space, page) => readNewest(space, { ...page, ...filters }), [status, search]);
  // It goes in the URL, so that it stays while the slider moves.
  const newest = rows?.[0]?.id;
  useEffect(() => {
    if (verdict === undefined && newest !== undefined) slide({ verdict: newest });
  }, [verdict, newest]);
  return (
    <nav class="card list" aria-label="Verdicts">
      <List of={rows} first={Infinity} empty={search || status ? NO_MATCH : NONE}>
        {({ id, claim, status, since, erased, isPrivate }) => (
          <a key={id} class="row-link" href={hrefTo({ verdict: id })} aria-current={id === verdict || undefined}>
            <Text most={140}>{erased ? "(erased)" : claim}</Text>
            <span class="meta">
              <Badge>{status}</Badge> since seq {figure(since)} {isPrivate && <Lock />}
            </span>
          </a>
        )}
      </List>
      {more}
    </nav>
  );
}

import type { VerdictRow } from "@minutebook/core";
import type { ComponentChildren, VNode } from "preact";
import { Causes } from "../../memory/causes.js";
import { Commitments } from "../../memory/record.js";
import { Doubt, Timeline, versionsOf } from "../../memory/timeline.js";
import { hrefTo } from "../../state/address.js";
import { GROUP, useRead, useScene } from "../../state/scene.js";
import { Badge, Text } from "../../ui/inline.js";
import { Card, List, Page } from "../../ui/layout.js";
import { atMost } from "../../ui/words.js";

const NEWEST = { newestFirst: true, limit: 200 };
/** Of the latest changes, so many are read. Several may be of one matter. */
const LATEST_CHANGES = 8;

export function Overview(): VNode {
  const { lens } = useScene();
  return (
    <Page aside={<a href={hrefTo({ panel: "people", about: GROUP })}>The group's brief</a>}>
      {/* A verdict's fall has no time of conversation, so a day in the past would show later news. */}
      {lens.until === undefined && <FallenVerdicts />}
      <div class="columns">
        <ChangedLately />
        <div class="stack">
          <Doubts />
          <Commitments />
        </div>
      </div>
    </Page>
  );
}

function FallenVerdicts(): ComponentChildren {
  const rows = useRead((space, lens) => space.verdicts({ ...lens, ...NEWEST, status: "withdrawn" }));
  if (!rows?.length) return null;
  return (
    <Card title="Verdicts that fell" aside={atMost(rows, NEWEST.limit)}>
      <List of={rows.toSorted((a, b) => b.since - a.since)} first={2}>
        {(row) => <FallenVerdict key={row.id} {...row} />}
      </List>
    </Card>
  );
}

function FallenVerdict({ id, claim, status }: VerdictRow): VNode {
  // Not `check`, which may log a receipt.
  const why = useRead((space, lens) => space.why(id, lens));
  return (
    <article class="matter stack">
      <p class="lead">
        <a href={hrefTo({ panel: "verdicts", verdict: id })}>
          <Text>{claim}</Text>
        </a>{" "}
        <Badge>{status}</Badge>
      </p>
      <Causes {...why} />
    </article>
  );
}

function Doubts(): ComponentChildren {
  const rows = useRead((space, lens) => space.state({ ...lens, ...NEWEST, doubted: true }));
  if (!rows?.length) return null;
  return (
    <Card title="Has this changed?" aside={`${atMost(rows, NEWEST.limit)} in doubt`}>
      <List of={rows.flatMap((older) => (older.outdatedBy ?? []).map((newer) => ({ older, newer })))} first={2}>
        {(doubt) => <Doubt key={`${doubt.older.id} ${doubt.newer}`} {...doubt} />}
      </List>
    </Card>
  );
}

function ChangedLately(): VNode {
  const { space, lens, marks } = useScene();
  const matters = useRead(async () => {
    const latest = marks
      .filter(({ seq, record, time = "" }) => record && seq <= lens.asOf && time <= (lens.until ?? time))
      .sort((a, b) => (b.time ?? "").localeCompare(a.time ?? ""))
      .slice(0, LATEST_CHANGES);
    const all = await Promise.all(latest.map(({ record = "" }) => versionsOf(space, lens, record)));
    const changed = all.filter((versions) => versions.length > 1);
    return [...new Map(changed.map((versions) => [versions.at(-1)?.id, versions]))];
  }, [marks]);
  return (
    <Card title="Changed lately">
      <List of={matters} empty="Nothing that was said has been replaced yet.">
        {([oldest, versions]) => <Timeline key={oldest} versions={versions} first={2} />}
      </List>
    </Card>
  );
}

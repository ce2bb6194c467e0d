import type { RecordRow } from "@minutebook/client";
import type { VNode } from "preact";
import { Causes } from "../../memory/causes.js";
import { Commitments } from "../../memory/commitments.js";
import { Doubt, Timeline, versionsOf } from "../../memory/timeline.js";
import { hrefTo } from "../../state/address.js";
import { useRead, useScene } from "../../state/scene.js";
import { Card, Page, Some, StatusBadge } from "../../ui/parts.js";
import { Loaded } from "../../ui/states.js";
import { atMost, clip } from "../../ui/words.js";

const MOST = 200;
/** Of the latest changes, so many are read. Several may be of one matter. */
const LATEST_CHANGES = 8;

export function Overview(): VNode {
  const { lens } = useScene();
  return (
    <Page tools={<a href={hrefTo({ panel: "people", about: "GROUP" })}>The group's brief</a>}>
      {/* A verdict's fall has no time of conversation, so a day in the past would show later news. */}
      {lens.until === undefined && <Fallen />}
      <div class="columns">
        <Changed />
        <div class="stack">
          <Doubts />
          <Commitments />
        </div>
      </div>
    </Page>
  );
}

function Fallen(): VNode {
  const fallen = useRead((space, lens) =>
    space.verdicts({ ...lens, status: "withdrawn", newestFirst: true, limit: MOST }),
  );
  return (
    <Loaded from={fallen}>
      {(rows) =>
        rows.length > 0 && (
          <Card title="Verdicts that fell" aside={atMost(rows.length, MOST)}>
            <Some of={rows.toSorted((a, b) => b.since - a.since)} step={2}>
              {({ id, claim }) => <Fall key={id} id={id} claim={claim} />}
            </Some>
          </Card>
        )
      }
    </Loaded>
  );
}

function Fall({ id, claim }: { id: string; claim: string }): VNode {
  // Not `check`, which may log a receipt.
  const why = useRead((space, lens) => space.why(id, lens));
  return (
    <article class="matter">
      <p class="text lead">
        <a href={hrefTo({ panel: "verdicts", verdict: id })}>{clip(claim, 200)}</a> <StatusBadge status="withdrawn" />
      </p>
      <Loaded from={why}>{(result) => <Causes of={result} />}</Loaded>
    </article>
  );
}

function Doubts(): VNode {
  const doubted = useRead((space, lens) => space.state({ ...lens, doubted: true, newestFirst: true, limit: MOST }));
  return (
    <Loaded from={doubted}>
      {(rows) =>
        rows.length > 0 && (
          <Card title="Has this changed?" aside={`${atMost(rows.length, MOST)} in doubt`}>
            <Some of={rows.flatMap((older) => (older.outdatedBy ?? []).map((newer) => ({ older, newer })))} step={2}>
              {(doubt) => <Doubt key={`${doubt.older.id} ${doubt.newer}`} {...doubt} />}
            </Some>
          </Card>
        )
      }
    </Loaded>
  );
}

function Changed(): VNode {
  const { marks } = useScene();
  const matters = useRead(
    async (space, lens) => {
      const latest = marks
        .filter(({ seq, record, time = "" }) => record && seq <= lens.asOf && time <= (lens.until ?? time))
        .sort((a, b) => (b.time ?? "").localeCompare(a.time ?? ""))
        .slice(0, LATEST_CHANGES);
      const all = await Promise.all(latest.map(({ record = "" }) => versionsOf(space, lens, record)));
      const changed = all.filter((versions) => versions.length > 1);
      return [...new Map<unknown, RecordRow[]>(changed.map((versions) => [versions.at(-1)?.id, versions]))];
    },
    [marks],
  );
  return (
    <Card title="Changed lately">
      <Loaded from={matters}>
        {(found) => (
          <>
            {found.map(([first, versions]) => (
              <article key={first} class="matter">
                <Timeline versions={versions} step={2} />
              </article>
            ))}
            {found.length === 0 && <p class="muted">Nothing that was said has been replaced yet.</p>}
          </>
        )}
      </Loaded>
    </Card>
  );
}

import type { VNode } from "preact";
import { useEffect, useState } from "preact/hooks";
import { Reinstate } from "../../memory/causes.js";
import { Gist } from "../../memory/gist.js";
import { go, hrefTo, slide } from "../../state/address.js";
import { useRead, useScene } from "../../state/scene.js";
import { Button, Choice, Search } from "../../ui/controls.js";
import { ItemLink, Lock, Page, Some, StatusBadge } from "../../ui/parts.js";
import { Empty, Loaded } from "../../ui/states.js";
import { clip, figure } from "../../ui/words.js";
import { VerdictDetail } from "./detail.js";

const PAGE = 100;
const STATUSES = ["valid", "withdrawn", "pending"] as const;

export function Verdicts(): VNode {
  const { address } = useScene();
  const { verdict, search } = address;
  const status = STATUSES.find((each) => each === address.status);
  const [limit, setLimit] = useState(PAGE);
  const [showsInForce, setShowsInForce] = useState(false);
  const verdicts = useRead(
    async (space, lens) => {
      const query = { ...lens, search };
      const rows = await space.verdicts({ ...query, status, limit, newestFirst: true });
      // A row does not say who may see it. Those that everyone may see are public.
      const after = (rows.at(-1)?.seq ?? lens.asOf + 1) - 1;
      const open = new Set((await space.verdicts({ ...query, after, audience: "everyone" })).map(({ id }) => id));
      return rows.map((row) => ({ ...row, isPrivate: !open.has(row.id) }));
    },
    [status, search, limit],
  );
  // It goes in the URL, so that it stays while the slider moves.
  const newest = verdicts.value?.[0]?.id;
  useEffect(() => {
    if (verdict === undefined && newest !== undefined) slide({ verdict: newest });
  }, [verdict, newest]);
  const tools = (
    <>
      <Search label="Search the verdicts" />
      <Choice
        label="Status"
        of={["all", ...STATUSES]}
        value={status ?? "all"}
        set={(to) => go({ status: to === "all" ? "" : to })}
      />
    </>
  );
  return (
    <Page tools={tools}>
      <Loaded from={verdicts}>
        {(rows) =>
          rows.length === 0 && !status && !search ? (
            <Empty icon="verdicts" title="No verdicts at this position">
              <p>A verdict is a conclusion that is stored with its reasons. Move the slider forward, or record one:</p>
              <pre>await space.verdict({'{ claim: "Safe to ship", supports: [{ id: "m1" }] }'})</pre>
            </Empty>
          ) : (
            <div class="split">
              <nav class="card list" aria-label="Verdicts">
                {rows.map(({ id, claim, status, since, erased, isPrivate }) => (
                  <a key={id} href={hrefTo({ verdict: id })} aria-current={id === verdict || undefined}>
                    <span class="text" dir="auto">
                      {erased ? "(erased)" : clip(claim, 140)}
                    </span>
                    <span class="meta">
                      <StatusBadge status={status} /> since seq {figure(since)} {isPrivate && <Lock />}
                    </span>
                  </a>
                ))}
                {rows.length === 0 && <p class="muted">None matches. Try fewer words, or another status.</p>}
                {rows.length >= limit && (
                  <Button class="link more" onClick={() => setLimit(2 * limit)}>
                    Show more
                  </Button>
                )}
              </nav>
              {verdict !== undefined && (
                <VerdictDetail key={verdict} id={verdict} struck={() => setShowsInForce(true)} />
              )}
            </div>
          )
        }
      </Loaded>
      <details
        class="card in-force"
        open={showsInForce}
        onToggle={(event) => setShowsInForce(event.currentTarget.open)}
      >
        <summary>Invalidations in force</summary>
        {showsInForce && <InForce />}
      </details>
    </Page>
  );
}

/** Whatever they struck, and whether or not a verdict fell with it. */
function InForce(): VNode {
  const inForce = useRead(async (space, lens) => {
    const lifts = await Array.fromAsync(space.events({ ...lens, type: "reinstatement" }));
    const lifted = new Set(lifts.map((event) => event.type === "reinstatement" && event.invalidation));
    const all = await Array.fromAsync(space.events({ ...lens, type: "invalidation" }));
    return all.filter(({ id }) => !lifted.has(id)).reverse();
  });
  return (
    <Loaded from={inForce}>
      {(events) => (
        <div class="stack tight">
          <Some of={events} step={5}>
            {(event) => (
              <div key={event.id} class="notice plain">
                <ItemLink id={event.id}>
                  <Gist event={event} />
                </ItemLink>
                <Reinstate invalidation={event.id} />
              </div>
            )}
          </Some>
          {events.length === 0 && <p class="muted">There is none.</p>}
        </div>
      )}
    </Loaded>
  );
}

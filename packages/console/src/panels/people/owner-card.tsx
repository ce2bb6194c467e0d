import type { RecordRow } from "@minutebook/client";
import type { Participant } from "@minutebook/core";
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { RecordLine } from "../../memory/record.js";
import { hrefTo } from "../../state/address.js";
import { GROUP, useRead, useScene } from "../../state/scene.js";
import { Button } from "../../ui/controls.js";
import { Avatar, Badge, Some } from "../../ui/parts.js";
import { Loaded } from "../../ui/states.js";
import { figure } from "../../ui/words.js";

const PAGE = 200;
const HEARSAY = "Hearsay: what others said";

/** The current records of a person or the group. For a thing, which is no participant, those whose subject it is. */
export function OwnerCard({ owner, step }: { owner: Participant | string; step: number }): VNode {
  const { address } = useScene();
  const isThing = typeof owner === "string";
  const { id, name, aliases, spoke } = isThing ? { id: owner, name: owner, aliases: [], spoke: true } : owner;
  const [limit, setLimit] = useState(PAGE);
  const query = { [isThing ? "subject" : "owner"]: id, withdrawn: address.withdrawn !== undefined, limit };
  const records = useRead(
    (space, lens) => space.state({ ...lens, ...query, newestFirst: true }),
    [query.withdrawn, limit],
  );
  const sectionOf = ({ layer, source, owner }: RecordRow): string => {
    if (isThing) return "Records about it";
    if (id === GROUP) return layer === "insight" ? "Norms and insights" : "Decisions and shared facts";
    return [id, owner, ...aliases].includes(source) ? "In their own words" : HEARSAY;
  };
  const rows = records.value?.toSorted((a, b) => b.time.localeCompare(a.time)) ?? [];
  const sections = [...Map.groupBy(rows, sectionOf)].sort(([a], [b]) => Number(a === HEARSAY) - Number(b === HEARSAY));
  return (
    <section class="card owner" aria-label={name}>
      <header>
        <Avatar id={id} name={id === GROUP ? "G" : name} />
        <h2>
          <bdi>{name}</bdi>
        </h2>
        {!spoke && <Badge>never spoke</Badge>}
        {address.about === undefined && (
          <a class="aside" href={hrefTo({ about: id })}>
            Brief
          </a>
        )}
      </header>
      {aliases.length > 0 && <p class="muted text">Also {aliases.join(", ")}</p>}
      <Loaded from={records}>
        {() => (
          <>
            {sections.map(([title, held]) => (
              <section key={title} class={title === HEARSAY ? "hearsay" : undefined} aria-label={title}>
                <h3>{title}</h3>
                <Some of={held} step={step}>
                  {(row) => (
                    <RecordLine key={row.id} row={row}>
                      {row.supersedes && <Badge tone="info">changed</Badge>}
                    </RecordLine>
                  )}
                </Some>
              </section>
            ))}
            {rows.length === 0 && <p class="muted">No records at this position.</p>}
            {rows.length >= limit && (
              <Button class="link more" onClick={() => setLimit(4 * limit)}>
                These are the newest {figure(limit)}. Load older ones
              </Button>
            )}
          </>
        )}
      </Loaded>
    </section>
  );
}

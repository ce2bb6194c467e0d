import type { RecordRow } from "@minutebook/client";
import type { Participant } from "@minutebook/core";
import type { VNode } from "preact";
import { RecordLine } from "../../memory/record.js";
import { hrefTo } from "../../state/address.js";
import { GROUP, useScene } from "../../state/scene.js";
import { Avatar, Badge, Text } from "../../ui/inline.js";
import { Card, List, Section, usePaged } from "../../ui/layout.js";

const PAGE = 200;
const HEARSAY = "Hearsay: what others said";

/** A person or the group, or else a thing, which is no participant but the subject of records. */
export type Owner = Participant & { isThing?: true };

function sectionOf({ layer, source, owner }: RecordRow, { id, aliases, isThing }: Owner): string {
  if (isThing) return "Records about it";
  if (id === GROUP) return layer === "insight" ? "Norms and insights" : "Decisions and shared facts";
  return [id, owner, ...aliases].includes(source) ? "In their own words" : HEARSAY;
}

export function OwnerCard({ owner, first }: { owner: Owner; first: number }): VNode {
  const { about, withdrawn } = useScene().address;
  const { id, name, aliases, spoke, isThing } = owner;
  const query = { [isThing ? "subject" : "owner"]: id, withdrawn: withdrawn !== undefined, newestFirst: true };
  const [rows, more] = usePaged(PAGE, (space, page) => space.state({ ...page, ...query }), [withdrawn]);
  const latestFirst = rows?.toSorted((a, b) => b.time.localeCompare(a.time)) ?? [];
  const sections = [...Map.groupBy(latestFirst, (row) => sectionOf(row, owner))];
  sections.sort(([a], [b]) => Number(a === HEARSAY) - Number(b === HEARSAY));
  const title = (
    <>
      <Avatar id={id} name={id === GROUP ? "G" : name} /> <Text>{name}</Text> {!spoke && <Badge>never spoke</Badge>}
    </>
  );
  const line = (row: RecordRow): VNode => (
    <RecordLine key={row.id} row={row}>
      {row.supersedes && <Badge tone="info">changed</Badge>}
    </RecordLine>
  );
  return (
    <Card name={name} title={title} aside={!about && <a href={hrefTo({ about: id })}>Brief</a>}>
      {aliases.length > 0 && <p class="muted text">Also {aliases.join(", ")}</p>}
      <List of={rows && sections} empty="No records at this position.">
        {([title, records]) => (
          <Section key={title} title={title} class={title === HEARSAY ? "hearsay warn" : undefined}>
            <List of={records} first={first}>
              {line}
            </List>
          </Section>
        )}
      </List>
      {more}
    </Card>
  );
}

import type { Participant, RecordRow } from "@minutebook/core";
import type { ComponentChildren, VNode } from "preact";
import { Context, useLoggedRead } from "../../memory/context.js";
import { Commitments, RecordLine } from "../../memory/record.js";
import { go, hrefTo } from "../../state/address.js";
import { GROUP, useRead, useScene } from "../../state/scene.js";
import { Check, Search, submitting } from "../../ui/fields.js";
import { Avatar, Badge, Text } from "../../ui/inline.js";
import { Card, List, Page, Section, usePaged } from "../../ui/layout.js";

/** Things are listed from the subjects of so many of the newest records. Any other has a brief too. */
const RECORDS_FOR_THINGS = 500;

const namesOf = ({ name, aliases }: Owner): string[] => [name, ...aliases].map((each) => each.toLowerCase());

export function People(): ComponentChildren {
  const { people, address, nameOf } = useScene();
  const { about, search = "", withdrawn } = address;
  if (!people) return null;
  const plain = (id: string): Owner => ({ id, name: nameOf(id), aliases: [], spoke: true });
  const everyone = [plain(GROUP), ...people.filter(({ id }) => id !== GROUP)];
  const check = <Check label="Show withdrawn" checked={!!withdrawn} set={(on) => go({ withdrawn: on ? "1" : "" })} />;
  if (about !== undefined) {
    const person =
      everyone.find(({ id }) => id === about) ?? everyone.find((each) => namesOf(each).includes(about.toLowerCase()));
    const owner: Owner = person ?? { ...plain(about), isThing: true };
    const back = <a href={hrefTo({ about: undefined })}>All people and things</a>;
    return (
      <Page title={<Text>{owner.name}</Text>} aside={[check, back]}>
        <Brief key={`${owner.id} ${owner.isThing}`} owner={owner} />
      </Page>
    );
  }
  const matching = everyone.filter((each) => namesOf(each).some((name) => name.includes(search.toLowerCase())));
  const finder = (
    <form onSubmit={submitting(() => go({ about: search }))}>
      <Search label="Find a person or a thing" />
    </form>
  );
  return (
    <Page aside={[check, finder]}>
      <Things search={search} />
      <div class="columns narrow">
        <List of={matching} first={12}>
          {(owner) => <OwnerCard key={owner.id} owner={owner} first={5} />}
        </List>
      </div>
    </Page>
  );
}

function Things({ search }: { search: string }): VNode {
  const records = useRead((space, lens) => space.state({ ...lens, newestFirst: true, limit: RECORDS_FOR_THINGS }));
  const subjects = Map.groupBy(records?.flatMap(({ subject }) => subject ?? []) ?? [], (each) => each.toLowerCase());
  const matching = [...subjects].filter(([folded]) => folded.includes(search.toLowerCase()));
  const oftenFirst = matching.sort(([, a], [, b]) => b.length - a.length).map(([, [spelling = ""]]) => spelling);
  const things = [...new Set([...oftenFirst, search])].filter(Boolean);
  return (
    <nav class="actions muted" aria-label="Things">
      {things.length > 0 && "A brief on"}
      <List of={things}>
        {(thing) => (
          <a key={thing} class="badge info" href={hrefTo({ about: thing })}>
            <Text most={30}>{thing}</Text>
          </a>
        )}
      </List>
    </nav>
  );
}

function Brief({ owner }: { owner: Owner }): VNode {
  const about = owner.id;
  const [brief, notice] = useLoggedRead((space, lens) => space.brief({ ...lens, about }));
  return (
    <div class="columns">
      <div class="stack">
        <Card title="Brief" aside="what an agent is told before any question">
          {notice}
          {brief && (brief.context ? <Context text={brief.context} /> : <p class="muted">Nothing is known yet.</p>)}
        </Card>
        <Commitments of={owner.isThing ? { subject: about } : about === GROUP ? {} : { owner: about }} />
      </div>
      <OwnerCard owner={owner} first={12} />
    </div>
  );
}

const PAGE = 200;
const HEARSAY = "Hearsay: what others said";

/** A person or the group, or else a thing, which is no participant but the subject of records. */
type Owner = Participant & { isThing?: true };

function sectionOf({ layer, source, owner }: RecordRow, { id, aliases, isThing }: Owner): string {
  if (isThing) return "Records about it";
  if (id === GROUP) return layer === "insight" ? "Norms and insights" : "Decisions and shared facts";
  return [id, owner, ...aliases].includes(source) ? "In their own words" : HEARSAY;
}

function OwnerCard({ owner, first }: { owner: Owner; first: number }): VNode {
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

import type { ComponentChildren, VNode } from "preact";
import { Commitments } from "../../memory/commitments.js";
import { Context, useLoggedRead } from "../../memory/context.js";
import { go, hrefTo } from "../../state/address.js";
import { GROUP, useRead, useScene } from "../../state/scene.js";
import { Check, Search, submitting } from "../../ui/fields.js";
import { Text } from "../../ui/inline.js";
import { Card, List, Page } from "../../ui/layout.js";
import { type Owner, OwnerCard } from "./owner-card.js";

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

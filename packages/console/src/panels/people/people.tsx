import type { Participant } from "@minutebook/core";
import type { VNode } from "preact";
import { Commitments } from "../../memory/commitments.js";
import { Context, Served } from "../../memory/context.js";
import { go, hrefTo } from "../../state/address.js";
import { GROUP, useRead, useScene, useServed } from "../../state/scene.js";
import { Check, Search, submitting } from "../../ui/controls.js";
import { Card, Name, Page, Some } from "../../ui/parts.js";
import { Waiting } from "../../ui/states.js";
import { clip } from "../../ui/words.js";
import { OwnerCard } from "./owner-card.js";

/** Things are listed from the subjects of so many of the newest records. Any other has a brief too. */
const RECORDS_FOR_THINGS = 500;

export function People(): VNode {
  const { people, address } = useScene();
  const { about, search = "" } = address;
  if (!people) return <Waiting />;
  const group = { id: GROUP, name: "The group", aliases: [], spoke: true };
  const everyone = [group, ...people.filter(({ id }) => id !== GROUP)];
  const withdrawn = (
    <Check label="Show withdrawn" checked={Boolean(address.withdrawn)} set={(on) => go({ withdrawn: on ? "1" : "" })} />
  );
  if (about !== undefined) {
    const isNamed = ({ name, aliases }: Participant): boolean =>
      [name, ...aliases].some((each) => each.toLowerCase() === about.toLowerCase());
    const person = everyone.find(({ id }) => id === about) ?? everyone.find(isNamed);
    const back = <a href={hrefTo({ about: undefined })}>All people and things</a>;
    return (
      <Page title={<Name id={person?.id ?? about} />} tools={[withdrawn, back]}>
        <Brief key={`${about} ${person?.id}`} of={person ?? about} />
      </Page>
    );
  }
  const matches = (name: string): boolean => name.toLowerCase().includes(search.toLowerCase());
  const finder = (
    <form onSubmit={submitting(() => go({ about: search }))}>
      <Search label="Find a person or a thing" />
    </form>
  );
  return (
    <Page tools={[withdrawn, finder]}>
      <Things matches={matches} />
      <div class="cards">
        <Some of={everyone.filter(({ name, aliases }) => [name, ...aliases].some(matches))} step={12}>
          {(owner) => <OwnerCard key={owner.id} owner={owner} step={5} />}
        </Some>
      </div>
    </Page>
  );
}

function Things({ matches }: { matches(name: string): boolean }): VNode {
  const { search } = useScene().address;
  const { value = [] } = useRead((space, lens) =>
    space.state({ ...lens, newestFirst: true, limit: RECORDS_FOR_THINGS }),
  );
  const subjects = value.flatMap(({ subject }) => subject ?? []).filter(matches);
  const oftenFirst = [...Map.groupBy(subjects, (each) => each.toLowerCase()).values()].sort(
    (a, b) => b.length - a.length,
  );
  const things = new Set([...oftenFirst.map(([first = ""]) => first), ...(search ? [search] : [])]);
  return (
    <nav class="chips" aria-label="Things">
      {things.size > 0 && <span class="muted">A brief on</span>}
      <Some of={[...things]} step={12}>
        {(thing) => (
          <a key={thing} class="badge info" href={hrefTo({ about: thing })}>
            <bdi>{clip(thing, 40)}</bdi>
          </a>
        )}
      </Some>
    </nav>
  );
}

function Brief({ of }: { of: Participant | string }): VNode {
  const about = typeof of === "string" ? of : of.id;
  const brief = useServed((space, lens) => space.brief({ ...lens, about }));
  const whose = typeof of === "string" ? { subject: about } : about === GROUP ? {} : { owner: about };
  return (
    <div class="columns">
      <div class="stack">
        <Card title="Brief" aside="what an agent is told before any question">
          <Served from={brief}>
            {({ context }) => (context ? <Context text={context} /> : <p class="muted">Nothing is known yet.</p>)}
          </Served>
        </Card>
        <Commitments of={whose} />
      </div>
      <OwnerCard owner={of} step={12} />
    </div>
  );
}

import { foldName, GROUP, type Participant, present } from "@minutebook/core";
import type { Lens } from "../runtime/lens.js";
import { StoredView } from "../runtime/rows.js";
import { standingAt } from "../tether/standing.js";
import { lookOf } from "./look-alikes.js";
import { sightingSeqs, sightings } from "./tables.js";

interface Person {
  displayNames: string[];
  aliases: Set<string>;
  spoke: boolean;
}

const KEPT_ROSTERS = 256;

/** For each generation of the views, the rosters last used. Reading one anew costs as much as the rest of a recall. */
const kept = new WeakMap<object, Map<string, Roster>>();

export function rosterOf(lens: Lens): Roster {
  const { view, position } = lens;
  const generation = view instanceof StoredView ? view.file : view;
  const rosters = kept.get(generation) ?? new Map<string, Roster>();
  const key = JSON.stringify([lens.space, sightingSeqs.count(view, [], position), lens.viewers]);
  const known = rosters.get(key);
  const roster = known?.holdsFor(lens) ? known : new Roster(lens);
  rosters.delete(key);
  if (rosters.size >= KEPT_ROSTERS) rosters.delete(rosters.keys().next().value as string);
  kept.set(generation, rosters.set(key, roster));
  return roster;
}

/** Who the viewer knows of at a position. Aliases merge people here, on reading, so a merge can be undone. */
export class Roster {
  readonly #people = new Map<string, Person>();
  /** Whether each alias was in force. */
  readonly #aliases = new Map<number, boolean>();
  #participants: readonly Participant[] | undefined;
  #bearers: Map<string, number> | undefined;

  constructor(lens: Lens) {
    for (const { seq } of sightingSeqs.forwards(lens.view, [], { through: lens.position })) {
      const { id, name, how } = present(lens.view.get(sightings, [seq]), "a participant");
      if (how === "alias") this.#aliases.set(seq, isInForce(lens, seq));
      if (!(this.#aliases.get(seq) ?? lens.sees(lens.entry(seq)))) continue;
      const person = this.#people.get(id) ?? { displayNames: [], aliases: new Set(), spoke: false };
      this.#people.set(id, person);
      if (how === "spoke") person.spoke = true;
      if (name === undefined) continue;
      if (how === "alias") person.aliases.add(name);
      else person.displayNames.push(name);
    }
  }

  /** Whether it is also the roster of another lens that has the same sightings and viewers. */
  holdsFor(lens: Lens): boolean {
    return [...this.#aliases].every(([seq, inForce]) => isInForce(lens, seq) === inForce);
  }

  /** In order of first appearance. Shared between reads. */
  participants(): readonly Participant[] {
    this.#participants ??= this.#list();
    return this.#participants;
  }

  /** For code that is not ours, and may change what it is given. */
  copyOfParticipants(): Participant[] {
    return this.participants().map((each) => ({ ...each, aliases: [...each.aliases] }));
  }

  /** Someone who is known only under another's alias is not listed twice. */
  #list(): Participant[] {
    const aliased = new Set([...this.#people.values()].flatMap(({ aliases }) => [...aliases]));
    return [...this.#people]
      .filter(([id, { spoke, aliases }]) => spoke || aliases.size > 0 || !aliased.has(id))
      .map(([id, { displayNames, aliases, spoke }]) => {
        const name = displayNames.at(-1) ?? id;
        return {
          id,
          name,
          aliases: [...new Set([...displayNames, ...aliases])].filter((each) => each !== name),
          spoke,
        };
      });
  }

  /** How many participants have this id or display name, or one that looks like it. */
  bearersOf(name: string): number {
    if (!this.#bearers) {
      this.#bearers = new Map();
      for (const each of this.participants().flatMap(({ id, name }) => [...new Set([id, name].map(lookOf))])) {
        this.#bearers.set(each, (this.#bearers.get(each) ?? 0) + 1);
      }
    }
    return this.#bearers.get(lookOf(name)) ?? 0;
  }

  /** The names that `alias` events give a speaker. */
  aliasesOf(id: string): string[] {
    return [...(this.#people.get(id)?.aliases ?? [])];
  }

  /** What is shown for a speaker or owner. */
  nameOf(id: string): string {
    return this.#people.get(id)?.displayNames.at(-1) ?? id;
  }

  /**
   * Every speaker or owner string that `name` stands for: itself, whoever has it as an alias, and their aliases.
   * Display names count only if no speaker has that id, and letter case is ignored only if nothing else matches.
   */
  identitiesOf(name: string): string[] {
    if (name === GROUP) return [GROUP];
    const byDisplayName = !this.#people.get(name)?.spoke;
    const matching = (same: (other: string) => boolean): string[] =>
      [...this.#people]
        .filter(([id, person]) => [id, ...person.aliases, ...(byDisplayName ? person.displayNames : [])].some(same))
        .map(([id]) => id);
    const exact = matching((other) => other === name);
    const found = new Set(exact.length > 0 ? exact : matching((other) => foldName(other) === foldName(name)));
    if (found.size === 0) return [foldName(name) === "group" ? GROUP : name];
    for (const id of found) for (const [other, { aliases }] of this.#people) if (aliases.has(id)) found.add(other);
    for (const id of found) for (const alias of this.#people.get(id)?.aliases ?? []) found.add(alias);
    return [...found];
  }
}

function isInForce({ view, position }: Lens, alias: number): boolean {
  return standingAt(view, alias, position) === "valid";
}

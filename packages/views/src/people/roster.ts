import { foldName, GROUP, type Participant, present } from "@minutebook/core";
import { LRUCache } from "lru-cache";
import type { Lens } from "../runtime/lens.js";
import { collect } from "../runtime/page.js";
import { standingAt } from "../tether/standing.js";
import { sharedAudiences } from "./audiences.js";
import { skeletonOf } from "./look-alikes.js";
import { ALL_KEY, appearanceSeqs, appearances, PUBLIC_KEY } from "./tables.js";

interface Person {
  displayNames: string[];
  aliases: Set<string>;
  spoke: boolean;
  appearances: number[];
}

const KEPT_ROSTERS = 256;

/** For each generation of the views, the rosters last used. Reading one anew costs as much as the rest of a recall. */
const kept = new WeakMap<object, LRUCache<string, Roster>>();

export function rosterOf(lens: Lens): Roster {
  const { view, position } = lens;
  const generation = view.file ?? view;
  const rosters = kept.get(generation) ?? new LRUCache<string, Roster>({ max: KEPT_ROSTERS });
  const count = appearanceSeqs.count(view, [lens.viewers?.length === 0 ? PUBLIC_KEY : ALL_KEY], position);
  const key = JSON.stringify([lens.space, count, lens.viewers]);
  const known = rosters.get(key);
  const roster = known?.holdsFor(lens) ? known : new Roster(lens, appearancesFor(lens));
  kept.set(generation, rosters.set(key, roster));
  return roster;
}

function appearancesFor(lens: Lens): number[] {
  const window = { through: lens.position };
  const open = appearanceSeqs.forwards(lens.view, [lens.viewers ? PUBLIC_KEY : ALL_KEY], window);
  return [...Array.from(open, ({ seq }) => seq), ...privateAppearances(lens, sharedAudiences(lens))];
}

/** The `most` newest of each audience. */
export function privateAppearances({ view, position }: Lens, audiences: readonly string[], most = Infinity): number[] {
  return audiences.flatMap((id) =>
    collect(appearanceSeqs.backwards(view, [id], { through: position }), most, ({ seq }) => seq),
  );
}

/** Who the viewer knows of at a position. Aliases merge people here, on reading, so a merge can be undone. */
export class Roster {
  readonly #people = new Map<string, Person>();
  /** Whether each alias was in force. */
  readonly #aliases = new Map<number, boolean>();
  readonly #aliasedTo = new Map<string, Set<string>>();
  readonly #identities = new Map<string, readonly string[]>();
  #participants: readonly Participant[] | undefined;
  #bearers: Map<string, number> | undefined;

  constructor(lens: Lens, seqs: readonly number[]) {
    for (const seq of [...new Set(seqs)].sort((a, b) => a - b)) {
      const { id, name, how } = present(lens.view.get(appearances, [seq]), "a participant");
      if (how === "alias") this.#aliases.set(seq, isInForce(lens, seq));
      if (!(this.#aliases.get(seq) ?? lens.sees(lens.entry(seq)))) continue;
      const person = this.#people.get(id) ?? { displayNames: [], aliases: new Set(), spoke: false, appearances: [] };
      this.#people.set(id, person);
      person.appearances.push(seq);
      if (how === "spoke") person.spoke = true;
      if (name === undefined) continue;
      if (how === "alias") {
        person.aliases.add(name);
        this.#aliasedTo.set(name, (this.#aliasedTo.get(name) ?? new Set()).add(id));
      } else person.displayNames.push(name);
    }
  }

  /** Whether it is also the roster of another lens that has the same appearances and viewers. */
  holdsFor(lens: Lens): boolean {
    return [...this.#aliases].every(([seq, inForce]) => isInForce(lens, seq) === inForce);
  }

  /** In order of first appearance, and shared between reads. Someone known only by another's alias is not listed twice. */
  participants(): readonly Participant[] {
    this.#participants ??= [...this.#people]
      .filter(([id, { spoke, aliases }]) => spoke || aliases.size > 0 || !this.#aliasedTo.has(id))
      .map(([id, { displayNames, aliases, spoke }]) => {
        const name = this.nameOf(id);
        const others = [...new Set([...displayNames, ...aliases])].filter((each) => each !== name);
        return { id, name, aliases: others, spoke };
      });
    return this.#participants;
  }

  /** For code that is not ours, and may change what it is given. */
  copyOfParticipants(): Participant[] {
    return this.participants().map((each) => ({ ...each, aliases: [...each.aliases] }));
  }

  /** How many participants have this id or display name, or one that looks like it. */
  bearersOf(name: string): number {
    if (!this.#bearers) {
      this.#bearers = new Map();
      for (const each of this.participants().flatMap(({ id, name }) => [...new Set([id, name].map(skeletonOf))])) {
        this.#bearers.set(each, (this.#bearers.get(each) ?? 0) + 1);
      }
    }
    return this.#bearers.get(skeletonOf(name)) ?? 0;
  }

  /** The names that `alias` events give a speaker. */
  aliasesOf(id: string): string[] {
    return [...(this.#people.get(id)?.aliases ?? [])];
  }

  ids(): string[] {
    return [...this.#people.keys()];
  }

  appearancesOf(id: string): readonly number[] {
    return this.#people.get(id)?.appearances ?? [];
  }

  /** Whoever has this alias. */
  aliasedTo(name: string): Iterable<string> {
    return this.#aliasedTo.get(name) ?? [];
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
    const found = this.#identities.get(name) ?? this.#findIdentities(name);
    // Any name may be asked for, so only those of the roster are kept.
    if (this.#people.has(name)) this.#identities.set(name, found);
    return [...found];
  }

  #findIdentities(name: string): string[] {
    if (name === GROUP) return [GROUP];
    const byDisplayName = !this.#people.get(name)?.spoke;
    const matching = (same: (other: string) => boolean): string[] =>
      [...this.#people]
        .filter(([id, person]) => [id, ...person.aliases, ...(byDisplayName ? person.displayNames : [])].some(same))
        .map(([id]) => id);
    const exact = matching((other) => other === name);
    const found = new Set(exact.length > 0 ? exact : matching((other) => foldName(other) === foldName(name)));
    if (found.size === 0) return [foldName(name) === "group" ? GROUP : name];
    for (const id of found) for (const other of this.aliasedTo(id)) found.add(other);
    for (const id of found) for (const alias of this.#people.get(id)?.aliases ?? []) found.add(alias);
    return [...found];
  }
}

function isInForce({ view, position }: Lens, alias: number): boolean {
  return standingAt(view, alias, position) === "valid";
}

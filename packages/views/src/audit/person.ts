// Whom a name means, and which events are theirs.
import {
  EVENT_TYPES,
  foldName,
  GROUP,
  MinutebookError,
  type Participant,
  type Person,
  quote,
  type StoredEvent,
} from "@minutebook/core";
import { eventsByType } from "../ledger/tables.js";
import { rosterOf } from "../people/roster.js";
import type { Lens } from "../runtime/lens.js";
import { runOf } from "../state/authorship.js";
import { messagesBySpeaker } from "../verbatim/tables.js";
import { chatsWithAgents } from "./agents.js";
import { nameTest } from "./names.js";
import { ownWordsOf } from "./redaction.js";

/** Messages are found by their speaker, and the rest of these keep the space's books. Any other type may be a person's. */
const UNWORDED = ["message", "certificate", "erasure", "policy", "writer_run", "writer_pass"];
const WORDED = EVENT_TYPES.filter((type) => !UNWORDED.includes(type));

/**
 * Every speaker and name that `name` stands for. An erasure cannot be undone, so a shared name is refused, and an alias
 * joins two speakers only if each has it for the other: anyone can claim a name. `claimed` are those it leaves apart.
 */
export function personNamed(lens: Lens, name: string): { person: Person; claimed: string[] } {
  const roster = rosterOf(lens);
  const people = roster.participants();
  const spoken = people.filter(({ spoke }) => spoke);
  const claims = (a: Participant, b: Participant): boolean => roster.aliasesOf(a.id).includes(b.id);
  const isSame = (a: Participant, b: Participant): boolean => a === b || (claims(a, b) && claims(b, a));

  const [first, ...rest] = bearersOf(spoken, name).length > 0 ? bearersOf(spoken, name) : bearersOf(people, name);
  if (first?.spoke && !rest.every((other) => isSame(first, other))) {
    const ids = [first, ...rest].map(({ id }) => quote(id)).join(", ");
    throw new MinutebookError("invalid", `${quote(name)} may mean any of ${ids}. Name one of these speakers.`, {
      field: "speaker",
    });
  }
  const found = first ? people.filter((each) => isSame(first, each)) : [];
  const others = spoken.filter((each) => !found.includes(each));
  const taken = new Set(others.flatMap(({ id, name, aliases }) => [id, name, ...aliases]).map(foldName));
  const shown = found.flatMap(({ name, aliases }) => [name, ...aliases]).filter((each) => !taken.has(foldName(each)));
  const own = first ? [...found.map(({ id }) => id), ...shown] : [name];
  // A record may spell its owner in another letter case.
  const folded = new Set(own.map(foldName));
  const spellings = people.filter(({ id, spoke }) => !spoke && folded.has(foldName(id))).map(({ id }) => id);
  const tied = new Set(found.flatMap(({ id }) => roster.identitiesOf(id)));
  return {
    person: {
      speakers: found.filter(({ spoke }) => spoke).map(({ id }) => id),
      names: [...new Set([...own, ...spellings])].filter((each) => each !== GROUP),
    },
    claimed: others.filter(({ id }) => tied.has(id)).map(({ id }) => id),
  };
}

/** An id counts before a name that someone chose, and the exact spelling before another letter case. */
function bearersOf(people: readonly Participant[], name: string): Participant[] {
  const ids = ({ id }: Participant): string[] => [id];
  const chosen = ({ name, aliases }: Participant): string[] => [name, ...aliases];
  for (const namesOf of [ids, chosen]) {
    for (const form of [String, foldName]) {
      const bearers = people.filter((each) => namesOf(each).some((other) => form(other) === form(name)));
      if (bearers.length > 0) return bearers;
    }
  }
  return [];
}

/** What is a person's own, and what the engine has made that names them, up to a seq. */
export function eventsOfPerson(lens: Lens, person: Person, through: number, agents: readonly string[] = []): number[] {
  const { view } = lens;
  const said = person.speakers.flatMap((speaker) => [...messagesBySpeaker.forwards(view, [speaker], { through })]);
  const isTheirs = testOf(lens, person);
  const worded = WORDED.flatMap((type) => [...eventsByType.forwards(view, [type], { through })]).filter(({ seq }) => {
    const event = lens.event(lens.entry(seq));
    return event !== undefined && isTheirs(event);
  });
  const chats = chatsWithAgents(lens, identitiesOf(person), agents, through);
  return [...said, ...worded, ...chats].map(({ seq }) => seq);
}

/** Someone who never spoke is known by their names alone. */
function identitiesOf({ speakers, names }: Person): string[] {
  return speakers.length > 0 ? speakers : names;
}

function testOf(lens: Lens, person: Person): (event: StoredEvent) => boolean {
  const { names } = person;
  const isNamedIn = nameTest(names);
  // In prose the letter case must match, or erasing May or Will would take the records of what may or will happen.
  const isSpeltIn = nameTest(names, (text) => text.normalize("NFKC"));
  const folded = new Set(names.map(foldName));
  const isOwn = (id: string | undefined): boolean => id !== undefined && identitiesOf(person).includes(id);
  return (event) => {
    switch (event.type) {
      case "alias":
        return names.includes(event.speaker) || names.includes(event.name);
      case "record":
        if (names.includes(event.owner) || names.includes(event.source)) return true;
        if (folded.has(foldName(event.subject ?? ""))) return true;
        return runOf(lens, event.seq) === undefined ? isOwn(event.actor) : isSpeltIn(event.text);
      case "summary":
        return isSpeltIn(event.text ?? "");
      case "receipt":
        return ownWordsOf(lens, event).some(isNamedIn);
      default:
        return isOwn(event.actor) || (event.type === "invalidation" && (event.noteAudience?.every(isOwn) ?? false));
    }
  };
}

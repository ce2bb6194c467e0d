// What many spaces hold of one person. Nothing here changes anything.
import { setImmediate } from "node:timers/promises";
import {
  type BookErasurePlan,
  type BookErasureRequest,
  bookErasureRequestSchema,
  coversSpace,
  hasCode,
  type Item,
  MinutebookError,
  type PersonExport,
  type PersonRequest,
  personRequestSchema,
  quote,
  validate,
} from "@minutebook/core";
import { Lens, personNamed, type SpaceRows } from "@minutebook/views";
import { planErasure } from "../audit/erase.js";
import { haltOf } from "../audit/purge.js";
import { type BookHandle, inSpaces } from "./handle.js";

type Part = PersonExport["spaces"][number];

export async function planPersonErasure(book: BookHandle, input: BookErasureRequest): Promise<BookErasurePlan> {
  return withPerson(book, validate(bookErasureRequestSchema, input, "The erasure"), async (plan) => plan);
}

export async function exportPerson(book: BookHandle, input: PersonRequest): Promise<PersonExport> {
  return withPerson(book, validate(personRequestSchema, input, "The export"), async (found, { services }) => {
    const spaces: Part[] = [];
    for (const plan of found.spaces) {
      await setImmediate();
      spaces.push(exportOf(await services.replica.fresh(plan.space), found.speaker, plan));
    }
    return { ...found, spaces };
  });
}

/** Gives `work` the plan, and a book that holds all its spaces. It throws if it cannot be sure whom or where is meant. */
export function withPerson<T>(
  book: BookHandle,
  request: BookErasureRequest,
  work: (plan: BookErasurePlan, book: BookHandle) => Promise<T>,
): Promise<T> {
  return inSpaces(book, request, async (all, names) => work(await findPerson(all, names, request), all));
}

async function findPerson(book: BookHandle, names: string[], request: BookErasureRequest): Promise<BookErasurePlan> {
  const { replica, eraser } = book.services;
  const { speaker: name, prefix, quotations, agents } = request;
  if (prefix !== undefined) refuseTwoTenants(prefix, names);
  await eraser.finish();
  const speakersIn = async (space: string, each: string): Promise<string[] | undefined> => {
    await setImmediate();
    await haltOf(replica, space);
    const lens = new Lens(await replica.fresh(space));
    try {
      return personNamed(lens, each).person.speakers;
    } catch (error) {
      // Several people bear the name there, and it is the identity of none.
      if (hasCode(error, "invalid")) return undefined;
      throw error;
    }
  };
  const bearers = new Map<string, string[] | undefined>();
  for (const space of names) bearers.set(space, await speakersIn(space, name));
  const speaker = identityOf(name, bearers);

  const plan: BookErasurePlan = { speaker, searched: names.length, spaces: [], namesakes: [] };
  for (const space of names) {
    const found = speaker === name ? bearers.get(space) : await speakersIn(space, speaker);
    if (!found || (found.length > 0 && !found.includes(speaker))) {
      plan.namesakes.push(space);
      continue;
    }
    await setImmediate();
    const own = await planErasure(book.handle(space), { speaker, quotations, agents });
    if (own.events.length + own.mentions.length > 0) plan.spaces.push({ space, ...own });
  }
  return plan;
}

/** "Ana" may be one person's display name in one space, and another's in the next. An identity is the same in all. */
function identityOf(name: string, bearers: ReadonlyMap<string, string[] | undefined>): string {
  const found = [...bearers].filter(([, speakers]) => speakers?.length !== 0);
  if (found.length === 0 || found.some(([, speakers]) => speakers?.includes(name))) return name;
  const shared = found[0]?.[1]?.find((id) => found.every(([, speakers]) => speakers?.includes(id)));
  if (shared !== undefined) return shared;
  const who = new Map(
    found.map(([space, speakers]) => [speakers ? quote(speakers[0] ?? "") : "several people", space]),
  );
  const shown = Array.from(who, ([speaker, space]) => `${speaker} in ${quote(space)}`).slice(0, 5);
  const message = `${quote(name)} may mean ${shown.join(", or ")}. Name the person by their "speaker".`;
  throw new MinutebookError("invalid", message, { field: "speaker" });
}

function refuseTwoTenants(prefix: string, names: readonly string[]): void {
  const other = names.find((name) => name.startsWith(prefix) && !coversSpace({ prefix }, name));
  if (other === undefined || !names.some((name) => coversSpace({ prefix }, name))) return;
  const fault = `The prefix ${quote(prefix)} is a tenant's name, and also the start of ${quote(other)}`;
  const message = `${fault}. End it with its separator, as in ${quote(`${prefix}/`)}, or name the spaces.`;
  throw new MinutebookError("invalid", message, { field: "prefix" });
}

function exportOf(rows: SpaceRows, speaker: string, plan: BookErasurePlan["spaces"][number]): Part {
  const { space, asOf, names, events, mentions } = plan;
  const whole = new Lens(rows, { asOf });
  const identities = [speaker, ...personNamed(whole, speaker).person.speakers];
  const theirs = identities.map((viewer) => new Lens(rows, { asOf, viewer }));
  const confidential: Part["confidential"] = [];
  const visible = (items: readonly Item[]): Part["events"] =>
    items.flatMap(({ seq }) => {
      const entry = whole.entry(seq);
      const event = whole.event(entry);
      if (!event) return [];
      // What another reader was served, and what a Writer's error quotes, has no audience of its own.
      const isOpen = event.type === "receipt" ? identities.includes(event.reader ?? "") : event.type !== "writer_run";
      const lens = isOpen ? theirs.find((each) => each.sees(entry)) : undefined;
      const seen = lens && (event.type !== "receipt" || event.served.every((id) => lens.find(id))) && lens.event(entry);
      // A public event may have a private note.
      if (!seen || "note" in event !== "note" in seen) confidential.push(event);
      return seen || [];
    });
  return { space, asOf, names, events: visible(events), mentions: visible(mentions), confidential };
}

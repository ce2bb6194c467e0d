import { setImmediate } from "node:timers/promises";
import {
  type BookErasurePlan,
  type BookErasureRequest,
  coversSpace,
  hasCode,
  MinutebookError,
  type PersonRequest,
  quote,
} from "@minutebook/core";
import { Lens, personNamed } from "@minutebook/views";
import { planErasure } from "../audit/erase.js";
import type { BookHandle } from "./handle.js";

/** What many spaces hold of one person. It changes nothing, and throws if it cannot be sure whom or where is meant. */
export async function findPerson(book: BookHandle, request: BookErasureRequest): Promise<BookErasurePlan> {
  const { services } = book;
  const { speaker: name, prefix, quotations, agents } = request;
  const names = await spacesOf(book, request);
  await services.eraser.finish();
  const speakersIn = async (space: string, each: string): Promise<string[] | undefined> => {
    await setImmediate();
    const lens = new Lens(await services.replica.fresh(space));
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
  return { ...plan, ...(prefix !== undefined && services.replica.shard.elsewhere()) };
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

async function spacesOf(book: BookHandle, { prefix, spaces = [] }: PersonRequest): Promise<string[]> {
  const under = prefix === undefined ? [] : await book.spaces({ prefix });
  const other = under.find((name) => !coversSpace({ prefix }, name));
  if (other !== undefined && under.some((name) => coversSpace({ prefix }, name))) {
    const fault = `The prefix ${quote(prefix ?? "")} is a tenant's name, and also the start of ${quote(other)}`;
    const message = `${fault}. End it with its separator, as in ${quote(`${prefix}/`)}, or name the spaces.`;
    throw new MinutebookError("invalid", message, { field: "prefix" });
  }
  return [...new Set([...spaces.map((name) => book.handle(name).space), ...under])];
}

/*
 *   plan every space ─► note the job ─► log an erasure in each ─► erase the note ─► one copy of the store
 *
 * 1. Nothing is logged until every space has a plan, so a refusal changes nothing.
 * 2. Whoever finds a note goes on with its job. A space whose erasure bears the note's id is done, so what the person
 *    has said there since is not taken.
 */

import {
  type BookErasurePlan,
  type BookErasureRequest,
  type BookErasureResult,
  bookErasureRequestSchema,
  hasCode,
  quote,
  validate,
} from "@minutebook/core";
import { entryById } from "@minutebook/views";
import { logErasures, resultOf } from "../audit/erase.js";
import type { ErasureJob } from "./erasure-jobs.js";
import { findPerson } from "./find-person.js";
import type { BookHandle, Services } from "./handle.js";

/** So many names of any length fit one message. */
const SPACES_A_NOTE = 300;

export async function planPersonErasure(book: BookHandle, input: BookErasureRequest): Promise<BookErasurePlan> {
  return findPerson(book, validate(bookErasureRequestSchema, input, "The erasure"));
}

export async function erasePerson(book: BookHandle, input: BookErasureRequest): Promise<BookErasureResult> {
  const { services } = book;
  const plan = await planPersonErasure(book, input);
  const { quotations, agents, actor, note } = input;
  const request = { speaker: plan.speaker, quotations, agents, actor, note };
  const names = plan.spaces.filter(({ events }) => events.length > 0).map(({ space }) => space);
  const key = book.grant.id;
  await services.eraser.together(async () => {
    await services.eraser.admit(names);
    const jobs: ErasureJob[] = [];
    for (let at = 0; at < names.length; at += SPACES_A_NOTE) {
      const spaces = names.slice(at, at + SPACES_A_NOTE);
      const [id] = await services.erasureJobs.add([{ fields: request, text: JSON.stringify(spaces) }], key);
      jobs.push({ id: id as string, request, spaces, key });
    }
    for (const job of jobs) await carryOut(services, job);
  });
  const spaces: BookErasureResult["spaces"] = [];
  for (const { space, asOf, withdrawn, mentions, logForgets } of plan.spaces)
    spaces.push({ space, ...(await resultOf(book.handle(space), asOf, { withdrawn, mentions, logForgets })) });
  return { ...plan, spaces };
}

/** Goes on with the jobs whose spaces this node holds, unless another process on this folder is at work. */
export async function resumeErasures(services: Services): Promise<void> {
  const { eraser, erasureJobs, replica } = services;
  const isHere = ({ spaces }: ErasureJob): boolean => spaces.every((space) => replica.shard.locate(space).here);
  if (!erasureJobs.local().some(isHere) || eraser.hasRival()) return;
  await eraser.together(async () => {
    const failures: unknown[] = [];
    for (const job of (await erasureJobs.fresh()).filter(isHere))
      await carryOut(services, job).catch((error: unknown) => failures.push(error));
    if (failures.length > 0) throw failures[0];
  });
}

/** A space that fails holds up no other, and keeps the job open. */
async function carryOut(services: Services, { id, request, spaces, key }: ErasureJob): Promise<void> {
  const failures: unknown[] = [];
  for (const space of spaces) {
    try {
      if (!entryById((await services.replica.fresh(space)).view, id))
        await logErasures(services.handle(space, { key }), request, id);
    } catch (error) {
      if (!hasCode(error, "invalid")) failures.push(error);
      else services.notify(`An erasure has passed over space ${quote(space)}. ${error.message}`);
    }
  }
  if (failures.length > 0) throw failures[0];
  await services.eraser.log(services.erasureJobs.name, { type: "erasure", ids: [id] }, key);
}

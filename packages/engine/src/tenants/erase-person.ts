/*
 *   plan every space ─► note the job ─► log an erasure in each ─► erase the note ─► one copy of the store
 *
 * 1. Nothing is logged until every space has a plan, so a refusal changes nothing.
 * 2. The notes of all partitions go in one commit, so a crash cannot leave one shard erased and another untold.
 * 3. Whoever finds a note goes on with its job. A space whose erasure bears the note's id is done, so what the person
 *    has said there since is not taken.
 */
import {
  type BookErasureRequest,
  type BookErasureResult,
  bookErasureRequestSchema,
  type ErasureRequest,
  hasCode,
  quote,
  randomToken,
  validate,
} from "@minutebook/core";
import { entryById } from "@minutebook/views";
import { logRequest, resultOf } from "../audit/erase.js";
import { logErasure } from "../audit/erasure-log.js";
import { SystemSpace } from "../system-space.js";
import type { BookHandle, Services } from "./handle.js";
import { withPerson } from "./person.js";

/** So many names of any length fit one message. */
const SPACES_A_NOTE = 300;

/** The erasure of some spaces of one partition. Any node that holds it can finish the job from its note. */
interface Job {
  id: string;
  request: ErasureRequest;
  spaces: string[];
  key?: string;
}

function notesOf(services: Services): SystemSpace<Job[]> {
  return new SystemSpace(services, "erasures", (entries) =>
    entries.map(({ id, fields, text, key }) => ({ id, request: fields, spaces: JSON.parse(text), key })),
  );
}

export async function erasePerson(book: BookHandle, input: BookErasureRequest): Promise<BookErasureResult> {
  const asked = validate(bookErasureRequestSchema, input, "The erasure");
  return withPerson(book, asked, async (plan, { services, grant }) => {
    const { quotations, agents, actor, note } = asked;
    const request = { speaker: plan.speaker, quotations, agents, actor, note };
    const names = plan.spaces.filter(({ events }) => events.length > 0).map(({ space }) => space);
    await services.eraser.together(async () => {
      await services.eraser.admit(names);
      const jobs = Array.from(jobsOf(services, names), (spaces) => ({
        id: `e${randomToken()}`,
        request,
        spaces,
        key: grant.id,
      }));
      const notes = jobs.map(({ id, spaces }) => ({ id, fields: request, text: JSON.stringify(spaces) }));
      await services.perBook(notesOf).add(notes, grant.id);
      await carryOut(services, jobs);
    });
    const spaces: BookErasureResult["spaces"] = [];
    for (const { space, asOf, withdrawn, mentions, logForgets } of plan.spaces)
      spaces.push({
        space,
        ...(await resultOf(services.handle(space, {}), asOf, { withdrawn, mentions, logForgets })),
      });
    return { ...plan, spaces };
  });
}

function* jobsOf({ replica: { log, shard } }: Services, names: readonly string[]): Generator<string[]> {
  for (const partition of shard.partitions) {
    const left = names.filter((name) => log.partitionOf(name) === partition);
    while (left.length > 0) yield left.splice(0, SPACES_A_NOTE);
  }
}

/** Goes on with the jobs whose spaces this node holds, unless another process on this folder is at work. */
export async function resumeErasures(services: Services): Promise<void> {
  const { eraser, replica } = services;
  const notes = services.perBook(notesOf);
  const isHere = ({ spaces }: Job): boolean => spaces.every((space) => replica.shard.locate(space).here);
  if (!notes.local().some(isHere) || eraser.hasRival()) return;
  await eraser.together(async () => carryOut(services, (await notes.fresh()).filter(isHere)));
}

/** A space that fails holds up no other, and keeps its job open. */
async function carryOut(services: Services, jobs: readonly Job[]): Promise<void> {
  const failures = new Map<string, unknown>();
  for (const { id, request, spaces, key } of jobs) {
    for (const space of spaces) {
      try {
        if (!entryById((await services.replica.fresh(space)).view, id))
          await logRequest(services.handle(space, { key }), request, id);
      } catch (error) {
        // The name has come to mean several people there, or the space has been erased whole.
        if (!hasCode(error, "invalid") && !hasCode(error, "not_found")) failures.set(id, error);
        else services.notify(`An erasure has passed over space ${quote(space)}. ${error.message}`);
      }
    }
    const draft = { type: "erasure" as const, ids: [id] };
    if (!failures.has(id)) await logErasure(services, { space: services.perBook(notesOf).name, draft, key });
  }
  if (failures.size > 0) throw [...failures.values()][0];
}

import {
  type Entry,
  type ErasurePlan,
  type ErasureRequest,
  type ErasureResult,
  erasureRequestSchema,
  MinutebookError,
  type Person,
  validate,
} from "@minutebook/core";
import {
  copiesOf,
  erasureClosure,
  eventsByType,
  eventsOfPerson,
  headerAt,
  itemOf,
  Lens,
  mentionsOf,
  nameTest,
  packSeqs,
  personNamed,
  quotationsOf,
  verdictsFallingWith,
  withoutNames,
} from "@minutebook/views";
import type { SpaceHandle } from "../handle.js";
import { entryOf } from "../read.js";
import { type Erasure, fittingIds, logErasure } from "./erasure-log.js";
import { eventsInLog, haltOf, logPurge } from "./purge.js";

type Handle = SpaceHandle<"eraser" | "replica" | "committer">;

interface Survey {
  lens: Lens;
  person: Person | undefined;
  /** Quotations and agents' words first, and then what was asked for. No later step could find those again. */
  toErase: Entry[];
  /** How many of the first must be logged before the rest, or with it. */
  leading: number;
  redaction: Erasure["redaction"];
  outcome: Pick<ErasurePlan, "withdrawn" | "mentions" | "logForgets">;
}

/** What `erase` would do now. */
export async function planErasure(handle: Handle, input: ErasureRequest): Promise<ErasurePlan> {
  const { request, halted } = await prepare(handle, input);
  if (halted) return planPurge(handle, halted);
  const { lens, person, toErase, outcome } = await survey(handle, request);
  const events = toErase.toSorted((a, b) => a.seq - b.seq).map((entry) => itemOf(lens, entry));
  return { asOf: lens.position, names: person?.names ?? [], events, ...outcome };
}

export async function erase(handle: Handle, input: ErasureRequest): Promise<ErasureResult> {
  const { request, halted } = await prepare(handle, input);
  if (halted) return purge(handle, request, halted);
  const { after, outcome } = await logRequest(handle, request);
  await handle.services.eraser.finish();
  return resultOf(handle, after, outcome);
}

/** `halted` says why a space that is to go whole cannot be read. */
async function prepare(handle: Handle, input: unknown): Promise<{ request: ErasureRequest; halted?: string }> {
  const { replica, eraser } = handle.services;
  const request = validate(erasureRequestSchema, input, "The erasure");
  const halted = await haltOf(replica, handle.space, request.all);
  if (eraser.isOwed(handle.space)) await eraser.finish();
  return { request, halted };
}

/** Logs a request, the last of it under `id`, and leaves the cleanup. Its erasures come `after` the seq returned. */
export async function logRequest(
  handle: Handle,
  request: ErasureRequest,
  id?: string,
): Promise<{ after: number; outcome: Survey["outcome"] }> {
  const { services, space, key } = handle;
  for (let after: number | undefined; ; ) {
    const { lens, person, toErase, leading, redaction, outcome } = await survey(handle, request);
    after ??= lens.position;
    const ids = toErase.map((entry) => entry.id);
    // Another node may have logged the request under that id.
    if (ids.length === 0 || (id !== undefined && lens.find(id))) return { after, outcome };
    await services.eraser.admit([space]);
    const speaking = outcome.mentions.filter(
      ({ how, type }) => type === "message" && ["names", "quotes"].includes(how),
    );
    const isLast = fittingIds(ids).length >= leading;
    const fields = isLast
      ? { id, ids, person, all: request.all, withheld: packSeqs(speaking.map(({ seq }) => seq)) }
      : { ids: ids.slice(0, leading).filter((each) => !request.ids?.includes(each)) };
    // These two stay in the log, and "Ana asked for it" is the natural thing to write.
    const [actor, note] = [request.actor, request.note].map((text) => text && withoutNames(text, person?.names ?? []));
    const draft = { type: "erasure" as const, ...fields, actor, note };
    const isLogged = await logErasure(services, { space, draft, key, redaction });
    if (isLogged && isLast) return { after, outcome };
  }
}

/** What the erasures after a seq have taken. */
export async function resultOf(handle: Handle, after: number, outcome: Survey["outcome"]): Promise<ErasureResult> {
  const { view, row } = await handle.fresh();
  const logged = eventsByType.forwards(view, ["erasure"], { after, through: row.head });
  const headers = Array.from(logged, ({ seq }) => headerAt(view, seq));
  const erasures = new Set(headers.map(({ id }) => id));
  const erased = headers.flatMap((header) => (header.type === "erasure" ? header.ids : []));
  return { asOf: row.head, erasures: [...erasures], erased: erased.filter((id) => !erasures.has(id)), ...outcome };
}

async function planPurge({ services: { replica }, space }: Handle, halted: string): Promise<ErasurePlan> {
  const logged = await eventsInLog(replica.log, space);
  // The space is sound, and a newer node erases it in the ordinary way.
  if (logged.some(({ isOfNewerRelease }) => isOfNewerRelease)) throw new MinutebookError("unavailable", halted);
  const rows = replica.views.evenIfHalted(space);
  const lens = new Lens(rows);
  const events = logged.flatMap(({ id, type, digest }) => {
    const entry = lens.find(id);
    if (!digest || entry?.erasedAt !== undefined || rows.row.halted?.isPurged) return [];
    return entry ? itemOf(lens, entry) : { id, type, seq: 0 };
  });
  const logForgets = replica.log.forget !== undefined;
  return { asOf: lens.position, names: [], events, withdrawn: [], mentions: [], logForgets, halted };
}

async function purge(handle: Handle, request: ErasureRequest, halted: string): Promise<ErasureResult> {
  const { services, space, key } = handle;
  const { replica, eraser } = services;
  const { events, names, ...outcome } = await planPurge(handle, halted);
  await eraser.admit([space]);
  if (!replica.views.evenIfHalted(space).row.halted?.isPurged) await logPurge(replica.log, space, request, key);
  await eraser.finish();
  return { ...outcome, erasures: [], erased: events.map(({ id }) => id) };
}

async function survey(handle: Handle, { speaker, ids = [], all, quotations, agents }: ErasureRequest): Promise<Survey> {
  const { services } = handle;
  const lensAtHead = async (): Promise<Lens> => new Lens(await handle.fresh());
  const before = await lensAtHead();
  const { person, claimed = [] } = speaker === undefined ? {} : personNamed(before, speaker);
  const named = ids.flatMap((id) => [entryOf(before, id), ...copiesOf(before, id)]);
  const everything = all ? Array.from({ length: before.position }, (_, at) => at + 1) : named.map(({ seq }) => seq);
  const asked = person ? eventsOfPerson(before, person, before.position, agents) : everything;
  const direct = erasureClosure(before, asked);
  // An agent says the same things to everyone, so nobody who repeats them is quoting this person.
  const byAgents = new Set(direct.filter((entry) => person && isOthers(before, entry, person)).map(({ seq }) => seq));
  const sources = all ? [] : direct.filter(({ seq }) => !byAgents.has(seq));
  const { phrases, copies, others } = await quotationsOf(before, sources, new Set(direct.map(({ seq }) => seq)));
  const quoting = new Set(quotations ? [...copies, ...others] : copies);

  const lens = await lensAtHead();
  const found = erasureClosure(lens, [...asked, ...quoting]);
  // Erasing a space twice would otherwise erase the first erasure, and so on for ever.
  const toErase = all && found.every(({ type }) => type === "erasure") ? [] : found;
  const whole = new Set(named.map(({ id }) => id));
  const rank = ({ seq, id }: Entry): number => (quoting.has(seq) || byAgents.has(seq) ? 0 : whole.has(id) ? 1 : 2);
  toErase.sort((a, b) => rank(a) - rank(b));
  const withdrawn = verdictsFallingWith(lens, toErase);
  const traces = { toErase: new Set(toErase.map(({ id }) => id)), person, claimed, quoting: new Set(others) };
  const isNamedIn = nameTest(person?.names ?? []);
  return {
    lens,
    person,
    toErase,
    leading: toErase.filter((entry) => rank(entry) < 2).length,
    redaction: all ? undefined : { whole, reveals: (text) => isNamedIn(text) || phrases.areIn(text) },
    outcome: {
      withdrawn,
      mentions: await mentionsOf(lens, traces),
      logForgets: services.replica.log.forget !== undefined,
    },
  };
}

function isOthers(lens: Lens, entry: Entry, { speakers }: Person): boolean {
  const message = lens.eventOf("message", entry);
  return message !== undefined && !speakers.includes(message.speaker);
}

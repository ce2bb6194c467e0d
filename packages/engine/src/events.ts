import {
  type EventRow,
  type EventsOptions,
  eventsOptionsSchema,
  type GetOptions,
  getOptionsSchema,
  MinutebookError,
  quote,
  type StoredEvent,
  statusOf,
} from "@minutebook/core";
import { collect, eventsByType, hasStatus } from "@minutebook/views";
import { isWithheld } from "./audit/receipts.js";
import { described } from "./describe.js";
import type { SpaceHandle } from "./handle.js";
import { entryOf } from "./read.js";

const PAGE = 200;

export async function getEvent(handle: SpaceHandle, id: string, input: GetOptions): Promise<EventRow> {
  const { lens, mark, options } = await handle.read(getOptionsSchema, input);
  const entry = entryOf(lens, id);
  if (isWithheld(handle, entry))
    throw new MinutebookError("forbidden", "A receipt is for an auditor. Use a key with that role.");
  const event = lens.isEarlyEnough(entry) ? lens.event(entry) : undefined;
  if (entry.erasedAt !== undefined)
    throw new MinutebookError("not_found", `The event ${quote(id)} was erased at seq ${entry.erasedAt}.`);
  if (!event)
    throw new MinutebookError("not_found", `The event ${quote(id)} is later than "until", or has no body left.`);
  const status = hasStatus(entry) && { status: statusOf(lens.standing(entry)) };
  return { ...(options.describe ? described(lens, entry, event) : event), ...status, ...mark };
}

/** The log up to the position at the time of the call. Each page looks the space up anew, so a reader may be slow. */
export async function* readEvents(handle: SpaceHandle, input: EventsOptions): AsyncGenerator<StoredEvent> {
  const { lens: first, options } = await handle.read(eventsOptionsSchema, input);
  let { after = 0, limit = Infinity } = options;
  while (after < first.position && limit > 0) {
    const { lens } =
      after === (options.after ?? 0)
        ? { lens: first }
        : await handle.read(eventsOptionsSchema, { ...options, asOf: first.position });
    const seqs = options.type
      ? collect(
          eventsByType.forwards(lens.view, [options.type], { after, through: first.position }),
          PAGE,
          ({ seq }) => seq,
        )
      : Array.from({ length: Math.min(PAGE, first.position - after) }, (_, at) => after + at + 1);
    const page = collect(seqs, limit, (seq) => {
      const entry = lens.entry(seq);
      const event = !isWithheld(handle, entry) && lens.reaches(entry) ? lens.event(entry) : undefined;
      return event && options.describe ? described(lens, entry, event) : event;
    });
    after = seqs.at(-1) ?? first.position;
    limit -= page.length;
    yield* page;
  }
}

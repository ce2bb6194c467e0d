import { type Entry, type MessageRow, membersOf, type RecordRow, type Scope } from "@minutebook/core";
import {
  collect,
  isKeptFromWriters,
  type LaneRange,
  Lens,
  laneMessages,
  latestRecords,
  listRecords,
  maskMessages,
  maskRecord,
  messageRow,
  overruledAt,
  peopleAround,
  recordRow,
  recordsSharingWords,
  recordsStruckFor,
  recordsWorded,
  rejectedSuccessors,
  rosterOf,
  type SpaceView,
  tellersOf,
} from "@minutebook/views";
import type { Stored, Version, WriterMemory, WriterWindow } from "@minutebook/writer";
import { saysTheSame } from "./likeness.js";
import type { Revision } from "./revision.js";

export const WINDOW_MESSAGES = 25;
const EARLIER_MESSAGES = 5;
const RELATED_RECORDS = 30;
/** Of each message, when looking for the records that bear on a window. */
const PROBE_CHARS = 2000;

/** The next window of a lane's unread range. */
export function cutRange({ view }: SpaceView, range: LaneRange): LaneRange {
  const seqs = collect(laneMessages.forwards(view, [range.lane], range), WINDOW_MESSAGES, ({ seq }) => seq);
  return { lane: range.lane, after: range.after, through: seqs.at(-1) ?? range.through, pass: range.pass };
}

export interface Shown {
  window: WriterWindow;
  stored: Stored;
}

/** What a Writer is shown of a range. Undefined if none of its messages still stands. */
export function windowOf(space: SpaceView, range: LaneRange, revision?: Revision): Shown | undefined {
  const { lane, after, through } = range;
  const all = new Lens(space);
  const standing = ({ seq }: { seq: number }): MessageRow | undefined => {
    const entry = all.entry(seq);
    const isClosed = revision ? revision.isClosed(seq) : isKeptFromWriters(space.view, seq);
    return all.serves(entry) && !isClosed ? messageRow(all, entry) : undefined;
  };
  const messages = collect(laneMessages.forwards(space.view, [lane], range), Infinity, standing);
  if (!messages[0]) return undefined;

  const lens = new Lens(space, { audience: membersOf(messages[0]) ?? "everyone" });
  const shows = (entry: Entry): boolean => (revision ? lens.sees(entry) && revision.shows(entry) : lens.serves(entry));
  const memory = memoryOf(lens, shows, revision !== undefined);
  const before = laneMessages.backwards(space.view, [lane], { through: after });
  const earlier = collect(before, EARLIER_MESSAGES, standing).reverse();
  let records: RecordRow[] | undefined;
  return {
    window: {
      messages: maskMessages(messages, earlier.at(-1)),
      earlier: maskMessages(earlier),
      roster: peopleAround(lens, new Lens(space, { audience: "everyone" }), all.entry(through), messages),
      get records() {
        const probe = messages.map(({ speaker, text }) => `${speaker} ${text.slice(0, PROBE_CHARS)}`).join("\n");
        records ??= memory.related(probe, { limit: RELATED_RECORDS });
        return records;
      },
      memory,
    },
    stored: storedOf(lens, shows, all.entry(through).scope, revision),
  };
}

export function storedOf(lens: Lens, shows: (record: Entry) => boolean, scope: Scope, revision?: Revision): Stored {
  const audience = scope.join();
  return {
    record(id) {
      const entry = lens.find(id);
      const row = entry && shows(entry) ? recordRow(lens, entry) : undefined;
      if (!entry || !row) return undefined;
      const said = saidOf(lens, entry);
      const access =
        revision?.mayUpdate(entry) === false ? "locked" : entry.scope.join() === audience ? undefined : "wider";
      return { ...row, supports: row.supports.map((each) => each.id), said, access };
    },
    worded: (text) => [...recordsWorded(lens, text)].filter(shows).map(({ id }) => id),
    textOfMessage(id) {
      const entry = lens.find(id);
      const row = entry && messageRow(lens, entry);
      return row && maskMessages([row])[0]?.text;
    },
    struck: (source, text) =>
      [...recordsStruckFor(lens, text)]
        .filter((record) => lens.sees(record) && overruledAt(lens, record) !== undefined)
        .filter((record) => lens.eventOf("record", record)?.source === source)
        .map((record) => ({ said: saidOf(lens, record) })),
    isKeptApart(id, text) {
      const entry = lens.find(id);
      return (entry ? rejectedSuccessors(lens, entry) : []).some((other) => {
        const row = lens.sees(other) ? recordRow(lens, other) : undefined;
        return row !== undefined && saysTheSame(row.text, text, rosterOf(lens).nameOf(row.source));
      });
    },
  };
}

function saidOf({ view }: Lens, record: Entry): Version["said"] {
  return { timeMs: record.timeMs, seq: tellersOf(view, record).at(-1) ?? record.seq };
}

function memoryOf(lens: Lens, shows: (record: Entry) => boolean, history: boolean): WriterMemory {
  const rows = new Map<number, RecordRow | undefined>();
  const rowOf = (entry: Entry): RecordRow | undefined => {
    if (!rows.has(entry.seq)) {
      const row = shows(entry) ? recordRow(lens, entry) : undefined;
      // A caller's record may hold a secret, and so may one of release 1.
      rows.set(entry.seq, row && maskRecord(row));
    }
    return rows.get(entry.seq);
  };
  return {
    byMatter: (owner, matter) =>
      listRecords(lens, { owner, matter, history })
        .filter(({ seq }) => shows(lens.entry(seq)))
        .map(maskRecord),
    recent: (limit) => collect(latestRecords(lens, limit), limit, rowOf),
    related(text, { owner, limit = 10 } = {}) {
      const owners = owner === undefined ? undefined : rosterOf(lens).identitiesOf(owner);
      return collect(recordsSharingWords(lens, text), limit, (entry) => {
        const row = rowOf(entry);
        return row && (owners?.includes(row.owner) ?? true) ? row : undefined;
      });
    },
  };
}

import { type Entry, type MessageRow, membersOf, type RecordRow } from "@minutebook/core";
import {
  collect,
  type LaneRange,
  Lens,
  laneMessages,
  listRecords,
  messageRow,
  recordRow,
  rosterOf,
  type SpaceView,
  searchWords,
  termsOf,
} from "@minutebook/views";
import type { RecordLookup, WriterMemory, WriterWindow } from "@minutebook/writer";
import { maskMessages } from "../secrets/mask.js";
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
  recordOf: RecordLookup;
}

/** What a Writer is shown of a range. Undefined if none of its messages still stands. */
export function windowOf(space: SpaceView, range: LaneRange, revision?: Revision): Shown | undefined {
  const { lane, after, through } = range;
  const all = new Lens(space);
  const standing = ({ seq }: { seq: number }): MessageRow | undefined => {
    const entry = all.entry(seq);
    return all.serves(entry) && !revision?.isClosed(seq) ? messageRow(all, entry) : undefined;
  };
  const messages = collect(laneMessages.forwards(space.view, [lane], range), Infinity, standing);
  if (!messages[0]) return undefined;

  const lens = new Lens(space, { audience: membersOf(messages[0]) ?? "everyone" });
  const shows = (entry: Entry): boolean => (revision ? lens.sees(entry) && revision.shows(entry) : lens.serves(entry));
  const memory = memoryOf(lens, shows, revision !== undefined);
  const audience = all.entry(through).scope.join();
  const before = laneMessages.backwards(space.view, [lane], { through: after });
  const earlier = collect(before, EARLIER_MESSAGES, standing).reverse();
  let records: RecordRow[] | undefined;
  return {
    window: {
      messages: maskMessages(messages, earlier.at(-1)),
      earlier: maskMessages(earlier),
      roster: rosterOf(lens).copyOfParticipants(),
      get records() {
        const probe = messages.map(({ speaker, text }) => `${speaker} ${text.slice(0, PROBE_CHARS)}`).join("\n");
        records ??= memory.related(probe, { limit: RELATED_RECORDS });
        return records;
      },
      memory,
    },
    recordOf(id) {
      const entry = lens.find(id);
      const row = entry && shows(entry) ? recordRow(lens, entry) : undefined;
      return (
        entry && row && { ...row, updatable: entry.scope.join() === audience && (revision?.mayUpdate(entry) ?? true) }
      );
    },
  };
}

function memoryOf(lens: Lens, shows: (record: Entry) => boolean, history: boolean): WriterMemory {
  return {
    byMatter: (owner, matter) =>
      listRecords(lens, { owner, matter, history }).filter(({ seq }) => shows(lens.entry(seq))),
    related(text, { owner, limit = 10 } = {}) {
      const owners = owner === undefined ? undefined : rosterOf(lens).identitiesOf(owner);
      const rows: RecordRow[] = [];
      const accepts = (seq: number): boolean => {
        const entry = lens.entry(seq);
        const row = shows(entry) ? recordRow(lens, entry) : undefined;
        return row !== undefined && (owners?.includes(row.owner) ?? true) && rows.push(row) > 0;
      };
      searchWords(lens, "record", { terms: new Map(termsOf(text).map((term) => [term, 1])), limit, accepts });
      return rows;
    },
  };
}

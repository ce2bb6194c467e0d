import type { SpaceView } from "@minutebook/views";
import type { Replica } from "../replica.js";
import { badCursor, type Item, type Source, type Step, type Track } from "./track.js";

/** Past the row `item` among the changes of `seq`, or in the snapshot at `seq`. Item 0 is before the first. */
type FeedPosition = InChanges | { snapshot: true; seq: number; item: Item };
type InChanges = { snapshot?: false; seq: number; item: number };

/** A key is written as `k` and its base64url. */
const CURSOR = /^([\w-]+)\.(s?)(\d{1,15})\.(?:(\d{1,15})|k([\w-]*))$/;

const past = (seq: number): InChanges => ({ seq: seq + 1, item: 0 });
const headFor = ({ snapshot, seq, item }: FeedPosition): number => (snapshot || item !== 0 ? seq : seq - 1);

/** The changes of a space from a position to the end of the seq `through`. */
export function* changesFrom(
  source: Source,
  rows: SpaceView,
  from: InChanges,
  through: number,
): Generator<Step<InChanges>> {
  for (let { seq, item: after } = from; seq <= through; seq++, after = 0) {
    for (const { item, delta } of source.changesAt(rows, seq, after))
      yield { at: { seq, item }, space: rows.name, delta };
    yield { at: past(seq) };
  }
}

/** The feed of one space. Its cursors hold seqs alone, so they are good on any copy of the space. */
export function spaceTrack(replica: Replica, source: Source, space: string): Track<FeedPosition> {
  return {
    space,
    identity: JSON.stringify(space),
    catchUp: () => replica.fresh(space),
    end: () => past(replica.views.space(space).row.head),
    covers: (end, place) => headFor(end) >= headFor(place),
    grownSince: () => ({ names: [space] }),
    async open(after) {
      const { head } = (await replica.fresh(space)).row;
      if (after === undefined) return { start: { snapshot: true, seq: head, item: 0 }, end: past(head) };
      const start = parse(source, after);
      if (headFor(start) > head) throw badCursor(after, `is past the end of the space, at seq ${head}`);
      return { start, end: past(head) };
    },
    *walk(from, end) {
      const rows = replica.views.space(space);
      if (from.snapshot) {
        for (const { item, delta } of source.snapshotAt(rows, from.seq, from.item))
          yield { at: { ...from, item }, space, delta };
        yield { at: past(from.seq), space, delta: { op: "snapshot_end", seq: from.seq } };
      }
      yield* changesFrom(source, rows, from.snapshot ? past(from.seq) : from, headFor(end));
    },
    cursorOf({ snapshot, seq, item }) {
      const row = typeof item === "string" ? `k${Buffer.from(item).toString("base64url")}` : item;
      return `${source.label}.${snapshot ? "s" : ""}${seq}.${row}`;
    },
  };
}

function parse(source: Source, after: string | number): FeedPosition {
  if (/^\d{1,15}$/.test(String(after))) return past(Number(after));
  const [, label, snapshot, seq, item, key] = CURSOR.exec(String(after)) ?? [];
  if (label === undefined || (!snapshot && (Number(seq) === 0 || key !== undefined)))
    throw badCursor(after, "is not a cursor of one space");
  if (label !== source.label) throw badCursor(after, `is a cursor of the ${label} view`);
  if (key === undefined) return { snapshot: snapshot === "s", seq: Number(seq), item: Number(item) };
  return { snapshot: true, seq: Number(seq), item: Buffer.from(key, "base64url").toString() };
}

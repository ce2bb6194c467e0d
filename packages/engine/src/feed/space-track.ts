import type { FeedQuery } from "@minutebook/core";
import { changesAt, type SpaceRows, snapshotAt, type ViewQuery } from "@minutebook/views";
import type { Replica } from "../replica.js";
import { badCursor, type Step, type Track } from "./track.js";

/** Past the row `item` among the changes of `seq`, or in the snapshot at `seq`. Item 0 is before the first. */
export interface FeedPosition {
  snapshot: boolean;
  seq: number;
  item: number;
}

const CURSOR = /^([a-z]+)\.(s?)(\d{1,15})\.(\d{1,15})$/;

const past = (seq: number): FeedPosition => ({ snapshot: false, seq: seq + 1, item: 0 });
const headFor = ({ snapshot, seq, item }: FeedPosition): number => (snapshot || item > 0 ? seq : seq - 1);

/** The changes of a space from a position to the end of the seq `through`. */
export function* changesFrom(
  rows: SpaceRows,
  query: ViewQuery,
  from: Pick<FeedPosition, "seq" | "item">,
  through: number,
): Generator<Step<FeedPosition>> {
  for (let { seq, item: afterItem } = from; seq <= through; seq++, afterItem = 0) {
    for (const { item, delta } of changesAt(rows, query, seq, afterItem)) {
      yield { at: { snapshot: false, seq, item }, space: rows.name, delta };
    }
    yield { at: past(seq) };
  }
}

/** The feed of one space. Its cursors hold seqs alone, so they are good on any copy of the space. */
export class SpaceTrack implements Track<FeedPosition> {
  readonly space: string;
  readonly identity: string;
  readonly #replica: Replica;
  readonly #query: ViewQuery;

  constructor(replica: Replica, space: string, query: ViewQuery) {
    this.space = space;
    this.identity = JSON.stringify([space, { ...query, after: undefined }]);
    this.#replica = replica;
    this.#query = query;
  }

  async open(after: FeedQuery["after"]): Promise<{ start: FeedPosition; end: FeedPosition }> {
    const { head } = (await this.#replica.fresh(this.space)).row;
    if (after === undefined) return { start: { snapshot: true, seq: head, item: 0 }, end: past(head) };
    const start = this.#parse(after);
    if (headFor(start) > head) throw badCursor(after, `is past the end of the space, at seq ${head}`);
    return { start, end: past(head) };
  }

  end(): FeedPosition {
    return past(this.#replica.views.space(this.space).row.head);
  }

  covers(end: FeedPosition, place: FeedPosition): boolean {
    return headFor(end) >= headFor(place);
  }

  catchUp(): Promise<unknown> {
    return this.#replica.fresh(this.space);
  }

  *walk(from: FeedPosition, end: FeedPosition): Generator<Step<FeedPosition>> {
    const { space } = this;
    const rows = this.#replica.views.space(space);
    if (from.snapshot) {
      for (const { item, delta } of snapshotAt(rows, this.#query, from.seq, from.item)) {
        yield { at: { ...from, item }, space, delta };
      }
      yield { at: past(from.seq), space, delta: { op: "snapshot_end", seq: from.seq } };
    }
    yield* changesFrom(rows, this.#query, from.snapshot ? past(from.seq) : from, headFor(end));
  }

  cursorOf({ snapshot, seq, item }: FeedPosition): string {
    return `${this.#query.view}.${snapshot ? "s" : ""}${seq}.${item}`;
  }

  #parse(after: string | number): FeedPosition {
    if (/^\d{1,15}$/.test(String(after))) return past(Number(after));
    const [, view, snapshot, seq, item] = CURSOR.exec(String(after)) ?? [];
    if (view === undefined || (!snapshot && Number(seq) === 0)) throw badCursor(after, "is not a cursor of one space");
    if (view !== this.#query.view) throw badCursor(after, `is a cursor of the ${view} view`);
    return { snapshot: snapshot === "s", seq: Number(seq), item: Number(item) };
  }
}

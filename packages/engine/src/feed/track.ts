// A feed is a *source*, which says what changed in one space, read along a *track*, through one space or many.
import { type FeedQuery, MinutebookError, quote } from "@minutebook/core";
import { type Bookmark, changesAt, type Delta, type SpaceView, snapshotAt, type ViewQuery } from "@minutebook/views";

/** Names a row within a snapshot: its seq, or in a projection its key. 0 is before the first. */
export type Item = number | string;

/** Both methods yield each row that they look at after the one given, changed or not, so that work can be bounded. */
export interface Source {
  /** Begins each cursor. */
  label: string;
  snapshotAt(space: SpaceView, position: number, after: Item): Iterable<{ item: Item; delta?: Delta }>;
  changesAt(space: SpaceView, seq: number, after: number): Iterable<{ item: number; delta?: Delta }>;
}

export function builtInSource(query: ViewQuery): Source {
  return {
    label: query.view,
    snapshotAt: (space, position, after) => snapshotAt(space, query, position, typeof after === "number" ? after : 0),
    changesAt: (space, seq, after) => changesAt(space, query, seq, after),
  };
}

/** Thrown by a source whose rows have yet to be folded. */
export class SourceBehind {
  readonly catchUp: () => Promise<unknown>;

  constructor(catchUp: () => Promise<unknown>) {
    this.catchUp = catchUp;
  }
}

/** One step along a feed: the place reached, and what there is to tell, if anything. */
export interface Step<P> {
  at: P;
  space?: string;
  delta?: Delta | { op: "snapshot_end"; seq?: number; id?: undefined };
}

/** The course of one feed, with places of type `P`. It holds no rows between calls: a rebuild may replace them. */
export interface Track<P> {
  /** The one space that it follows, if it is one. */
  readonly space?: string;
  /** Equal for two tracks through the same spaces. */
  readonly identity: string;
  /** Catches up, and returns where to begin and where the log now ends. */
  open(after: FeedQuery["after"]): Promise<{ start: P; end: P }>;
  /** Where the views now end. */
  end(): P;
  /** Whether views that end at `end` hold all that comes before `place`. */
  covers(end: P, place: P): boolean;
  catchUp(): Promise<unknown>;
  /** Those of its spaces that may have grown since a bookmark; all of them without one. */
  grownSince(bookmark?: Bookmark): { names: string[]; bookmark?: Bookmark };
  walk(from: P, end: P): Generator<Step<P>>;
  cursorOf(place: P): string;
}

export function badCursor(after: string | number, fault: string): MinutebookError {
  const remedy = "Pass the cursor of a change of this feed, or leave it out to start from a snapshot";
  return new MinutebookError("invalid", `"after" is ${quote(String(after))}, which ${fault}. ${remedy}.`, {
    field: "after",
  });
}

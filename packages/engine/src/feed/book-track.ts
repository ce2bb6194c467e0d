import { bodyDigest, type FeedQuery, type Grant, opens, tryJson } from "@minutebook/core";
import { type Bookmark, headAtOffset } from "@minutebook/views";
import { z } from "zod";
import type { Replica } from "../replica.js";
import { changesFrom } from "./space-track.js";
import { badCursor, type Item, type Source, type Step, type Track } from "./track.js";

const count = z.int().min(0);

/** A place in the log. Its size depends on the partitions, and not on how many spaces there are. */
const markSchema = z.strictObject({
  /** In each partition, the last commit that is done with. */
  offsets: z.array(count),
  /** In the snapshot at `offsets`, past this row of this space. */
  snapshot: z.tuple([z.string().max(256), count.or(z.string())]).optional(),
  /** In the next commit of a partition, past this row of this seq. */
  within: z.tuple([count, count, count]).optional(),
  /** In each partition, the first commit that was passed over because its space had halted; 0 if none. */
  halts: z.array(count).optional(),
});

type Mark = z.infer<typeof markSchema>;

/** The feed of many spaces, in the order of the log. Its cursors are good on every node of that log. */
export class BookTrack implements Track<Mark> {
  readonly space = undefined;
  readonly identity: string;
  readonly #replica: Replica;
  readonly #source: Source;
  readonly #grant: Grant;
  readonly #prefix: string;
  readonly #log: string;

  constructor(replica: Replica, source: Source, grant: Grant, prefix = "") {
    this.identity = JSON.stringify([grant.spaces, grant.prefixes, prefix]);
    this.#replica = replica;
    this.#source = source;
    this.#grant = grant;
    this.#prefix = prefix;
    this.#log = bodyDigest(replica.log.identity).slice(0, 8);
  }

  async open(after: FeedQuery["after"]): Promise<{ start: Mark; end: Mark }> {
    await this.catchUp();
    const end = this.end();
    if (after === undefined) return { start: { ...end, snapshot: ["", 0] }, end };
    if (String(after) === "0") return { start: { offsets: end.offsets.map(() => 0) }, end };
    const start = this.#parse(String(after));
    if (!start) throw badCursor(after, "is neither 0 nor a cursor of this view of many spaces, on this log");
    if (!this.covers(end, start)) throw badCursor(after, "is past the end of the log");
    return { start, end };
  }

  end(): Mark {
    const { log, views } = this.#replica;
    return { offsets: Array.from({ length: log.partitions }, (_, each) => views.foldedTo(each)?.offset ?? 0) };
  }

  covers(end: Mark, { offsets, within }: Mark): boolean {
    return offsets.every((offset, each) => (end.offsets[each] ?? 0) >= offset + (within?.[0] === each ? 1 : 0));
  }

  catchUp(): Promise<unknown> {
    return this.#replica.catchUp();
  }

  grownSince(since?: Bookmark): { names: string[]; bookmark: Bookmark } {
    const { names, bookmark } = this.#replica.views.grownSince(since);
    return { names: names.filter((name) => this.follows(name)), bookmark };
  }

  /** A halted space holds up no other. Once it goes on, the feed returns to where it stopped, and repeats the rest. */
  *walk(from: Mark, end: Mark): Generator<Step<Mark>> {
    const halts = end.offsets.map(() => 0);
    for (const { partition, offset, space } of this.#replica.views.halted()) {
      if (halts[partition] === 0 && this.follows(space)) halts[partition] = offset;
    }
    const offsets = from.offsets.map((offset, each) => {
      const halt = from.halts?.[each] ?? 0;
      return halt > 0 && halt !== halts[each] ? Math.min(offset, halt - 1) : offset;
    });
    const goesBack = offsets.some((offset, each) => offset !== from.offsets[each]);
    const steps = this.#walk(goesBack ? { offsets, snapshot: from.snapshot && ["", 0] } : from, end);
    if (halts.every((halt) => halt === 0)) return yield* steps;
    for (const step of steps) yield { ...step, at: { ...step.at, halts } };
  }

  *#walk(from: Mark, end: Mark): Generator<Step<Mark>> {
    const { views } = this.#replica;
    let { offsets, within } = from;
    if (from.snapshot) yield* this.#snapshot(offsets, ...from.snapshot);
    // Partitions take turns, a commit each, so that a busy one starves no other.
    for (let partition = within?.[0] ?? 0, idle = 0; idle < offsets.length; ) {
      const commit = views.commitAfter(partition, offsets[partition] ?? 0);
      if (commit && commit.offset <= (end.offsets[partition] ?? 0)) {
        if (this.follows(commit.space)) {
          const [, seq = 0, item = 0] = within ?? [];
          const start = seq > commit.after ? { seq, item } : { seq: commit.after + 1, item: 0 };
          for (const step of changesFrom(this.#source, views.evenIfHalted(commit.space), start, commit.through)) {
            yield { ...step, at: { offsets, within: [partition, step.at.seq, step.at.item] } };
          }
        }
        offsets = offsets.with(partition, commit.offset);
        idle = -1;
        yield { at: { offsets } };
      }
      idle++;
      within = undefined;
      partition = (partition + 1) % offsets.length;
    }
  }

  cursorOf(mark: Mark): string {
    // A snapshot passes spaces that the caller may not know of, but only the places of changes are given out.
    return `${this.#source.label}.${this.#log}.${Buffer.from(JSON.stringify(mark)).toString("base64url")}`;
  }

  *#snapshot(offsets: number[], first: string, afterItem: Item): Generator<Step<Mark>> {
    if (first !== "") yield* this.#rowsOf(offsets, first, afterItem);
    for (const space of this.#replica.views.spaceNames(this.#prefix, first || undefined)) {
      yield* this.#rowsOf(offsets, space, 0);
    }
    yield { at: { offsets }, delta: { op: "snapshot_end" } };
  }

  *#rowsOf(offsets: number[], space: string, afterItem: Item): Generator<Step<Mark>> {
    yield { at: { offsets, snapshot: [space, afterItem] } };
    if (!this.follows(space)) return;
    const { log, views } = this.#replica;
    const rows = views.evenIfHalted(space);
    const position = headAtOffset(rows, offsets[log.partitionOf(space)] ?? 0);
    for (const { item, delta } of this.#source.snapshotAt(rows, position, afterItem)) {
      yield { at: { offsets, snapshot: [space, item] }, space, delta };
    }
  }

  follows(space: string): boolean {
    return space.startsWith(this.#prefix) && opens(this.#grant, space);
  }

  #parse(cursor: string): Mark | undefined {
    const [label, log, place = ""] = cursor.split(".");
    if (label !== this.#source.label || log !== this.#log) return undefined;
    const { data: mark } = markSchema.safeParse(tryJson(Buffer.from(place, "base64url").toString()));
    const { partitions } = this.#replica.log;
    return mark?.offsets.length === partitions && (mark.within?.[0] ?? 0) < partitions ? mark : undefined;
  }
}

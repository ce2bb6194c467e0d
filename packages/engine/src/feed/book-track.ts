import { bodyDigest, type Grant, opens, tryJson } from "@minutebook/core";
import { headAtOffset } from "@minutebook/views";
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

export type Mark = z.infer<typeof markSchema>;

/** The feed of many spaces, in the order of the log. Its cursors are good on every node of that log. */
export function bookTrack(replica: Replica, source: Source, grant: Grant, prefix = ""): Track<Mark> {
  const { log, views } = replica;
  const logMark = bodyDigest(log.identity).slice(0, 8);
  const follows = (space: string): boolean => space.startsWith(prefix) && opens(grant, space);
  const end = (): Mark => ({
    offsets: Array.from({ length: log.partitions }, (_, each) => views.foldedTo(each)?.offset ?? 0),
  });

  function parse(cursor: string): Mark | undefined {
    const [label, mark, place = ""] = cursor.split(".");
    if (label !== source.label || mark !== logMark) return undefined;
    const { data } = markSchema.safeParse(tryJson(Buffer.from(place, "base64url").toString()));
    return data?.offsets.length === log.partitions && (data.within?.[0] ?? 0) < log.partitions ? data : undefined;
  }

  function* snapshotOf(offsets: number[], space: string, after: Item): Generator<Step<Mark>> {
    yield { at: { offsets, snapshot: [space, after] } };
    if (!follows(space)) return;
    const rows = views.evenIfHalted(space);
    const position = headAtOffset(rows, offsets[log.partitionOf(space)] ?? 0);
    for (const { item, delta } of source.snapshotAt(rows, position, after))
      yield { at: { offsets, snapshot: [space, item] }, space, delta };
  }

  function* stepsFrom({ offsets, within, snapshot }: Mark, last: Mark): Generator<Step<Mark>> {
    if (snapshot) {
      if (snapshot[0] !== "") yield* snapshotOf(offsets, ...snapshot);
      for (const space of views.spaceNames(prefix, snapshot[0] || undefined)) yield* snapshotOf(offsets, space, 0);
      yield { at: { offsets }, delta: { op: "snapshot_end" } };
    }
    // Partitions take turns, a commit each, so that a busy one starves no other.
    for (let partition = within?.[0] ?? 0, idle = 0; idle < offsets.length; ) {
      const commit = views.commitAfter(partition, offsets[partition] ?? 0);
      if (commit && commit.offset <= (last.offsets[partition] ?? 0)) {
        if (follows(commit.space)) {
          const [, seq = 0, item = 0] = within ?? [];
          const start = seq > commit.after ? { seq, item } : { seq: commit.after + 1, item: 0 };
          for (const step of changesFrom(source, views.evenIfHalted(commit.space), start, commit.through))
            yield { ...step, at: { offsets, within: [partition, step.at.seq, step.at.item] } };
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

  return {
    identity: JSON.stringify([grant.spaces, grant.prefixes, prefix]),
    catchUp: () => replica.catchUp(),
    end,
    covers,
    // A snapshot passes spaces that the caller may not know of, but only the places of changes are given out.
    cursorOf: (mark) => `${source.label}.${logMark}.${Buffer.from(JSON.stringify(mark)).toString("base64url")}`,
    grownSince(since) {
      const { names, bookmark } = views.grownSince(since);
      return { names: names.filter(follows), bookmark };
    },
    async open(after) {
      await replica.catchUp();
      const last = end();
      if (after === undefined) return { start: { ...last, snapshot: ["", 0] }, end: last };
      const start = String(after) === "0" ? { offsets: last.offsets.map(() => 0) } : parse(String(after));
      if (!start) throw badCursor(after, "is neither 0 nor a cursor of this view of many spaces, on this log");
      if (!covers(last, start)) throw badCursor(after, "is past the end of the log");
      return { start, end: last };
    },
    // A halted space holds up no other. Once it goes on, the feed returns to where it stopped, and repeats the rest.
    *walk(from, last) {
      const halts = last.offsets.map(() => 0);
      for (const { partition, offset, space } of views.halted())
        if (halts[partition] === 0 && follows(space)) halts[partition] = offset;
      const offsets = from.offsets.map((offset, each) => {
        const halt = from.halts?.[each] ?? 0;
        return halt > 0 && halt !== halts[each] ? Math.min(offset, halt - 1) : offset;
      });
      const goesBack = offsets.some((offset, each) => offset !== from.offsets[each]);
      const steps = stepsFrom(goesBack ? { offsets, snapshot: from.snapshot && ["", 0] } : from, last);
      if (halts.every((halt) => halt === 0)) return yield* steps;
      for (const step of steps) yield { ...step, at: { ...step.at, halts } };
    },
  };
}

function covers(end: Mark, { offsets, within }: Mark): boolean {
  return offsets.every((offset, each) => (end.offsets[each] ?? 0) >= offset + (within?.[0] === each ? 1 : 0));
}

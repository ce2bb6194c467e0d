import { MinutebookError, messageOf, type Position } from "@minutebook/core";
import { type LogReader, refold } from "../audit/refold.js";
import { type CommitSpan, commitSpans } from "../feed/commits.js";
import {
  counters,
  type FoldedTo,
  foldedTo,
  halts,
  offsetIn,
  recentSpaces,
  rejections,
  spaces,
  wholePartitions,
} from "../ledger/tables.js";
import { fold } from "./fold.js";
import { ViewsFolder } from "./folder.js";
import type { FoldInput } from "./input.js";
import { StoredView } from "./rows.js";
import { type SpaceView, spaceIn, unlessHalted } from "./space.js";
import { Tail } from "./tail.js";

/** Where a follower of `Views.grownSince` has got to. */
export interface Bookmark {
  build: string;
  tick: number;
}

/** A fold of one log, which can be deleted at any time. */
export class Views extends ViewsFolder {
  foldedTo(partition: number): FoldedTo | undefined {
    return this.shared().get(foldedTo, [partition]);
  }

  /**
   * Folds the entries that follow `after`, and returns what to say of the spaces that halted. Does nothing if the views
   * were cleared since `after` was read.
   */
  fold(partition: number, after: number, entries: Iterable<FoldInput>): string[] {
    try {
      this.shared();
      return fold(entries, (work) =>
        this.write((shared) => {
          if (offsetIn(shared, partition) >= after) work(shared.file);
        }),
      );
    } catch (cause) {
      if (cause instanceof MinutebookError) throw cause;
      const fault = `The views in ${this.folder} cannot advance past commit ${after} of partition ${partition}`;
      throw new MinutebookError("unavailable", `${fault}: ${messageOf(cause)}. Check the disk, or rebuild them.`, {
        cause,
      });
    }
  }

  newTail(partition: number): Tail {
    return new Tail(partition, () => this.shared());
  }

  /** How much of the log they have folded. */
  bytes(): number {
    return this.shared().get(counters, ["bytes"]) ?? 0;
  }

  /** Folds the log into a new file, trusting nothing in this one, which serves until the new one takes its place. */
  async rebuild(read: LogReader, ends: () => Promise<Position[]>): Promise<void> {
    while (!(await this.replaceInSteps((_, next) => refold(next, read, ends))));
  }

  /** Whether a partition has been folded to its end since the views were last emptied. */
  isWhole(partition: number): boolean {
    return this.shared().get(wholePartitions, [partition]) ?? false;
  }

  /** Notes that `end` was the end of its partition. Does nothing if the views have been emptied since reaching it. */
  markWhole({ partition, offset }: Position): void {
    this.write((shared) => offsetIn(shared, partition) >= offset && shared.set(wholePartitions, [partition], true));
  }

  /** A space with no events is empty, not an error. A halted one throws. */
  space(name: string): SpaceView {
    return unlessHalted(this.evenIfHalted(name));
  }

  /** Undefined if the views do not hold that commit, as when another process has just emptied them. */
  spaceAt(name: string, { partition, offset }: Position): SpaceView | undefined {
    const space = this.space(name);
    return offsetIn(new StoredView(space.view.file, 0), partition) >= offset ? space : undefined;
  }

  evenIfHalted(name: string): SpaceView {
    return spaceIn(this.shared(), name);
  }

  /** Names in the order of their UTF-8 bytes. */
  *spaceNames(prefix = "", after?: string): Generator<string> {
    for (const [name, row] of this.shared().scanByPrefix(spaces, prefix, after)) if (!row.halted?.isPurged) yield name;
  }

  /** The spaces that have grown since a bookmark; all of them without one, or after a rebuild. */
  grownSince(bookmark?: Bookmark): { names: string[]; bookmark: Bookmark } {
    const build = this.build();
    let tick = bookmark?.build === build ? bookmark.tick : 0;
    const names: string[] = [];
    for (const [[at], name] of this.shared().scan(recentSpaces, [tick + 1])) {
      names.push(name);
      tick = at;
    }
    return { names, bookmark: { build, tick } };
  }

  /** The spaces that grew within the last `steps` times that any did. */
  latestSpaces(steps: number): string[] {
    const shared = this.shared();
    const from = Math.max(0, (shared.get(counters, ["tick"]) ?? 0) - steps);
    return Array.from(shared.scan(recentSpaces, [from]), ([, name]) => name);
  }

  /** The first accepted commit after an offset. */
  commitAfter(partition: number, after: number): (CommitSpan & { offset: number }) | undefined {
    const [first] = this.shared().scan(commitSpans, [partition, after + 1]);
    return first?.[0][0] === partition ? { ...first[1], offset: first[0][1] } : undefined;
  }

  /** The halted spaces, in the order of the log. */
  *halted(): Generator<Position & { space: string }> {
    for (const [[partition, offset], space] of this.shared().scan(halts)) yield { partition, offset, space };
  }

  /** Commits that the ledger did not take: losers of races, and records that are not ours. */
  *rejected(after?: Position): Generator<{ partition: number; offset: number; space?: string; reason: string }> {
    const from = after && [after.partition, after.offset + 1];
    for (const [[partition, offset], rejection] of this.shared().scan(rejections, from))
      yield { partition, offset, ...rejection };
  }
}

import type { Envelope, Position } from "@minutebook/core";
import type { Key, Snapshot } from "@minutebook/store";
import { type CommitSpan, commitSpans } from "../feed/commits.js";
import { envelopes, foldedTo, type SpaceRow, spaces } from "../ledger/tables.js";
import type { ViewsFolder } from "../runtime/folder.js";
import { rowOf } from "../runtime/rows.js";
import type { Table } from "../runtime/table.js";

/** The live views at one moment, while the log grows. They are under suspicion, so a garbled row reads as absent. */
export class FrozenViews {
  readonly snapshot: Snapshot;

  constructor(views: ViewsFolder) {
    this.snapshot = views.shared().file.snapshot();
  }

  offset(partition: number): number {
    return this.#get(0, foldedTo, [partition])?.offset ?? 0;
  }

  row(name: string): SpaceRow | undefined {
    return this.#get(0, spaces, [name]);
  }

  names(): string[] {
    return Array.from(this.snapshot.scan([0, spaces.id], [0, spaces.id, Infinity]), ({ key }) => String(key[2]));
  }

  /** The events that they took from the commit at a position. */
  span({ partition, offset }: Position): CommitSpan | undefined {
    return this.#get(0, commitSpans, [partition, offset]);
  }

  envelope(space: SpaceRow | undefined, seq: number): Envelope | undefined {
    return space && this.#get(space.number, envelopes, [seq]);
  }

  #get<K extends Key, V>(space: number, table: Table<K, V>, key: K): V | undefined {
    try {
      return rowOf(this.snapshot, space, table, key);
    } catch (error) {
      if (error instanceof SyntaxError) return undefined;
      throw error;
    }
  }
}

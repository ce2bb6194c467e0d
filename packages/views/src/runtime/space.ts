import { MinutebookError } from "@minutebook/core";
import type { Key, StoreFile } from "@minutebook/store";
import { type SpaceRow, spaces } from "../ledger/tables.js";
import { StoredView } from "./rows.js";
import type { Table, View } from "./table.js";

/** No row is ever stored under this space number. */
export const NO_SPACE = 2 ** 40;

export const NEW_SPACE: SpaceRow = { number: 0, head: 0, recordedAtMs: 0, bodyBytes: 0, tick: 0 };

/** One space's rows, and its head when they were looked up. Only an erasure changes rows up to that head. */
export interface SpaceRows {
  name: string;
  row: SpaceRow;
  view: View;
}

export interface SpaceView extends SpaceRows {
  view: StoredView;
}

/** A space with no events is empty, not an error. A read that needs a halted projection throws. */
export function spaceIn(shared: StoredView, name: string): SpaceView {
  const row = shared.get(spaces, [name]) ?? NEW_SPACE;
  const [{ file }, number] = [shared, row.number || NO_SPACE];
  return { name, row, view: row.gaps ? new PartialView(file, number, row.gaps) : new StoredView(file, number) };
}

/** Throws if the space has halted. */
export function unlessHalted<S extends SpaceRows>(space: S): S {
  if (space.row.halted) throw new MinutebookError(space.row.halted.code, space.row.halted.message);
  return space;
}

/** Rows of which some tables are behind the head. Reading one of those fails, since its answer could be wrong. */
export class PartialView extends StoredView {
  readonly #reasons: ReadonlyMap<number, string>;

  constructor(file: StoreFile, space: number, gaps: readonly { tables: readonly number[]; message: string }[]) {
    super(file, space);
    this.#reasons = new Map(gaps.flatMap(({ tables, message }) => tables.map((id) => [id, message])));
  }

  override get<K extends Key, V>(table: Table<K, V>, key: NoInfer<K>): V | undefined {
    return super.get(this.#whole(table), key);
  }

  override scan<K extends Key, V>(table: Table<K, V>, from?: Key, to?: Key): Generator<[K, V]> {
    return super.scan(this.#whole(table), from, to);
  }

  #whole<T extends { id: number }>(table: T): T {
    const reason = this.#reasons.get(table.id);
    if (reason !== undefined) throw new MinutebookError("unavailable", reason);
    return table;
  }
}

import { setImmediate } from "node:timers/promises";
import { canonicalJson, quote, tryJson } from "@minutebook/core";
import type { Key } from "@minutebook/store";
import { commitSpans } from "../feed/commits.js";
import { allExpiries } from "../ledger/expiries.js";
import { type SpaceRow, seqById } from "../ledger/tables.js";
import { appearances } from "../people/tables.js";
import { differingRow } from "../runtime/pages.js";
import { differingPair } from "../runtime/series.js";
import { NO_SPACE } from "../runtime/space.js";
import { layoutOf } from "../runtime/table.js";
import { grounds, liftedAt, narrowedScopes, ranges } from "../tether/tables.js";
import type { FrozenViews } from "./frozen.js";
import { missingBodies } from "./removal.js";
import type { Replay } from "./replay.js";
import { treeNodes } from "./tables.js";

const ROWS_A_TURN = 5000;
const KEYED_BY_SEQ = new Set(
  [appearances, grounds, liftedAt, narrowedScopes, ranges, missingBodies, treeNodes].map(({ id }) => id),
);

/** One row that the live views lack, should not have, or have with another value. */
export interface Difference {
  space: string;
  /** The event that it belongs to, where the row tells. */
  seq?: number;
  what: string;
}

/**
 * Compares the rows themselves: a doctored index changes what recall finds, and leaves the digest as it was. Gives, for
 * each space that differs, the difference at the earliest event.
 */
export async function compareViews(
  live: FrozenViews,
  replay: Replay,
  names: readonly string[],
): Promise<{ rows: number; differences: Difference[] }> {
  const first = new Map<string, Difference>();
  const note = (found: Difference): void => {
    const known = first.get(found.space);
    if (!known || (found.seq ?? Infinity) < (known.seq ?? Infinity)) first.set(found.space, found);
  };
  let rows = 0;
  // How far the fold of a purged space had come may differ from node to node.
  const open = names.filter((name) => !replay.space(name).row.halted?.isPurged);
  for (const space of open) {
    const [held, due] = [live.row(space), replay.space(space)];
    if (summaryOf(held) !== summaryOf(due.row)) {
      const seq = held?.head === due.row.head ? undefined : Math.min(held?.head ?? 0, due.row.head) + 1;
      note({ space, seq, what: "the row that sums the space up" });
    }
    const [number, { file, space: own }] = [held?.number || NO_SPACE, due.view];
    for (const { key: path, value } of file.scan([own], [own, Infinity])) {
      const key = path.slice(1);
      const found = live.snapshot.peek([number, ...key]);
      if (!found?.equals(value)) note({ space, seq: seqOfRow(key, found, value), what: describe(key) });
      if (++rows % ROWS_A_TURN === 0) await setImmediate();
    }
    for (const { key: path, value } of live.snapshot.scan([number], [number, Infinity])) {
      const key = path.slice(1);
      if (!file.peek([own, ...key])) note({ space, seq: seqOfRow(key, value, undefined), what: describe(key) });
    }
  }
  for (const difference of sharedDifferences(live, replay, new Set(open))) note(difference);
  return { rows, differences: [...first.values()] };
}

/** Numbers and ticks depend on the order in which a node happened to read its partitions. */
function summaryOf(row: SpaceRow | undefined): string {
  return canonicalJson([row?.head ?? 0, row?.recordedAtMs ?? 0, row?.secret, row?.secretId, row?.halted, row?.gaps]);
}

/** The rows that decide when verdicts expire, and what a feed of many spaces delivers. */
function* sharedDifferences(live: FrozenViews, replay: Replay, names: ReadonlySet<string>): Generator<Difference> {
  for (const { id } of [allExpiries, commitSpans]) {
    const [held, due] = [live.snapshot, replay.shared.file].map((source) => {
      const found = new Map<string, Difference>();
      for (const { key, value } of source.scan([0, id], [0, id, Infinity])) {
        const { space = "", after = 0 } = parsed(value);
        const [seq, place] = id === allExpiries.id ? [Number(key[4]), key[2]] : [after + 1, key[3]];
        if (names.has(space)) found.set(`${place} ${seq} ${value}`, { space, seq, what: describe(key.slice(1)) });
      }
      return found;
    }) as [Map<string, Difference>, Map<string, Difference>];
    for (const [row, difference] of [...held, ...due]) if (held.has(row) !== due.has(row)) yield difference;
  }
}

function parsed(value: Buffer): { space?: string; after?: number } {
  return Object(tryJson(value.toString()));
}

function seqOfRow([table, ...key]: Key, held: Buffer | undefined, due: Buffer | undefined): number | undefined {
  if (KEYED_BY_SEQ.has(Number(table))) return Number(key[0]) || undefined;
  if (table === seqById.id) return Number(String(due ?? held)) || undefined;
  const layout = layoutOf(Number(table));
  return layout && (layout === "pages" ? differingRow(key, held, due) : differingPair(held, due));
}

function describe([table, ...key]: Key): string {
  return `the row [${key.map((part) => (typeof part === "string" ? quote(part) : part)).join(", ")}] of table ${table}`;
}

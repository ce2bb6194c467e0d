import { spaces } from "../ledger/tables.js";
import { INDEXES } from "./built-in.js";
import { drop, fill, progress, withGap } from "./projection.js";
import { StoredView } from "./rows.js";
import { spaceIn } from "./space.js";

const STEP_EVENTS = 20_000;

/**
 * One step of bringing a space's indexes to this release's versions. Returns whether there is more to do. Only inside a
 * write transaction.
 */
export function refillIndexes(shared: StoredView, name: string): boolean {
  const { row } = spaceIn(shared, name);
  if (row.head === 0) return false;
  const view = new StoredView(shared.file, row.number);
  for (const [[held]] of [...view.scan(progress)]) if (!INDEXES.some(({ name }) => name === held)) drop(held, view);
  let gaps: typeof row.gaps;
  for (const projection of INDEXES) {
    const reached = fill(projection, view, { name, row, view }, STEP_EVENTS);
    if (reached.error === undefined && reached.seq < row.head) return true;
    gaps = withGap(gaps, name, projection, reached);
  }
  shared.set(spaces, [name], { ...row, gaps });
  return false;
}

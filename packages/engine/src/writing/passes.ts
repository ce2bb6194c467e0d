import { type LaneRange, Lens, laneMessages, type Pass, passAt, type SpaceView } from "@minutebook/views";
import type { ValidRecord } from "@minutebook/writer";
import { Revision } from "./revision.js";

/** The latest pass of a space, with the name of the Writer that it is for. */
export function latestPass(space: SpaceView): (Pass & { writer: string }) | undefined {
  const pass = passAt(space.view, space.row.head);
  if (!pass) return undefined;
  const lens = new Lens(space);
  return { ...pass, writer: lens.event(lens.entry(pass.seq))?.actor ?? "" };
}

/** Undefined on a first reading. */
export function revisionOf(space: SpaceView, range: LaneRange): Revision | undefined {
  const pass = range.pass === undefined ? undefined : passAt(space.view, space.row.head);
  return pass && new Revision(space, pass, range);
}

/**
 * The ids of the records that give way to a reply. Undefined if a caller has overruled a record or reinstated a
 * message since the Writer was shown the window, which must then be read again.
 */
export function retiredBy(
  then: SpaceView,
  now: SpaceView,
  range: LaneRange,
  records: readonly ValidRecord[],
): string[] | undefined {
  const revision = revisionOf(now, range);
  if (!revision) return [];
  if (now.row.head > then.row.head) {
    const earlier = revisionOf(then, range);
    const [before, after] = [new Lens(then), new Lens(now)];
    for (const { seq } of laneMessages.forwards(now.view, [range.lane], range)) {
      const message = after.entry(seq);
      if (earlier?.isClosed(seq) !== revision.isClosed(seq)) return undefined;
      if (before.serves(message) !== after.serves(message)) return undefined;
    }
    if (records.some((record) => revision.revives(record) && !earlier?.revives(record))) return undefined;
  }
  return revision.retired.map(({ id }) => id);
}

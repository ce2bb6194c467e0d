import type { RemoteSpace } from "@minutebook/client";
import type { Mark } from "@minutebook/core";
import { useMemo, useRef } from "preact/hooks";
import { useLoad } from "../state/load.js";

const PAGE = 5000;

/** Every mark up to the head. Only those that are new are asked for, unless there has been another outage. */
export function useMarks(
  space: RemoteSpace,
  head: number,
  viewer: string | undefined,
  outages: number,
): readonly Mark[] {
  const shown = useMemo(() => ({ marks: [] as readonly Mark[] }), [viewer]);
  const known = useRef({ of: "", marks: shown.marks, through: 0 }).current;
  useLoad(async () => {
    const of = JSON.stringify([viewer, outages]);
    if (known.of !== of || known.through > head) Object.assign(known, { of, marks: [], through: 0 });
    while (known.through < head) {
      const page = await space.marks({ asOf: head, viewer, after: known.through, limit: PAGE });
      if (page.length > 0) known.marks = [...known.marks, ...page];
      known.through = page.length < PAGE ? head : (page.at(-1)?.seq ?? head);
    }
    shown.marks = known.marks;
  }, [head, viewer, outages]);
  return shown.marks;
}

export interface Placed {
  kind: Mark["kind"];
  stop: number;
}

/** At most one of each kind in each of `slots` equal stretches, so that a long history draws as fast as a short one. */
export function clustersOf(marks: readonly Placed[], max: number, slots: number): (Placed & { marks: number })[] {
  const clusters = Map.groupBy(marks, ({ kind, stop }) => `${kind} ${Math.floor((stop / max) * slots)}`);
  return [...clusters.values()].map((members) => ({ ...(members[0] as Placed), marks: members.length }));
}

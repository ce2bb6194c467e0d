import { type Mark, toIso } from "@minutebook/core";
import { headerAt, seqOf } from "../ledger/read.js";
import { eventsByType } from "../ledger/tables.js";
import type { Lens } from "../runtime/lens.js";
import { collect, merge } from "../runtime/page.js";
import type { Window } from "../runtime/series.js";
import { standingAt } from "../tether/standing.js";
import { links, transitions } from "../tether/tables.js";

/** The positions at which history did more than grow. It reads the changes of standing, and never the whole log. */
export function listMarks(lens: Lens, { after, limit = Infinity }: { after?: number; limit?: number }): Mark[] {
  const window = { after, through: lens.position };
  let last = 0;
  // An erasure withdraws things too. It comes first, and a position has one mark.
  return collect(merge([erasures(lens, window), certificates(lens, window), falls(lens, window)], 1), limit, (mark) => {
    if (mark.seq === last) return undefined;
    last = mark.seq;
    return mark;
  });
}

function* erasures(lens: Lens, window: Window): Generator<Mark> {
  for (const { seq } of eventsByType.forwards(lens.view, ["erasure"], window)) {
    const header = headerAt(lens.view, seq);
    const ids = header.type === "erasure" ? header.ids : [];
    if (ids.some((id) => lens.sees(lens.entry(seqOf(lens.view, id))))) yield { seq, kind: "erasure" };
  }
}

function* certificates(lens: Lens, window: Window): Generator<Mark> {
  for (const { seq } of eventsByType.forwards(lens.view, ["certificate"], window)) {
    if (lens.sees(lens.entry(seq))) yield { seq, kind: "certificate" };
  }
}

/** An edit that brings records down with it is a withdrawal. */
function* falls(lens: Lens, window: Window): Generator<Mark> {
  let mark: Mark | undefined;
  for (const { seq, value: item } of transitions.forwards(lens.view, [], window)) {
    if (mark && mark.seq !== seq) {
      yield mark;
      mark = undefined;
    }
    if (mark?.kind === "withdrawal") continue;
    const standing = standingAt(lens.view, item, seq);
    if (standing !== "withdrawn" && standing !== "superseded") continue;
    if (standing === standingAt(lens.view, item, seq - 1) || !lens.sees(lens.entry(item))) continue;
    mark = { seq, kind: standing === "withdrawn" ? "withdrawal" : "update", ...statementAt(lens, seq) };
  }
  if (mark) yield mark;
}

/** The message or record that an event is, or that a link sets against an older one. */
function statementAt(lens: Lens, seq: number): Pick<Mark, "time" | "record"> {
  const entry = lens.entry(lens.view.get(links, [seq])?.newer ?? seq);
  const { type, id, timeMs } = entry;
  if ((type !== "message" && type !== "record") || !lens.sees(entry)) return {};
  return { time: toIso(timeMs), ...(type === "record" && { record: id }) };
}

import type { Diff, Entry, EventType } from "@minutebook/core";
import { headerAt, seqOf } from "../ledger/read.js";
import type { Lens } from "../runtime/lens.js";
import { check } from "../tether/causes.js";
import { transitions } from "../tether/tables.js";
import { itemOf } from "./items.js";

const LISTS: Partial<Record<EventType, "said" | "learned" | "decided" | "certified" | "notices">> = {
  message: "said",
  record: "learned",
  alias: "learned",
  verdict: "decided",
  certificate: "certified",
  summary: "certified",
  invalidation: "notices",
  reinstatement: "notices",
  version: "notices",
  dependency: "notices",
  link: "notices",
  confirmation: "notices",
  policy: "notices",
};

/** What happened between two positions of one space. A change of standing that was undone in between is left out. */
export function diffOf(before: Lens, after: Lens): Diff {
  const { view } = after;
  const [from, to] = [before.position, after.position];
  const lists = { said: [], learned: [], changed: [], decided: [], withdrawn: [], restored: [], certified: [] };
  const diff: Diff = { from, to, ...lists, erased: [], notices: [] };
  for (let seq = from + 1; seq <= to; seq++) {
    const entry = after.entry(seq);
    const header = entry.type === "erasure" ? headerAt(view, seq) : undefined;
    for (const id of header?.type === "erasure" ? header.ids : []) {
      const erased = after.entry(seqOf(view, id));
      if (erased.type !== "erasure" && after.sees(erased)) diff.erased.push(itemOf(after, erased));
    }
    const list = LISTS[entry.type];
    if (!list || !after.sees(entry)) continue;
    const replaced = replacedBy(before, after, entry);
    if (replaced) diff.changed.push({ before: itemOf(after, replaced), after: itemOf(after, entry) });
    else diff[list].push(itemOf(after, entry));
  }

  const moved = new Set(Array.from(transitions.forwards(view, [], { after: from, through: to }), ({ value }) => value));
  for (const seq of [...moved].sort((a, b) => a - b)) {
    const entry = after.entry(seq);
    const [was, is] = [seq <= from ? before.standing(entry) : undefined, after.standing(entry)];
    if (was === is || !after.sees(entry)) continue;
    if (is === "withdrawn") diff.withdrawn.push({ ...itemOf(after, entry), causes: check(after, entry).causes });
    else if (is === "valid" && was !== undefined) diff.restored.push(itemOf(after, entry));
  }
  return diff;
}

/** For the version in force at the end: the one in force at the start, or the first if the chain is newer than that. */
function replacedBy(before: Lens, after: Lens, entry: Entry): Entry | undefined {
  const { chain, seq } = entry;
  if (chain === undefined || after.currentVersion(entry) !== seq) return undefined;
  const earlier = chain <= before.position ? before.currentVersion(after.entry(chain)) : chain;
  return earlier === undefined ? undefined : after.entry(earlier);
}

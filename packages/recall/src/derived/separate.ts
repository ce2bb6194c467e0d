import { GROUP, type Participant, type RecallRow } from "@minutebook/core";
import type { Anchors } from "../anchor/anchor.js";
import type { Said } from "../anchor/ranked.js";
import type { Inquiry } from "../inquiry.js";
import type { Discussion } from "./discussion.js";
import type { FoundRecord } from "./records.js";

export interface Row extends Pick<RecallRow, "id" | "name" | "status"> {
  records: FoundRecord[];
  message?: Said;
}

export interface Quotas {
  perOwner: number;
  perSource: number;
}

/** A larger group's rows would fill any prompt. Those with evidence come first. */
const MOST_ROWS = 100;
/** Records that no row claims are kept only if they score nearly as well as the best. */
const NEAR_BEST = 0.7;

/** Gives each person asked after their own records, so that a talkative one cannot take another's place. */
export function separate(
  inquiry: Inquiry,
  found: FoundRecord[],
  anchors: Anchors,
  discussion: Discussion,
  quotas: Quotas,
): { rows: Row[]; records: FoundRecord[] } {
  const { plan, roster, k } = inquiry;
  // "What do we know about Bo?" has no matter to choose two records by.
  const perOwner =
    plan.topic.length === 0 && plan.scope !== "everyone" && quotas.perOwner > 0
      ? Math.max(k, quotas.perOwner)
      : quotas.perOwner;
  const everyone = plan.scope === "everyone" ? roster.participants() : [];
  const people = [...new Map([...plan.people, ...everyone].map((person) => [person.id, person])).values()];
  const heard = new Set([...found.map(({ row }) => row.owner), ...anchors.ranked.map(({ turn }) => turn.speaker)]);
  const listed =
    people.length > MOST_ROWS ? people.toSorted((a, b) => Number(heard.has(b.id)) - Number(heard.has(a.id))) : people;
  const rows = listed
    .slice(0, MOST_ROWS)
    .map((person) => rowOf(inquiry, person, found, anchors, discussion, { ...quotas, perOwner }));

  const shared = found.filter(({ row }) => row.owner === GROUP).slice(0, perOwner);
  if (plan.scope === "group" && shared.length > 0)
    rows.push({ id: GROUP, name: GROUP, status: "found", records: shared });
  const floor = NEAR_BEST * (found[0]?.score ?? 0);
  const unclaimed = found.filter(
    ({ row, score }) => score >= floor && (plan.scope !== "people" || row.owner === GROUP),
  );
  const kept = new Set([
    ...rows.flatMap(({ records }) => records),
    ...unclaimed.slice(0, quotas.perOwner + quotas.perSource),
  ]);
  return { rows, records: found.filter((record) => kept.has(record)) };
}

function rowOf(
  { roster }: Inquiry,
  { id, name, spoke }: Participant,
  found: FoundRecord[],
  anchors: Anchors,
  discussion: Discussion,
  quotas: Quotas,
): Row {
  const identities = new Set(roster.identitiesOf(id));
  const about = found.filter(({ row }) => identities.has(row.owner));
  const from = found.filter(({ row }) => identities.has(row.source) && !identities.has(row.owner));
  const records = [...about.slice(0, quotas.perOwner), ...from.slice(0, quotas.perSource)];
  if (records.length > 0) return { id, name, status: "found", records };
  const message = anchors.bestOf(identities) ?? anchors.bestAbout(name) ?? discussion.partOf(identities);
  if (message) return { id, name, status: "found", records, message };
  return { id, name, status: spoke ? "nothing_found" : "did_not_speak", records };
}

import { GROUP, type Participant, type RecallRow } from "@minutebook/core";
import { passagesOf, termsOf } from "@minutebook/views";
import { type Anchors, reading } from "../anchor/anchor.js";
import type { Candidate, Ranked, Said } from "../anchor/ranked.js";
import type { Turn } from "../anchor/transcript.js";
import type { Query } from "../query.js";
import { isRelated, type Match, roundLength } from "../relevance.js";
import type { FoundRecord } from "./records.js";

export interface Row extends Pick<RecallRow, "id" | "name" | "status"> {
  records: FoundRecord[];
  message?: Said;
}

/** A larger group's rows would fill any prompt. Those with evidence come first. */
const MOST_ROWS = 100;
/** Records that no row claims are kept only if they score nearly as well as the best. */
const NEAR_BEST = 0.7;
/** How many of the best messages open a discussion. */
const OPENERS = 10;

/** Gives each person asked after their own records, so that a talkative one cannot take another's place. */
export function separate(
  query: Query,
  found: FoundRecord[],
  anchors: Anchors,
  quotas: { perOwner: number; perSource: number },
): { rows: Row[]; records: FoundRecord[] } {
  const { plan, roster, k } = query;
  // "What do we know about Bo?" has no matter to choose two records by.
  const asksForAll = (plan.topic.length === 0 || plan.shelf) && plan.scope !== "everyone" && quotas.perOwner > 0;
  const perOwner = asksForAll ? Math.max(k, quotas.perOwner) : quotas.perOwner;
  const everyone = plan.scope === "everyone" ? roster.participants() : [];
  const people = [...new Map([...plan.people, ...everyone].map((person) => [person.id, person])).values()];
  if (people.length > MOST_ROWS) {
    const heard = new Set([...found.map(({ row }) => row.owner), ...anchors.ranked.map(({ turn }) => turn.speaker)]);
    people.sort((a, b) => Number(heard.has(b.id)) - Number(heard.has(a.id)));
  }
  const messageOf = messageFinder(query, anchors);
  const rows = people.slice(0, MOST_ROWS).map((person): Row => {
    const { id, name, spoke } = person;
    const identities = roster.identitiesOf(id);
    const about = found.filter(({ row }) => identities.includes(row.owner));
    const from = found.filter(({ row }) => identities.includes(row.source) && !identities.includes(row.owner));
    const records = [...about.slice(0, perOwner), ...from.slice(0, quotas.perSource)];
    const message = records.length > 0 ? undefined : messageOf(person);
    const lack = spoke ? "nothing_found" : "did_not_speak";
    return { id, name, status: records.length > 0 || message ? "found" : lack, records, message };
  });

  const shared = found.filter(({ row }) => row.owner === GROUP).slice(0, perOwner);
  if (plan.scope === "group" && shared[0]) rows.push({ id: GROUP, name: GROUP, status: "found", records: shared });
  const floor = NEAR_BEST * (found[0]?.score ?? 0);
  const unclaimed = found
    .filter(({ row, score }) => score >= floor && (plan.scope !== "people" || row.owner === GROUP))
    .slice(0, (plan.shelf ? perOwner : quotas.perOwner) + quotas.perSource);
  const kept = new Set([...rows.flatMap(({ records }) => records), ...unclaimed]);
  return { rows, records: found.filter((record) => kept.has(record)) };
}

/** For a person with no record: their best message on the matter, else hearsay, else their part in the talk of it. */
function messageFinder(query: Query, { ranked, candidates }: Anchors): (person: Participant) => Said | undefined {
  const { plan, roster, transcript, k } = query;
  const bears = (match: Match): boolean => plan.topic.length === 0 || isRelated(match);
  // No answer repeats every word of a long question. But of twenty people, most have said something near any hit.
  const allowance = plan.scope === "people" ? Math.sqrt(Math.max(1, plan.topic.length / 2)) : 0;
  const bearsNearby = (each: Candidate): boolean =>
    bears({ cosine: each.cosine, coverage: allowance * each.coverageNear });
  let discussion: Turn[] | undefined;
  return ({ id, name }) => {
    const identities = roster.identitiesOf(id);
    const isOwn = ({ speaker }: Turn): boolean => identities.includes(speaker);
    const fits = (each: Candidate): boolean => isOwn(each.turn) && (bears(each) || bearsNearby(each));
    const names = termsOf(name);
    const isHearsay = (each: Ranked): boolean =>
      each.mentions && bears(each) && names.length > 0 && names.every((term) => each.terms.includes(term));
    const own = ranked.find(fits) ?? candidates.find(fits);
    if (own) return ranked.find((each) => each === own) ?? reading(query, own);
    const isNear = (each: Ranked): boolean => plan.scope === "people" && isOwn(each.turn) && each.coverageNear > 0;
    const served = ranked.slice(0, k).find(isHearsay) ?? ranked.slice(0, k).find(isNear);
    if (served) return served;

    // "Too pricey for me" shares no word with a question about the venue, so it is shown, and the reader judges.
    discussion ??= ranked
      .slice(0, OPENERS)
      .filter(isRelated)
      .flatMap(({ turn }) => transcript.around(turn, 2, roundLength(roster)));
    const part = discussion.filter(isOwn);
    const [turn] = part;
    const [opening, more] = passagesOf((turn && transcript.text(turn)) ?? "");
    return (
      ranked.find((each) => part.includes(each.turn)) ??
      (turn?.text === undefined ? undefined : { turn, span: more && opening, score: 0, parts: {} })
    );
  };
}

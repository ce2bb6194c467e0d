import {
  type ChainMember,
  type Draft,
  type DraftOf,
  type Entry,
  isLaterVersion,
  isWithin,
  randomToken,
} from "@minutebook/core";
import { collect, type LaneRange, type Lens, repeatsOf } from "@minutebook/views";
import type { ActionTarget, ValidatedReply } from "@minutebook/writer";

const LATEST_REPEATS = 50;

type RecordDraft = DraftOf<"record"> & { id: string };

/** The events that store a validated reply. `lens` hides nothing. */
export function draftsOf(lens: Lens, range: LaneRange, reply: ValidatedReply, actor: string): Draft[] {
  const ids = reply.records.map((_, at) => {
    const id = `rec-${range.through}-${at + 1}${range.pass ? `-p${range.pass}` : ""}`;
    return lens.find(id) ? `rec-${randomToken()}` : id;
  });
  const idOf = (target: ActionTarget): string => (typeof target === "number" ? (ids[target] as string) : target);
  const records = reply.records.map(
    ({ links, supersedes, supports, ...content }, at): RecordDraft => ({
      type: "record",
      id: idOf(at),
      actor,
      ...content,
      supports: supports.map((id) => ({ id })),
      supersedes: supersedes === undefined ? undefined : idOf(supersedes),
    }),
  );
  const links = reply.records.flatMap(({ links }, at) =>
    links.map(({ target, ...link }): Draft => ({ type: "link", actor, between: [idOf(target), idOf(at)], ...link })),
  );
  const repeated = new Map(reply.repeats.map(({ target, supports }) => [idOf(target), entriesOf(lens, supports)]));
  const repeats = [...repeated].map(
    ([id, messages]): Draft => ({ type: "repeat", actor, target: { id }, supports: refsTo(messages) }),
  );
  return [...records, ...restatements(lens, records, repeated), ...links, ...repeats];
}

/**
 * A repeat leaves the time of its record alone. So if "Thursday", "Friday", "Thursday" are read with "Friday" last, the
 * second "Thursday" must become a version after all.
 */
function restatements(lens: Lens, records: RecordDraft[], repeated: Map<string, Entry[]>): Draft[] {
  const restated = new Map<string, Draft>();
  for (const { id, actor, supersedes, statedBy = [] } of records) {
    if (supersedes === undefined) continue;
    const stored = lens.find(supersedes);
    const old = stored ? lens.eventOf("record", stored) : records.find((each) => each.id === supersedes);
    const stating = entriesOf(lens, statedBy);
    const earlier = stored ? collect(repeatsOf(lens, stored), LATEST_REPEATS, (each) => each) : [];
    const repeats = [...earlier, ...(repeated.get(supersedes) ?? [])].filter(
      (each) => lens.serves(each) && isWithin(each.scope, stating[0]?.scope ?? []),
    );
    const cited = old?.supports.map((each) => each.id) ?? [];
    const original = entriesOf(lens, old?.statedBy ?? cited);
    const last = [...original, ...stating, ...repeats].reduce((a, b) => (isLaterVersion(said(b), said(a)) ? b : a));
    if (!old || !repeats.includes(last)) continue;
    const { owner, source, layer, text, kind, subject, due, progress, matter } = old;
    const content = { owner, source, layer, text, kind, subject, due, progress, matter };
    const supports = refsTo([...entriesOf(lens, cited).filter((each) => lens.serves(each)), last]);
    restated.set(supersedes, { type: "record", actor, ...content, supports, statedBy: [last.id], supersedes: id });
  }
  return [...restated.values()];
}

/** A message, in the order of records. */
function said({ seq, timeMs }: Entry): ChainMember {
  return { type: "record", seq, timeMs };
}

function refsTo(entries: readonly Entry[]): { id: string }[] {
  return entries.map(({ id }) => ({ id }));
}

function entriesOf(lens: Lens, ids: readonly string[]): Entry[] {
  return ids.flatMap((id) => lens.find(id) ?? []);
}

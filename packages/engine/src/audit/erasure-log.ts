// What an erasure appends: the request, the redacted copies of receipts, and then whatever the request had no room for.
import { type DraftOf, hasCode, LIMITS } from "@minutebook/core";
import { batchesOf } from "@minutebook/formats";
import {
  erasureClosure,
  eventsByType,
  eventsOfPerson,
  Lens,
  nameTest,
  packSeqs,
  type Redaction,
  redacted,
  unpackSeqs,
} from "@minutebook/views";
import type { Committer } from "../append/committer.js";
import { withId } from "../append/plan.js";
import type { Replica } from "../replica.js";

/** Half a commit leaves room for the body. */
const MOST = { ids: 5000, bytes: LIMITS.commitBytes / 2 };

export interface LogParts {
  replica: Replica;
  committer: Committer;
}

export interface Erasure {
  space: string;
  draft: DraftOf<"erasure">;
  key?: string;
  /** How to keep the rest of the receipts that it takes, but for those that are to go `whole`. */
  redaction?: Pick<Redaction, "reveals"> & { whole: ReadonlySet<string> };
}

export function fittingIds(ids: readonly string[]): string[] {
  let bytes = 0;
  return ids.slice(0, MOST.ids).filter((id) => {
    bytes += Buffer.byteLength(JSON.stringify(id)) + 1;
    return bytes <= MOST.bytes;
  });
}

/** Logs one erasure, with as many of the ids as fit. False if a rival erased one of them first. */
export async function logErasure({ replica, committer }: LogParts, erasure: Erasure): Promise<boolean> {
  const { space, draft, key } = erasure;
  const ids = fittingIds(draft.ids);
  try {
    for await (const batch of batchesOf(copiesFor(new Lens(await replica.fresh(space)), ids, erasure)))
      await committer.commit(space, { proposals: batch.map(withId), key });
    await committer.commit(space, { proposals: [withId({ ...draft, ids })], key });
    return true;
  } catch (error) {
    if (hasCode(error, "conflict")) return false;
    throw error;
  }
}

/** Logs as many erasures as the ids need, for as long as it `mayGoOn`. Returns how many ids they name. */
export async function logErasures(book: LogParts, erasure: Erasure, mayGoOn = async () => true): Promise<number> {
  let [{ ids }, named] = [erasure.draft, 0];
  while (ids.length > 0 && (await mayGoOn())) {
    if (await logErasure(book, { ...erasure, draft: { ...erasure.draft, ids } })) {
      const { length } = fittingIds(ids);
      [ids, named] = [ids.slice(length), named + length];
    } else {
      const lens = new Lens(await book.replica.fresh(erasure.space));
      ids = ids.filter((id) => lens.find(id)?.erasedAt === undefined);
    }
  }
  return named;
}

function* copiesFor(
  lens: Lens,
  ids: readonly string[],
  { draft, redaction }: Erasure,
): Generator<DraftOf<"receipt">[]> {
  const going = new Set(draft.ids);
  const isGone = (id: string): boolean => going.has(id) || lens.find(id)?.erasedAt !== undefined;
  for (const id of ids) {
    const entry = redaction && !redaction.whole.has(id) ? lens.find(id) : undefined;
    const receipt = entry && lens.eventOf("receipt", entry);
    const copy = redaction && receipt && redacted(lens, receipt, { isGone, reveals: redaction.reveals });
    if (copy) yield [copy];
  }
}

/** What is left to erase. The requests that name a person come last, and alone, since they tell what is left. */
export function restOf(lens: Lens): Erasure | undefined {
  const requests = Array.from(eventsByType.forwards(lens.view, ["erasure"], { through: lens.position })).flatMap(
    ({ seq }) => lens.eventOf("erasure", lens.entry(seq)) ?? [],
  );
  const asked = requests.flatMap(({ seq, person, all }) => {
    if (all) return Array.from({ length: seq - 1 }, (_, at) => at + 1);
    return person ? eventsOfPerson(lens, person, seq) : [];
  });
  const toErase = erasureClosure(lens, asked);
  const naming = requests.filter(({ person }) => person);
  const ids = (toErase.length > 0 ? toErase : naming).map(({ id }) => id);
  if (ids.length === 0) return undefined;
  const { actor, note, key } = requests.at(-1) ?? {};
  const inherited = toErase.length > 0 ? [] : naming.flatMap(({ withheld, seq }) => [...unpackSeqs(withheld, seq)]);
  const emptiedAt = requests.findLast(({ all }) => all)?.seq ?? 0;
  return {
    space: lens.space,
    draft: { type: "erasure", ids, actor, note, withheld: packSeqs(inherited) },
    key,
    redaction: {
      whole: new Set(toErase.filter(({ seq }) => seq < emptiedAt).map(({ id }) => id)),
      reveals: nameTest(naming.flatMap(({ person }) => person?.names ?? [])),
    },
  };
}

import type { Inquiry } from "../inquiry.js";
import type { Ranked, Read } from "./ranked.js";

/** Messages that say the same, or give successive values of one matter. */
interface Group {
  /** Why they belong together: they stand behind versions of one record, or their words are the same but for numbers. */
  by: "records" | "words";
  /** Their indexes among the messages that were read. */
  members: number[];
}

const FEWEST_TERMS = 2;

/** Groups messages as they are read, so that fifty updates of one value take one place among the candidates. */
export class Repeats {
  readonly #inquiry: Inquiry;
  readonly #groups = new Map<string | number, Group>();

  constructor(inquiry: Inquiry) {
    this.#inquiry = inquiry;
  }

  get size(): number {
    return this.#groups.size;
  }

  add(message: Read, index: number): void {
    const chain = this.#chainOf(message);
    const key = chain ?? this.#wording(message);
    const group = this.#groups.get(key) ?? { by: chain === undefined ? "words" : "records", members: [] };
    group.members.push(index);
    this.#groups.set(key, group);
  }

  /** Given the messages that were added, now scored, keeps each group from crowding out all else. */
  thinned(ranked: readonly Ranked[]): Ranked[] {
    return [...this.#groups.values()].flatMap(({ by, members }) =>
      thinned(
        this.#inquiry,
        by,
        members.map((index) => ranked[index] as Ranked),
      ),
    );
  }

  /** The chain of records that a message stands behind, if it is just one. A message with more to say is no repeat. */
  #chainOf({ records }: Read): number | undefined {
    const { lens } = this.#inquiry;
    const [only, ...others] = new Set(records.map(({ seq, chain = seq }) => chain));
    if (only === undefined || others.length > 0) return undefined;
    const updated = records.some(
      ({ seq, chain = seq }) => chain !== seq || lens.currentVersion(lens.entry(seq)) !== seq,
    );
    return updated ? only : undefined;
  }

  /** A number that the question names is part of the wording, so Room 101 is not an old value of Room 102. */
  #wording({ turn, terms }: Read): string {
    const wording = terms.filter((term) => !/\d/.test(term) || this.#inquiry.plan.terms.has(term));
    const telling = wording.length >= FEWEST_TERMS || wording.some((term) => this.#inquiry.plan.terms.has(term));
    return telling ? JSON.stringify([turn.speaker, turn.channel, wording]) : `#${turn.seq}`;
  }
}

/** How much less each further member of a group scores, up to a limit that keeps it above what is beside the point. */
const STEP = 1.1;
const MOST_STEPS = 8;

/**
 * Asked for the present, the newest of a group takes the best score among them, and the rest fall behind it. Asked for
 * history or about a period, none is out of date, and they are only kept from crowding out all else.
 */
function thinned({ plan, signals }: Inquiry, by: Group["by"], members: Ranked[]): Ranked[] {
  const signal = by === "records" ? "records" : "time";
  if (members.length === 1 || !signals.has(signal)) return members;
  const byScore = members.toSorted((a, b) => b.score - a.score || b.turn.seq - a.turn.seq);
  const best = (byScore[0] as Ranked).score;
  const newest = members.reduce((a, b) =>
    (a.turn.entry.timeMs - b.turn.entry.timeMs || a.turn.seq - b.turn.seq) > 0 ? a : b,
  );
  const present = !plan.history && !plan.period;
  const order = present ? [newest, ...byScore.filter((member) => member !== newest)] : byScore;
  return order.map((member, at) => {
    const steps = Math.min(MOST_STEPS, present ? at * at : Math.max(0, at - 2));
    const change = at === 0 ? best - member.score : -STEP * steps;
    if (change === 0) return member;
    const parts = { ...member.parts, [signal]: (member.parts[signal] ?? 0) + change };
    return { ...member, parts, score: member.score + change };
  });
}

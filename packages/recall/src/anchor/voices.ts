import type { Participant } from "@minutebook/core";
import { eventsByType, messagesBySpeaker, type SeriesReader, termsOf } from "@minutebook/views";
import type { Inquiry } from "../inquiry.js";

/** The messages of one person, under all of their identities. */
export class Voice {
  readonly identities: ReadonlySet<string>;
  /** The terms by which others would mention them. */
  readonly names: readonly string[];
  /** Their share of all messages. */
  readonly share: number;
  readonly #lists: SeriesReader[];

  constructor({ lens: { view, position }, roster }: Inquiry, { id, name, aliases }: Participant) {
    this.names = [name, ...aliases].flatMap(termsOf);
    this.identities = new Set(roster.identitiesOf(id));
    this.#lists = [...this.identities].map((each) => messagesBySpeaker.reader(view, [each], position));
    const spoken = this.#lists.reduce((sum, { length }) => sum + length, 0);
    this.share = spoken / (eventsByType.count(view, ["message"], position) || 1);
  }

  said(seq: number): boolean {
    return this.#lists.some((list) => list.seqAt(list.rank(seq) - 1) === seq);
  }

  /** The newest that pass a test, looking only so far back. */
  latest(limit: number, passes: (seq: number) => boolean): number[] {
    return this.#lists.flatMap((list) => {
      const seqs: number[] = [];
      for (let at = list.length - 1; at >= Math.max(0, list.length - 20 * limit) && seqs.length < limit; at--) {
        const seq = list.seqAt(at) as number;
        if (passes(seq)) seqs.push(seq);
      }
      return seqs;
    });
  }
}

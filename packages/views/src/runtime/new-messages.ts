import type { Entry, Envelope } from "@minutebook/core";
import type { Key } from "@minutebook/store";
import { entries, envelopes, type SpaceRow, seqById } from "../ledger/tables.js";
import { decide, type FoldInput, headersOf } from "./input.js";
import type { SpaceRows } from "./space.js";
import type { Table, View } from "./table.js";

/** The tables that a new message changes, of those that are read to judge the next and to give its receipt. */
export const EVENT_TABLES: ReadonlySet<number> = new Set([seqById.id, entries.id, envelopes.id]);

/** An edit may withdraw a verdict that the next commit requires. */
const isNewMessage = ({ type, chain }: Entry): boolean => type === "message" && chain === undefined;

/**
 * A space's ledger after commits that hold only new messages and were built by this process, as most are. The accept rule
 * alone gives their rows of `EVENT_TABLES`, at a fraction of a fold's cost. In any other table it shows the stored rows.
 */
export class NewMessages implements View {
  readonly #stored: SpaceRows;
  readonly #seqs = new Map<unknown, number>();
  readonly #entries: Entry[] = [];
  readonly #envelopes: Envelope[] = [];
  #row: SpaceRow;

  constructor(stored: SpaceRows) {
    this.#stored = stored;
    this.#row = stored.row;
  }

  space(name: string): SpaceRows {
    return { name, row: this.#row, view: this };
  }

  /** False, with nothing changed, for a commit that needs a fold. */
  take(input: FoldInput): boolean {
    const { commit, built } = input;
    if (this.#row.halted || !built?.entries?.every(isNewMessage)) return false;
    const { head } = built;
    const decision = decide(input, head, () => headersOf(input), this.space(head.space));
    if (!decision.accepted) return false;
    for (const entry of decision.entries) this.#seqs.set(entry.id, entry.seq);
    this.#entries.push(...decision.entries);
    this.#envelopes.push(...commit.events);
    const { seq, recordedAtMs } = decision.entries.at(-1) as Entry;
    const { secret = head.secret } = this.#row;
    this.#row = { ...this.#row, head: seq, recordedAtMs, secret, secretId: head.secretId };
    return true;
  }

  get<K extends Key, V>(table: Table<K, V>, key: NoInfer<K>): V | undefined {
    return (this.#own(table.id, key[0]) as V | undefined) ?? this.#stored.view.get(table, key);
  }

  #own(table: number, idOrSeq: unknown): unknown {
    if (table === seqById.id) return this.#seqs.get(idOrSeq);
    const at = Number(idOrSeq) - this.#stored.row.head - 1;
    if (table === entries.id) return this.#entries[at];
    return table === envelopes.id ? this.#envelopes[at] : undefined;
  }
}

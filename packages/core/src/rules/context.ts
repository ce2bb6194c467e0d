import type { Target } from "../events/refs.js";
import { quote } from "../text.js";
import { type EntryOf, Refusal, unknownRef } from "./entry.js";

/** The part of a header that the rule of another type may read. */
type KnownHeader = { id: string; type: string; decision?: string; attempt?: number; lane?: string };

/** What an event's rule may know of a space. */
export interface LedgerFacts {
  entryById(id: string): EntryOf | undefined;
  entryAt(seq: number): EntryOf | undefined;
  headerById(id: string): KnownHeader | undefined;
  /** The last message of a lane that a Writer has read; 0 if none. */
  cursorOf(lane: string, pass?: number): number;
  hasFailedRun(lane: string, after: number, through: number, pass?: number): boolean;
  /** How many passes have begun. */
  passes(): number;
  /** The last message of a lane that the latest pass covers; 0 if none. */
  passEndOf(lane: string): number;
  /** How many attempts to certify have spent delta. */
  attempts(): number;
}

/** What an event is judged against: the ledger, and the events before it in its commit. */
export class RuleContext {
  readonly ledger: LedgerFacts;
  readonly #headers: readonly KnownHeader[];
  /** The commit's events so far, by id. */
  readonly #taken: ReadonlyMap<string, EntryOf>;

  constructor(ledger: LedgerFacts, headers: readonly KnownHeader[], taken: ReadonlyMap<string, EntryOf>) {
    this.ledger = ledger;
    this.#headers = headers;
    this.#taken = taken;
  }

  find(id: string): EntryOf | undefined {
    return this.#taken.get(id) ?? this.ledger.entryById(id);
  }

  /** The headers of one type that come earlier in the commit. */
  earlier(type: string): KnownHeader[] {
    return this.#headers.slice(0, this.#taken.size).filter((header) => header.type === type);
  }

  /** The earlier event that `field` names, which must be of one of `types` if any are given. */
  resolve(id: string, field: string, types?: readonly string[]): EntryOf {
    const entry = this.find(id);
    if (!entry) throw new Refusal(field, unknownRef(id));
    if (types && !types.includes(entry.type)) {
      throw new Refusal(field, `names the ${entry.type} ${quote(id)}, but takes only: ${types.join(", ")}`);
    }
    return entry;
  }

  /** The same for refs. Premises are passed over. */
  resolveAll(refs: readonly Target[], field: string, types: readonly string[]): EntryOf[] {
    return refs.flatMap((ref) => ("id" in ref ? [this.resolve(ref.id, field, types)] : []));
  }

  refuseErased(ids: readonly string[], field: string): void {
    const erased = ids.find((id) => this.find(id)?.erasedAt !== undefined);
    if (erased !== undefined) throw new Refusal(field, `names ${quote(erased)}, which has been erased`, "conflict");
  }
}

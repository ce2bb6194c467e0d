import {
  type Entry,
  type EventType,
  type Header,
  isLaterVersion,
  joinScopes,
  MinutebookError,
  openEvent,
  PUBLIC,
  present,
  quote,
  type Scope,
  type Standing,
  type StoredEvent,
  type StoredEventOf,
  stampEvent,
  toIso,
  type ViewerOptions,
  viewersOf,
} from "@minutebook/core";
import { entryById, headerAt, positionAt, seqOf } from "../ledger/read.js";
import { envelopes } from "../ledger/tables.js";
import { audiences } from "../people/tables.js";
import { replaces, successorsOf } from "../tether/links.js";
import { chainHeadAt, chainOf, scopeAt, standingAt, supportsOf, versionAt } from "../tether/standing.js";
import { invalidationsOn } from "../tether/strikes.js";
import { transitions } from "../tether/tables.js";
import { standingFor } from "../tether/weighing.js";
import type { SpaceRows } from "./space.js";
import type { View } from "./table.js";

export interface LensOptions extends ViewerOptions {
  /** A seq, or a normalised ISO time of recording. */
  asOf?: number | string;
  /** A normalised ISO time of conversation. */
  until?: string;
  asker?: string;
}

const lastTransition = ({ view, position }: Lens): number => transitions.last(view, [], position)?.seq ?? 0;

/**
 * One space as it stood at one position, for one viewer. Every read goes through a lens, so that the two clocks and
 * audiences mean the same everywhere. It stays good while the log grows.
 */
export class Lens {
  readonly space: string;
  readonly view: View;
  readonly position: number;
  readonly untilMs: number;
  /** Who must all be admitted. Empty when only what is public may be seen, and undefined when everything may. */
  readonly viewers: readonly string[] | undefined;
  readonly #admitted = new Map<string, boolean>();
  readonly #inForce = new Map<number, number | undefined>();
  readonly #made = new Map<unknown, unknown>();

  constructor({ name, row, view }: SpaceRows, options: LensOptions = {}) {
    const { asOf = row.head, until } = options;
    this.space = name;
    this.view = view;
    this.position = typeof asOf === "string" ? positionAt(view, row.head, Date.parse(asOf)) : asOf;
    this.untilMs = until === undefined ? Infinity : Date.parse(until);
    this.viewers = viewersOf(options);
    if (this.position > row.head) {
      const message = `asOf is ${asOf}, but space ${quote(name)} ends at seq ${row.head}. Ask for that or an earlier one.`;
      throw new MinutebookError("invalid", message, { field: "asOf" });
    }
  }

  /** What `make` gives, made once for a lens. A WeakMap would keep all that a read made until a full garbage collection. */
  once<T>(make: (lens: this) => T): T {
    if (!this.#made.has(make)) this.#made.set(make, make(this));
    return this.#made.get(make) as T;
  }

  entry(seq: number): Entry {
    return versionAt(this.view, seq, this.position);
  }

  /** Undefined alike for an id that is unknown, later than the position, or hidden from the viewer. */
  find(id: string): Entry | undefined {
    const entry = entryById(this.view, id);
    if (!entry || entry.seq > this.position || !this.sees(entry)) return undefined;
    return entry.chain === undefined ? entry : this.entry(entry.seq);
  }

  /** Undefined if its body is gone. */
  event(entry: Entry): StoredEvent | undefined {
    const envelope = present(this.view.get(envelopes, [entry.seq]), "an event");
    if (envelope.body === null) return undefined;
    const header = JSON.parse(envelope.header) as Header;
    // A public event may have required a private verdict.
    if (header.requires && this.viewers) header.requires = header.requires.filter((id) => this.find(id));
    if (header.requires?.length === 0) header.requires = undefined;
    const draft = openEvent(header, envelope.body);
    if (draft.type === "invalidation" && draft.noteAudience && !this.#areAllIn(draft.noteAudience)) {
      delete draft.note;
      delete draft.noteAudience;
    }
    return stampEvent(draft, header, entry.seq, toIso(entry.recordedAtMs));
  }

  eventOf<T extends EventType>(type: T, entry: Entry): StoredEventOf<T> | undefined {
    return entry.type === type ? (this.event(entry) as StoredEventOf<T> | undefined) : undefined;
  }

  /** Whether the viewer may see it. */
  sees(entry: Entry): boolean {
    return this.viewers === undefined || this.admits(this.scopeOf(entry));
  }

  admits(scope: Scope): boolean {
    if (this.viewers === undefined) return true;
    return scope.every((audience) => {
      let admitted = this.#admitted.get(audience);
      if (admitted === undefined) {
        admitted = this.#areAllIn(this.view.get(audiences, [audience]));
        this.#admitted.set(audience, admitted);
      }
      return admitted;
    });
  }

  /** Whether the viewer may see it and it had been said by `until`, whatever its standing. */
  reaches(entry: Entry): boolean {
    return this.isEarlyEnough(entry) && this.sees(entry);
  }

  /** `until` hides what was said later and what rests on it, and never an invalidation or any other event. */
  isEarlyEnough({ type, timeMs }: Entry): boolean {
    return (
      timeMs <= this.untilMs || (type !== "message" && type !== "record" && type !== "verdict" && type !== "summary")
    );
  }

  /** Whether it may be given out as good. */
  serves(entry: Entry): boolean {
    return entry.erasedAt === undefined && this.reaches(entry) && this.standing(entry) === "valid";
  }

  /** Its standing at the position. With `until`, an edit or update that was made later has not yet replaced it. */
  standing(entry: Entry): Standing {
    if (entry.type === "verdict") return standingFor(this, entry.seq);
    // Nothing has fallen or been replaced since it was said, which spares a read for each of a recall's candidates.
    if (entry.type === "message" && this.untilMs === Infinity && entry.seq > this.once(lastTransition)) return "valid";
    const inChain = entry.type === "message" || entry.type === "record";
    if (this.untilMs === Infinity || !inChain) return standingAt(this.view, entry.seq, this.position);
    if (!this.#wasIntact(entry)) return "withdrawn";
    const isReplaced = entry.type === "record" && successorsOf(this, entry).some(replaces);
    return !isReplaced && this.currentVersion(entry) === entry.seq ? "valid" : "superseded";
  }

  /** The version that is in force in a chain, if any is. */
  headOf(chain: number): Entry | undefined {
    const head = this.currentVersion(this.entry(chain));
    return head === undefined ? undefined : this.entry(head);
  }

  /** The seq of the version that is in force in the chain of a message or record, if any is. */
  currentVersion({ seq, chain = seq }: Entry): number | undefined {
    if (this.untilMs === Infinity) {
      const head = chainHeadAt(this.view, chain, this.position);
      return standingAt(this.view, head, this.position) === "withdrawn" ? undefined : head;
    }
    if (!this.#inForce.has(chain)) {
      let latest: Entry | undefined;
      for (const member of chainOf(this.view, chain, this.position)) {
        const entry = this.entry(member);
        if (entry.timeMs > this.untilMs || (latest && !isLaterVersion(entry, latest))) continue;
        if (this.#wasIntact(entry)) latest = entry;
      }
      this.#inForce.set(chain, latest?.seq);
    }
    return this.#inForce.get(chain);
  }

  #areAllIn(audience: readonly string[] | undefined): boolean {
    const { viewers } = this;
    const members = new Set(audience);
    return viewers === undefined || (viewers.length > 0 && viewers.every((viewer) => members.has(viewer)));
  }

  #wasIntact({ seq, type }: Entry): boolean {
    if (standingAt(this.view, seq, this.position) !== "withdrawn") return true;
    if (this.untilMs === Infinity || type !== "record") return false;
    if (invalidationsOn(this.view, seq, this.position).length > 0) return false;
    return supportsOf(this.view, seq, this.position).all.every((each) => this.standing(this.entry(each)) === "valid");
  }

  /** A late support can narrow who sees a verdict, and with it the events that speak of that verdict. */
  scopeOf(entry: Entry): Scope {
    if (entry.type === "message" || entry.type === "record") return entry.scope;
    if (entry.type === "verdict") return scopeAt(this.view, entry, this.position);
    const header = headerAt(this.view, entry.seq);
    const of = (id: string): Scope => this.scopeOf(this.entry(seqOf(this.view, id)));
    if (header.type === "writer_run") return this.entry(header.through).scope;
    if (header.type === "confirmation") return joinScopes([entry.scope, of(header.target.id)]);
    if (header.type === "reinstatement") return of(header.invalidation);
    if (header.type === "invalidation") return "id" in header.target ? of(header.target.id) : PUBLIC;
    if (header.type === "dependency") return "id" in header.from ? of(header.from.id) : PUBLIC;
    return entry.scope;
  }
}

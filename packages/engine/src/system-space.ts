import { type Json, RESERVED_PREFIX, randomToken } from "@minutebook/core";
import { batchesOf } from "@minutebook/formats";
import { eventsByType, Lens, type SpaceRows } from "@minutebook/views";
import type { Committer } from "./append/committer.js";
import type { Replica } from "./replica.js";

/** One thing that the engine keeps for itself. */
export interface SystemEntry {
  id: string;
  fields: Record<string, Json>;
  text: string;
  recordedAt: string;
  /** The API key that made it. */
  key?: string;
  isRevoked: boolean;
}

type NewEntry = Partial<Pick<SystemEntry, "id" | "text">> & { fields?: object };

/**
 * A reserved space, which every node follows. An entry is a system message, and is revoked by an invalidation, so a
 * node of any release reads past it. `stateOf` folds the entries, oldest first.
 */
export class SystemSpace<State> {
  readonly name: string;
  readonly #replica: Replica;
  readonly #committer: Committer;
  readonly #stateOf: (entries: SystemEntry[]) => State;
  #known: { head: number; state: State } | undefined;
  #isCurrent = false;

  constructor(
    { replica, committer }: { replica: Replica; committer: Committer },
    name: string,
    stateOf: (entries: SystemEntry[]) => State,
  ) {
    this.name = RESERVED_PREFIX + name;
    this.#replica = replica;
    this.#committer = committer;
    this.#stateOf = stateOf;
  }

  /** With all that was acknowledged, to anyone, before the call. */
  async fresh(): Promise<State> {
    return this.#fold(await this.#replica.fresh(this.name));
  }

  /** As far as this node has followed the log. The calls of one turn of the event loop share one look. */
  local(): State {
    if (this.#known && this.#isCurrent) return this.#known.state;
    const state = this.#fold(this.#replica.views.space(this.name));
    this.#isCurrent = true;
    setImmediate(() => {
      this.#isCurrent = false;
    });
    return state;
  }

  /** As the views have it at this moment, so that it serves while the log is out of reach, unless they have gone back. */
  async current(): Promise<State> {
    const rows = this.#replica.views.space(this.name);
    return this.#known && rows.row.head >= this.#known.head ? this.#fold(rows) : this.fresh();
  }

  /** Adds the entries, in one commit if they fit, and returns their ids. */
  async add(entries: readonly NewEntry[], key: string | undefined): Promise<string[]> {
    const drafts = entries.map(({ id = `e${randomToken()}`, text = "", fields = {} }) => {
      const metadata = JSON.parse(JSON.stringify(fields)) as SystemEntry["fields"];
      return { type: "message", id, speaker: "minutebook", kind: "system", text, metadata } as const;
    });
    for await (const batch of batchesOf([drafts]))
      await this.#committer.commit(this.name, { proposals: batch.map((draft) => ({ draft })), key });
    return drafts.map(({ id }) => id);
  }

  /** Doing it twice does no harm. */
  async revoke(id: string, key: string | undefined): Promise<void> {
    const draft = { type: "invalidation", id: `${id}:revoked`, target: { id }, reason: "revoked" } as const;
    await this.#committer.commit(this.name, { proposals: [{ draft }], key });
  }

  #fold(rows: SpaceRows): State {
    if (this.#known && this.#known.head >= rows.row.head) return this.#known.state;
    const lens = new Lens(rows);
    const entries = Array.from(eventsByType.forwards(rows.view, ["message"], { through: lens.position }), ({ seq }) => {
      const entry = lens.entry(seq);
      const event = lens.eventOf("message", entry);
      if (!event) return [];
      const { id, metadata: fields = {}, text, recordedAt, key } = event;
      return { id, fields, text, recordedAt, key, isRevoked: lens.standing(entry) !== "valid" };
    });
    this.#known = { head: rows.row.head, state: this.#stateOf(entries.flat()) };
    return this.#known.state;
  }
}

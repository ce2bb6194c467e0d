import { type DraftOf, expiryIdOf, hasCode } from "@minutebook/core";
import {
  borrowersOf,
  collect,
  entryById,
  hasFallen,
  lentCertificates,
  overdueIn,
  overdueSpaces,
  type SpaceView,
  standingCopies,
} from "@minutebook/views";
import type { Committer } from "../append/committer.js";
import type { Replica } from "../replica.js";

const POLL_MS = 500;
/** Fits one commit, however long the ids are. */
const BATCH = 150;

type Expiration = DraftOf<"invalidation"> & { id: string };

/**
 * Turns into events what the fold of one space cannot know: that a verdict's `expiresAt` has passed, and that the
 * original of a borrowed certificate has fallen. A read at the head logs them first, and a timer logs the rest.
 */
export class Expiry {
  readonly #replica: Replica;
  readonly #committer: Committer;
  readonly #onError: (error: unknown) => void;
  /** The fallen originals whose borrowers have been told. */
  #recalled = new Set<string>();
  #timer: NodeJS.Timeout | undefined;

  constructor(replica: Replica, committer: Committer, onError: (error: unknown) => void) {
    this.#replica = replica;
    this.#committer = committer;
    this.#onError = onError;
    this.#timer = setTimeout(() => this.#sweep(), POLL_MS).unref();
  }

  /** The invalidations that a space is owed by now. Their ids are derived, so that rivals append each once. */
  owed(name: string, limit = Infinity): Expiration[] {
    const { views } = this.#replica;
    const space = views.space(name);
    const expired = collect(
      overdueIn(space, Date.now()),
      limit,
      (id): Expiration => ({ type: "invalidation", id: expiryIdOf(id), target: { id }, reason: "expired" }),
    );
    const recalled = collect(standingCopies(space), limit, ({ copy, original }) =>
      hasFallen(views.evenIfHalted(original.space), original.id)
        ? alarmFor(space, copy, "The certificate that it was borrowed from no longer stands.")
        : undefined,
    );
    return [...expired, ...recalled].slice(0, limit);
  }

  /** A space with all that was acknowledged before the call, and so for the lenders that this node holds. */
  async fresh(name: string): Promise<SpaceView> {
    const space = await this.#replica.fresh(name);
    const { log, shard } = this.#replica;
    for (const { original } of [...standingCopies(space)]) {
      const partition = log.partitionOf(original.space);
      if (shard.partitions.includes(partition) && !this.#replica.haltOf(partition))
        await this.#replica.reach({ partition, offset: await this.#replica.contact.end(partition) });
    }
    return space;
  }

  /** Appends what a space is owed. */
  async flush(space: string): Promise<void> {
    await this.fresh(space);
    for (let owed = this.owed(space, BATCH); owed.length > 0; owed = this.owed(space, BATCH)) {
      await this.#committer.commit(space, { proposals: owed.map((draft) => ({ draft })) }).catch((error: unknown) => {
        // Someone else has said the same in other words. It is no longer owed.
        if (!hasCode(error, "conflict")) throw error;
      });
    }
  }

  /** Appends what the chosen spaces are owed. A halted one is passed over, and holds up no other. */
  async flushAll(chosen: (space: string) => boolean = () => true): Promise<void> {
    const { views } = this.#replica;
    const shared = views.shared();
    const fallen = [...lentCertificates(shared)].filter(({ space, id }) => hasFallen(views.evenIfHalted(space), id));
    const news = fallen.filter((original) => !this.#recalled.has(JSON.stringify(original)));
    const spaces = new Set([
      ...overdueSpaces(shared, Date.now()),
      ...news.flatMap((each) => [...borrowersOf(shared, each)]),
    ]);
    const due = [...spaces].filter(chosen);
    await Promise.all(due.filter((name) => !views.evenIfHalted(name).row.halted).map((name) => this.flush(name)));
    if (due.length === spaces.size) this.#recalled = new Set(fallen.map((original) => JSON.stringify(original)));
  }

  stop(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
  }

  async #sweep(): Promise<void> {
    try {
      await this.flushAll();
    } catch (error) {
      if (this.#timer) this.#onError(error);
    }
    this.#timer?.refresh();
  }
}

/** The invalidation that takes a certificate down. */
export function alarmFor({ view }: SpaceView, certificate: { id: string; seq: number }, note: string): Expiration {
  let id = `alarm-${certificate.seq}`;
  for (let again = 2; entryById(view, id); again++) id = `alarm-${certificate.seq}-${again}`;
  return { type: "invalidation", id, target: { id: certificate.id }, reason: "failed", note };
}

import { randomBytes, timingSafeEqual } from "node:crypto";
import {
  type ApiKey,
  bodyDigest,
  type KeyInput,
  keyInputSchema,
  MinutebookError,
  quote,
  RESERVED_PREFIX,
  validate,
} from "@minutebook/core";
import { eventsByType, Lens, type SpaceRows } from "@minutebook/views";
import type { Caller, SpaceHandle } from "../handle.js";

/** Keys are events, so that they hold on every node of a log: a system message each, revoked by an invalidation. */
const KEYS_SPACE = `${RESERVED_PREFIX}keys`;

const SECRET = /^mb_(k[0-9a-f]{12})_[\w-]{43}$/;

type Ring = Map<string, { key: ApiKey; hash: Buffer }>;

/** The API keys of a book. They matter to the server alone: whoever can open the store needs none. */
export class Keys {
  readonly #handle: (key?: string) => SpaceHandle;
  #isCurrent = false;
  #known: { head: number; ring: Ring } | undefined;

  /** @internal */
  constructor(handleOf: (space: string, caller: Caller) => SpaceHandle) {
    this.#handle = (key) => handleOf(KEYS_SPACE, { key });
  }

  /**
   * Makes a key. Only a hash of `secret` is stored, so this is the one time that it is shown.
   *
   * @example
   * const { secret } = await book.keys.create({ role: "writer", prefixes: ["acme/"] });
   */
  async create(input: KeyInput, by?: { id?: string }): Promise<ApiKey & { secret: string }> {
    const terms = validate(keyInputSchema, input, "The key");
    // "acme" must not open "acme-corp", nor "org1" "org12".
    const names = terms.prefixes.filter((prefix) => /[\p{L}\p{N}]$/u.test(prefix));
    const prefixes = terms.prefixes.map((prefix) => (names.includes(prefix) ? `${prefix}/` : prefix));
    const fields = validate(keyInputSchema, { ...terms, spaces: [...terms.spaces, ...names], prefixes }, "The key");
    const id = `k${randomBytes(6).toString("hex")}`;
    // 256 random bits cannot be guessed, so a fast hash is as safe as a slow one.
    const secret = `mb_${id}_${randomBytes(32).toString("base64url")}`;
    const metadata = { ...fields, hash: bodyDigest(secret) };
    await this.#append({ type: "message", id, speaker: "minutebook", kind: "system", text: "", metadata }, by);
    return { ...(await this.#get(id)), secret };
  }

  /** Oldest first, revoked ones too. */
  async list(): Promise<ApiKey[]> {
    return Array.from((await this.#fresh()).values(), ({ key }) => structuredClone(key));
  }

  /** For good. Revoking twice does no harm. */
  async revoke(id: string, by?: { id?: string }): Promise<ApiKey> {
    await this.#get(id);
    await this.#append({ type: "invalidation", id: `${id}:revoked`, target: { id }, reason: "revoked" }, by);
    return this.#get(id);
  }

  /** @internal Whether any key was ever made. Revoking the last one must not open the server to all. */
  async exist(): Promise<boolean> {
    return (await this.#current()).size > 0;
  }

  /** @internal The live key that a secret belongs to. */
  async authenticate(secret: string): Promise<ApiKey | undefined> {
    const id = SECRET.exec(secret)?.[1];
    if (id === undefined) return undefined;
    const held = (await this.#current()).get(id) ?? (await this.#fresh()).get(id);
    if (!held || held.key.revoked) return undefined;
    return timingSafeEqual(held.hash, Buffer.from(bodyDigest(secret))) ? held.key : undefined;
  }

  async #get(id: string): Promise<ApiKey> {
    const held = (await this.#fresh()).get(id);
    if (held) return structuredClone(held.key);
    // A secret passed by mistake must not come back in a message.
    const shown = quote(String(id).slice(0, 16));
    throw new MinutebookError("not_found", `There is no key with the id ${shown}. List the keys to see their ids.`);
  }

  async #append(event: object, by: { id?: string } | undefined): Promise<void> {
    await this.#handle(by?.id).append([event]);
  }

  /** As far as this node has followed the log, so that it can serve reads while the log is out of reach. */
  async #current(): Promise<Ring> {
    if (this.#known && this.#isCurrent) return this.#known.ring;
    const rows = this.#handle().current();
    // Views that are being rebuilt show fewer keys, and fewer revocations, than there are.
    if (!this.#known || rows.row.head < this.#known.head) return this.#fresh();
    // The requests of one turn of the event loop share one read.
    this.#isCurrent = true;
    setImmediate(() => {
      this.#isCurrent = false;
    });
    return this.#ringOf(rows);
  }

  async #fresh(): Promise<Ring> {
    return this.#ringOf(await this.#handle().fresh());
  }

  #ringOf(rows: SpaceRows): Ring {
    if (this.#known && this.#known.head >= rows.row.head) return this.#known.ring;
    const lens = new Lens(rows);
    const ring: Ring = new Map();
    for (const { seq } of eventsByType.forwards(rows.view, ["message"], { through: lens.position })) {
      const entry = lens.entry(seq);
      const event = lens.eventOf("message", entry);
      if (!event) continue;
      const { hash, ...metadata } = event.metadata ?? {};
      const fields = keyInputSchema.safeParse(metadata).data;
      // A key with terms that this release does not know opens nothing here, but still counts as one.
      const revoked = !fields || lens.standing(entry) !== "valid";
      const terms = fields ?? { role: "reader" as const, spaces: [], prefixes: [] };
      const key = { id: entry.id, ...terms, createdAt: event.recordedAt, revoked };
      ring.set(entry.id, { key, hash: Buffer.from(String(hash)) });
    }
    this.#known = { head: rows.row.head, ring };
    return ring;
  }
}

import { randomBytes, timingSafeEqual } from "node:crypto";
import {
  type ApiKey,
  bodyDigest,
  isWholeName,
  type KeyInput,
  keyInputSchema,
  MinutebookError,
  quote,
  type RotateOptions,
  rotateOptionsSchema,
  toIso,
  validate,
} from "@minutebook/core";
import type { BookServices } from "../handle.js";
import { type SystemEntry, SystemSpace } from "../system-space.js";

const SECRET = /^mb_(k[0-9a-f]{12})_[\w-]{43}$/;
const OVERLAP_SECONDS = 86_400;

type KeysById = Map<string, { key: ApiKey; hash: Buffer }>;
type NewKey = ApiKey & { secret: string };
type Maker = { id?: string };

/** The API keys of a book. They matter to the server alone: whoever can open the store needs none. */
export class Keys {
  /** Keys are events, so that they hold on every node of a log. */
  readonly #space: SystemSpace<KeysById>;

  /** @internal */
  constructor(services: BookServices<"replica" | "committer">) {
    this.#space = new SystemSpace(services, "keys", keysOf);
  }

  /**
   * Makes a key. Only a hash of `secret` is stored, so this is the one time that it is shown.
   *
   * @example
   * const { secret } = await book.keys.create({ role: "writer", prefixes: ["acme/"], expiresAt: "2030-01-01" });
   */
  async create(input: KeyInput, by?: Maker): Promise<NewKey> {
    const terms = validate(keyInputSchema, input, "The key");
    const names = terms.prefixes.filter(isWholeName);
    const prefixes = terms.prefixes.map((prefix) => (names.includes(prefix) ? `${prefix}/` : prefix));
    return this.#issue({ ...terms, spaces: [...terms.spaces, ...names], prefixes }, by);
  }

  /**
   * Makes a successor with the same terms and lifetime. The old key works on for the overlap, and then expires.
   *
   * @example
   * const { secret } = await book.keys.rotate(id, { overlapSeconds: 3600 });
   */
  async rotate(id: string, options: RotateOptions = {}, by?: Maker): Promise<NewKey> {
    const { overlapSeconds = OVERLAP_SECONDS, expiresAt } = validate(rotateOptionsSchema, options, "Options");
    const { id: _, createdAt, revoked, replacedBy, ...terms } = await this.#get(id);
    if (revoked || replacedBy) {
      const fault = revoked
        ? "is revoked. Make a new one"
        : `has been rotated already. Rotate its successor, ${replacedBy}`;
      throw new MinutebookError("conflict", `The key ${id} ${fault}.`);
    }
    const now = Date.now();
    const renewed = terms.expiresAt && toIso(now + Date.parse(terms.expiresAt) - Date.parse(createdAt));
    const retiring = { retires: id, at: toIso(now + overlapSeconds * 1000) };
    return this.#issue({ ...terms, expiresAt: expiresAt ?? renewed }, by, retiring);
  }

  /** Oldest first, revoked and expired ones too. */
  async list(): Promise<ApiKey[]> {
    return Array.from((await this.#space.fresh()).values(), ({ key }) => structuredClone(key));
  }

  /** For good. Revoking twice does no harm. */
  async revoke(id: string, by?: Maker): Promise<ApiKey> {
    await this.#get(id);
    await this.#space.revoke(id, by?.id);
    return this.#get(id);
  }

  /** @internal Whether any key was ever made. Revoking the last one must not open the server to all. */
  async exist(): Promise<boolean> {
    return (await this.#space.current()).size > 0;
  }

  /** @internal The key that a secret belongs to, unless it is revoked. It may have expired. */
  async authenticate(secret: string): Promise<ApiKey | undefined> {
    const id = SECRET.exec(secret)?.[1];
    if (id === undefined) return undefined;
    const held = (await this.#space.current()).get(id) ?? (await this.#space.fresh()).get(id);
    if (!held || held.key.revoked) return undefined;
    return timingSafeEqual(held.hash, Buffer.from(bodyDigest(secret))) ? held.key : undefined;
  }

  async #issue(input: KeyInput, by?: Maker, retiring?: { retires: string; at: string }): Promise<NewKey> {
    const terms = validate(keyInputSchema, input, "The key");
    if (terms.expiresAt !== undefined && Date.parse(terms.expiresAt) <= Date.now())
      throw new MinutebookError("invalid", 'The key: "expiresAt" has passed. Give a later time.', {
        field: "expiresAt",
      });
    const id = `k${randomBytes(6).toString("hex")}`;
    // 256 random bits cannot be guessed, so a fast hash is as safe as a slow one.
    const secret = `mb_${id}_${randomBytes(32).toString("base64url")}`;
    // Its id lets only one of two rival rotations through.
    const rotation = retiring ? [{ id: `${retiring.retires}:rotated`, fields: { ...retiring, successor: id } }] : [];
    await this.#space.add([{ id, fields: { ...terms, hash: bodyDigest(secret) } }, ...rotation], by?.id);
    return { ...(await this.#get(id)), secret };
  }

  async #get(id: string): Promise<ApiKey> {
    const held = (await this.#space.fresh()).get(id);
    if (held) return structuredClone(held.key);
    // A secret passed by mistake must not come back in a message.
    const shown = quote(String(id).slice(0, 16));
    throw new MinutebookError("not_found", `There is no key with the id ${shown}. List the keys to see their ids.`);
  }
}

function keysOf(entries: readonly SystemEntry[]): KeysById {
  const keys: KeysById = new Map();
  for (const { id, fields, recordedAt: createdAt, isRevoked } of entries) {
    const retiring = keys.get(String(fields.retires))?.key;
    if (retiring) {
      retiring.replacedBy = String(fields.successor);
      retiring.expiresAt = [String(fields.at), ...(retiring.expiresAt ? [retiring.expiresAt] : [])].sort()[0];
      continue;
    }
    const { hash, ...given } = fields;
    const terms = keyInputSchema.safeParse(given).data;
    // A key with terms that this release does not know opens nothing here, but still counts as one.
    const known = terms ?? { role: "reader" as const, spaces: [], prefixes: [] };
    keys.set(id, { key: { id, ...known, createdAt, revoked: isRevoked || !terms }, hash: Buffer.from(String(hash)) });
  }
  return keys;
}

import { createHmac, randomBytes } from "node:crypto";
import { memo } from "../memo.js";

/**
 * A space's secret keys every hash that is made from content and shown in a header. Headers travel in proofs, and
 * an unkeyed hash would let their reader test guesses at an erased message or at who was in a private chat.
 */
export function newSecret(): string {
  return randomBytes(32).toString("base64url");
}

type Purpose = "secret" | "audience" | "lane" | "content";

/** 128 bits of HMAC-SHA-256, as 22 characters. */
export function keyedId(secret: string, purpose: Purpose, parts: readonly (string | null)[]): string {
  return createHmac("sha256", Buffer.from(secret, "base64url"))
    .update(JSON.stringify([purpose, ...parts]))
    .digest()
    .toString("base64url", 0, 16);
}

const remembered = memo((terms) => keyedId(...(JSON.parse(terms) as Parameters<typeof keyedId>)), 1_000_000);

/** `keyedId`, for what most appends ask for again. An HMAC costs as much as the rest of sealing a short message. */
export function recurringId(...terms: Parameters<typeof keyedId>): string {
  return remembered(JSON.stringify(terms));
}

/** Names a secret without giving it away. */
export function secretIdOf(secret: string): string {
  return recurringId(secret, "secret", []);
}

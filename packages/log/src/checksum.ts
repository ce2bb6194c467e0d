import { bodyDigest } from "@minutebook/core";

export const CHECKSUM_BYTES = 16;

/**
 * LMDB's pages have no checksums. This one is the start of the SHA-256 of the offset, a line break and the commit, so
 * that a commit that was moved is noticed too.
 */
export function withChecksum(offset: number, bytes: Buffer): Buffer {
  const value = Buffer.allocUnsafe(CHECKSUM_BYTES + bytes.length);
  value.set(bytes, CHECKSUM_BYTES);
  // The offset borrows the checksum's place, so that one call can hash both.
  const place = `${offset}\n`;
  const start = CHECKSUM_BYTES - place.length;
  value.write(place, start, "latin1");
  value.write(bodyDigest(value.subarray(start)), 0, CHECKSUM_BYTES, "base64url");
  return value;
}

/** Undefined if the value is damaged. */
export function withoutChecksum(offset: number, value: Buffer): Buffer | undefined {
  const bytes = value.subarray(CHECKSUM_BYTES);
  return withChecksum(offset, bytes).equals(value) ? bytes : undefined;
}

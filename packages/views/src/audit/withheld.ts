// Others' messages about an erased person stay, but nothing is derived from them again. An erasure lists them as a
// bitmap, so that any number fit its one commit.
import { deflateRawSync, inflateRawSync } from "node:zlib";
import type { View } from "../runtime/table.js";
import { withheldMessages } from "./tables.js";

export function packSeqs(seqs: readonly number[]): string | undefined {
  if (seqs.length === 0) return undefined;
  const bits = Buffer.alloc((seqs.reduce((most, seq) => Math.max(most, seq)) >>> 3) + 1);
  for (const seq of seqs) bits[seq >>> 3] = (bits[seq >>> 3] as number) | (1 << (seq & 7));
  return deflateRawSync(bits).toString("base64url");
}

/** `before` is the seq of the erasure. */
export function* unpackSeqs(packed: string | undefined, before: number): Generator<number> {
  if (packed === undefined) return;
  const bits = inflateRawSync(Buffer.from(packed, "base64url"), { maxOutputLength: (before >>> 3) + 1 });
  for (let seq = 1; seq < bits.length * 8; seq++) if ((bits[seq >>> 3] as number) & (1 << (seq & 7))) yield seq;
}

export function isKeptFromWriters(view: View, message: number): boolean {
  return view.get(withheldMessages, [message]) ?? false;
}

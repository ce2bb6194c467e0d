import {
  type Checkpoint,
  checkpointSchema,
  consistencyPath,
  inclusionPath,
  MinutebookError,
  type Proof,
  type ProveOptions,
  proofFault,
  proofSchema,
  rangeHash,
  signatureFault,
  validate,
} from "@minutebook/core";
import { envelopeAt, type Lens, subtreesOf } from "@minutebook/views";
import { z } from "zod";
import { entryOf } from "../read.js";
import { pinnedKey } from "./signing.js";

export function proofOf(lens: Lens, options: ProveOptions): Proof {
  const { space, position: size, view } = lens;
  const subtrees = subtreesOf(view);
  const root = hex(rangeHash(subtrees, 0, size));
  const { from } = options;
  if (from === undefined) {
    const { id, seq } = entryOf(lens, options.id);
    const { header, body } = envelopeAt(view, seq);
    const path = inclusionPath(subtrees, seq - 1, size).map(hex);
    return { kind: "inclusion", space, size, root, id, seq, header, ...(options.body && body && { body }), path };
  }
  if (from > size) {
    const message = `"from" is ${from}, but the tree ends at seq ${size}. If a checkpoint says more, run "minutebook verify" with it.`;
    throw new MinutebookError("invalid", message, { field: "from" });
  }
  const path = consistencyPath(subtrees, from, size).map(hex);
  return { kind: "consistency", space, size, root, from, fromRoot: hex(rangeHash(subtrees, 0, from)), path };
}

export interface ProofCheck {
  /** The checkpoint at the proof's `size`; for a consistency proof, also the one at its `from`. */
  checkpoints: readonly Checkpoint[];
  /** Who must have signed them: 64 hexadecimal digits, or PEM. */
  publicKey: string;
}

const proofCheckSchema = z.strictObject({ checkpoints: z.array(checkpointSchema).min(1), publicKey: z.string() });

/**
 * Checks a proof against signed checkpoints. It needs no store.
 *
 * @example
 * const { ok } = verifyProof(await team.prove({ id: "m1", asOf: kept.size }), { checkpoints: [kept], publicKey });
 */
export function verifyProof(proof: Proof, against: ProofCheck): { ok: boolean; fault?: string } {
  const { checkpoints, publicKey } = validate(proofCheckSchema, against, "Options");
  const parsed = validate(proofSchema, proof, "The proof");
  for (const each of checkpoints) {
    const fault = signatureFault(each, pinnedKey(publicKey));
    if (fault) return { ok: false, fault: `The checkpoint at seq ${each.size} ${fault}.` };
  }
  const fault = proofFault(parsed, checkpoints);
  return fault ? { ok: false, fault: `The proof does not hold: ${fault}.` } : { ok: true };
}

function hex(hash: Buffer): string {
  return hash.toString("hex");
}

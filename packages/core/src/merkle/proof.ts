import { z } from "zod";
import { nameSchema, seqSchema, storedIdSchema } from "../events/fields.js";
import { headerSchema } from "../events/types.js";
import { bodyDigest } from "../format/envelope.js";
import { type Checkpoint, hashSchema } from "./checkpoint.js";
import { isConsistent, leafHash, rootFromInclusion } from "./tree.js";

const tree = { space: nameSchema, size: seqSchema, root: hashSchema, path: z.array(hashSchema).max(64) };

export const proofSchema = z.discriminatedUnion("kind", [
  z.strictObject({
    kind: z.literal("inclusion"),
    ...tree,
    id: storedIdSchema,
    seq: z.int().min(1),
    header: z.string().describe("The leaf: the header's stored bytes."),
    body: z.string().optional().describe("On request, unless erased. The header holds its digest."),
  }),
  z.strictObject({ kind: z.literal("consistency"), ...tree, from: seqSchema, fromRoot: hashSchema }),
]);

export type Proof = z.infer<typeof proofSchema>;
type Head = Pick<Checkpoint, "space" | "size" | "root">;

/** Why a proof does not hold against these heads, if it does not. Each head that it speaks of must be among them. */
export function proofFault(proof: Proof, heads: readonly Head[]): string | undefined {
  const spoken = [proof, ...(proof.kind === "consistency" ? [{ size: proof.from, root: proof.fromRoot }] : [])];
  for (const { size, root } of spoken) {
    const given = heads.filter((head) => head.space === proof.space && head.size === size);
    if (given.length === 0) return `no checkpoint of its space at seq ${size} was given`;
    if (given.some((head) => head.root !== root)) return `its tree at seq ${size} is not the one that was signed`;
  }
  const [root, path] = [bytesOf(proof.root), proof.path.map(bytesOf)];
  if (proof.kind === "consistency") {
    const holds = isConsistent(proof.from, bytesOf(proof.fromRoot), proof.size, root, path);
    return holds ? undefined : "the later tree does not begin with the earlier one";
  }
  if (!rootFromInclusion(leafHash(proof.header), proof.seq - 1, proof.size, path)?.equals(root)) {
    return "its path does not lead from the event to the root";
  }
  const header = headerSchema.safeParse(JSON.parse(proof.header)).data;
  if (header?.id !== proof.id) return "its header is of another event than it says";
  return proof.body === undefined || bodyDigest(proof.body) === header.digest ? undefined : "its body was changed";
}

function bytesOf(hex: string): Buffer {
  return Buffer.from(hex, "hex");
}

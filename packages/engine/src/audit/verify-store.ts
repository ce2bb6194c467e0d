import { resolve } from "node:path";
import { hasCode, nameSchema, type Verification, type VerifyOptions, validate } from "@minutebook/core";
import { Engine } from "../engine.js";
import { openReplica } from "../folder.js";
import { checkOpenOptions, type OpenOptions } from "../options.js";
import type { Replica } from "../replica.js";
import { runAudit } from "./verify.js";

export interface VerifyStoreOptions
  extends VerifyOptions,
    Pick<OpenOptions, "data" | "log" | "signingKey" | "onNotice"> {
  /** Every space if absent. */
  space?: string;
}

/**
 * Verifies a store, also one that is too damaged to open.
 *
 * @example
 * const { ok, faults } = await verifyStore({ data: ".minutebook", checkpoint: kept, publicKey });
 */
export async function verifyStore(input: VerifyStoreOptions = {}): Promise<Verification> {
  const { space, checkpoint, publicKey, ...where } = input;
  const options = checkOpenOptions({ ...where, create: false, writer: "none", embedder: "none" });
  const data = resolve(options.data ?? ".minutebook");
  validate(nameSchema.optional(), space, "The name of the space");
  let refusal: unknown;
  // An opening catches the views up, and finishes an erasure that a crash left half done.
  const prepare = async (): Promise<void> => {
    try {
      await (await Engine.open(options)).close();
    } catch (error) {
      refusal = error;
    }
  };
  let replica: Replica;
  try {
    replica = await openReplica(data, options);
  } catch (error) {
    if (!hasCode(error, "corrupt") && !hasCode(error, "conflict")) throw error;
    return { ok: false, faults: [{ kind: "log", message: error.message }], spaces: [], rows: 0, rejected: 0 };
  }
  try {
    const result = await runAudit({ replica, data, options, space, prepare }, { checkpoint, publicKey });
    if (!result.ok || refusal === undefined) return result;
    if (!hasCode(refusal, "corrupt")) throw refusal;
    return { ...result, ok: false, checkpoint: undefined, faults: [{ kind: "log", message: refusal.message }] };
  } finally {
    await replica.close();
  }
}

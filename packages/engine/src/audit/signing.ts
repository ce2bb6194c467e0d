import { createPrivateKey, generateKeyPairSync, type KeyObject, randomUUID } from "node:crypto";
import { existsSync, linkSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { type Checkpoint, MinutebookError, messageOf, publicKeyOf, signCheckpoint, toIso } from "@minutebook/core";
import { syncFolder } from "@minutebook/store";
import { type Lens, subtreesOf } from "@minutebook/views";
import type { BookServices } from "../handle.js";
import type { OpenOptions } from "../options.js";
import { refuseIfFailed } from "./failures.js";

export const KEY_FILE = "signing-key.pem";

export function checkpointAt({ data, options }: BookServices, { space, position, view }: Lens): Checkpoint {
  refuseIfFailed(data, space);
  const key = signingKeyAt(keyPathOf(data, options));
  return signCheckpoint(space, position, subtreesOf(view), key, toIso(Date.now()));
}

export function keyPathOf(data: string, { signingKey }: OpenOptions): string {
  return signingKey === undefined ? join(data, KEY_FILE) : resolve(signingKey);
}

/** The Ed25519 key at a path. The first use makes it, readable by its owner alone. */
function signingKeyAt(path: string): KeyObject {
  try {
    if (!existsSync(path)) createKey(path);
    const key = createPrivateKey(readFileSync(path));
    publicKeyOf(key);
    return key;
  } catch (cause) {
    const remedy = "It must be an Ed25519 private key in PEM, or a new file in a folder that can be written to";
    throw new MinutebookError("invalid", `Cannot use the signing key ${path}: ${messageOf(cause)}. ${remedy}.`, {
      cause,
    });
  }
}

/** The key that a checkpoint must have been signed with: the one given, else the store's own. Never the one inside it. */
export function pinnedKey(given: string | undefined, keyPath?: string): string {
  if (given !== undefined) return publicKeyOf(given);
  if (keyPath !== undefined && existsSync(keyPath)) return publicKeyOf(signingKeyAt(keyPath));
  const message = "There is no key to check the checkpoint against, and its own proves nothing. Give the public key.";
  throw new MinutebookError("invalid", message, { field: "publicKey" });
}

/** Written aside and then linked, so that rival processes agree on one whole key. */
function createKey(path: string): void {
  const aside = `${path}.${randomUUID()}`;
  const pem = generateKeyPairSync("ed25519").privateKey.export({ type: "pkcs8", format: "pem" });
  try {
    writeFileSync(aside, pem, { mode: 0o600, flush: true });
    linkSync(aside, path);
    syncFolder(dirname(path));
  } catch (error) {
    if (!existsSync(path)) throw error;
  } finally {
    rmSync(aside, { force: true });
  }
}

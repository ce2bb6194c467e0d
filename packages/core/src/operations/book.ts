import { z } from "zod";
import {
  type ApiKey,
  apiKeySchema,
  type Grant,
  type KeyInput,
  keyInputSchema,
  type RotateOptions,
  rotateOptionsSchema,
} from "../access.js";
import * as api from "../reads/index.js";
import { operation } from "./operation.js";

export const BOOK_OPERATIONS = {
  /** The names of the spaces that hold events and that the key opens, sorted. */
  spaces: operation<(options?: api.SpacesOptions) => Promise<string[]>>({
    route: "GET /v1/spaces",
    role: "reader",
    summary: "The names of the spaces that hold events and that the key opens",
    input: api.spacesOptionsSchema,
    output: z.array(z.string()),
  }),
  /** One feed of a view of the spaces that the key opens. Its rows are keyed by `space` and `id`. */
  changes: operation<
    <V extends api.FeedName>(options: api.BookChangesOptions<V>) => AsyncIterableIterator<api.Change<V>>
  >({
    route: "GET /v1/changes",
    role: "reader",
    summary: "One feed of a view of all the spaces that the key opens",
    input: api.bookFeedQuerySchema,
    output: api.changeSchema,
  }),
  /** What this client's key may do. */
  access: operation<() => Promise<Grant>>({
    route: "GET /v1/access",
    role: "reader",
    summary: "What the caller may do",
    output: apiKeySchema
      .pick({ id: true, role: true, spaces: true, prefixes: true, participant: true, expiresAt: true })
      .partial({ id: true }),
  }),
  /** How far the node's views and workers are behind, over all its spaces. */
  lag: operation<() => Promise<api.NodeLag>>({
    route: "GET /v1/lag",
    role: "auditor",
    everySpace: true,
    summary: "How far this node's views and workers are behind, over all its spaces",
    output: api.nodeLagSchema,
  }),
  /** Has the server discard its views and fold them again from the log. */
  rebuild: operation<() => Promise<void>>({
    route: "POST /v1/rebuild",
    role: "admin",
    everySpace: true,
    summary: "Discard this node's views and fold them again from the log",
    output: z.void(),
    writes: "once",
    longRunning: true,
  }),
  /** Has the server verify the bytes of a bundle, and append them to its space. */
  restore: operation<
    (
      bundle: AsyncIterable<Uint8Array> | Iterable<Uint8Array>,
      options?: Pick<api.VerifyOptions, "publicKey">,
    ) => Promise<api.Restoration>
  >({
    route: "POST /v1/restore",
    role: "admin",
    summary: "Verify a bundle and append it to its space, which the key must open",
    args: ["bundle"],
    upload: "bytes",
    input: api.verifyOptionsSchema.pick({ publicKey: true }),
    output: api.restorationSchema,
    writes: "once",
    longRunning: true,
  }),
  /** Has the server copy its log to a new folder under its `--backups`. */
  backup: operation<() => Promise<{ folder: string }>>({
    route: "POST /v1/backup",
    role: "admin",
    everySpace: true,
    summary: "Copy the embedded log to a new folder under the server's --backups",
    output: z.object({ folder: z.string() }),
    writes: "once",
    longRunning: true,
  }),
};

export const KEY_OPERATIONS = {
  /** Oldest first, revoked ones too. */
  list: operation<() => Promise<ApiKey[]>>({
    route: "GET /v1/keys",
    role: "admin",
    everySpace: true,
    summary: "The API keys, without their secrets",
    output: z.array(apiKeySchema),
  }),
  /** Makes a key. Only a hash of `secret` is stored, so this is the one time that it is shown. */
  create: operation<(input: KeyInput) => Promise<ApiKey & { secret: string }>>({
    route: "POST /v1/keys",
    role: "admin",
    everySpace: true,
    summary: "Make an API key. Its secret is shown this once",
    input: keyInputSchema,
    output: apiKeySchema.extend({ secret: z.string() }),
    writes: "once",
  }),
  /** Makes a successor with the same terms and lifetime. The old key works on for the overlap, and then expires. */
  rotate: operation<(id: string, options?: RotateOptions) => Promise<ApiKey & { secret: string }>>({
    route: "POST /v1/keys/{id}/rotate",
    role: "admin",
    everySpace: true,
    summary: "Replace an API key. The old one works on for an overlap",
    args: ["id"],
    input: rotateOptionsSchema,
    output: apiKeySchema.extend({ secret: z.string() }),
    writes: "once",
  }),
  /** For good. Revoking twice does no harm. */
  revoke: operation<(id: string) => Promise<ApiKey>>({
    route: "DELETE /v1/keys/{id}",
    role: "admin",
    everySpace: true,
    summary: "Revoke an API key, on every node and for good",
    args: ["id"],
    output: apiKeySchema,
    writes: "idempotent",
  }),
};

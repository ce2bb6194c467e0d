import { z } from "zod";
import { apiKeySchema, keyInputSchema, rotateOptionsSchema } from "../access.js";
import { strings } from "../events/fields.js";
import { type AnyFeedName, type BookChangesOptions, bookFeedQuerySchema, type Change, changeSchema } from "./feeds.js";
import { type Restoration, restorationSchema, type VerifyOptions, verifyOptionsSchema } from "./integrity.js";
import { operation, signature } from "./operation.js";
import { spacesOptionsSchema } from "./options.js";

export const nodeLagSchema = z.object({
  views: z.int().describe("Commits of the log that the views lack."),
  writer: z.int().describe("Speech messages that the Writer has not read."),
  embedder: z.int().describe("Events that the embedder has not passed."),
  failedWindows: z.int(),
  unreadableSpaces: z.int(),
});

type Chunks = AsyncIterable<Uint8Array> | Iterable<Uint8Array>;

export const BOOK_OPERATIONS = {
  spaces: operation("GET /v1/spaces", "reader", {
    summary: "The sorted names of the spaces that hold events and that the key opens",
    input: spacesOptionsSchema,
    output: strings,
  }),
  changes: operation("GET /v1/changes", "reader", {
    summary: "One feed of a view of all the spaces that the key opens",
    input: bookFeedQuerySchema,
    output: changeSchema,
    signature: signature<<V extends AnyFeedName>(options: BookChangesOptions<V>) => AsyncIterableIterator<Change<V>>>(),
  }),
  access: operation("GET /v1/access", "reader", {
    summary: "What the caller may do",
    output: apiKeySchema
      .pick({ id: true, role: true, spaces: true, prefixes: true, participant: true, expiresAt: true })
      .partial({ id: true }),
  }),
  lag: operation("GET /v1/lag", "auditor", {
    everySpace: true,
    summary: "How far this node's views and workers are behind, over all its spaces",
    output: nodeLagSchema,
  }),
  rebuild: operation("POST /v1/rebuild", "admin", {
    everySpace: true,
    summary: "Discard this node's views and fold them again from the log",
    output: z.void(),
    writes: "once",
    longRunning: true,
  }),
  restore: operation("POST /v1/restore", "admin", {
    summary: "Verify a bundle and append it to its space, which the key must open",
    args: ["bundle"],
    upload: "bytes",
    input: verifyOptionsSchema.pick({ publicKey: true }),
    output: restorationSchema,
    writes: "once",
    longRunning: true,
    signature: signature<(bundle: Chunks, options?: Pick<VerifyOptions, "publicKey">) => Promise<Restoration>>(),
  }),
  backup: operation("POST /v1/backup", "admin", {
    everySpace: true,
    summary: "Copy the embedded log to a new folder under the server's --backups",
    output: z.object({ folder: z.string() }),
    writes: "once",
    longRunning: true,
  }),
};

export const KEY_OPERATIONS = {
  list: operation("GET /v1/keys", "admin", {
    everySpace: true,
    summary: "The API keys without their secrets, oldest first, revoked ones too",
    output: z.array(apiKeySchema),
  }),
  create: operation("POST /v1/keys", "admin", {
    everySpace: true,
    summary: "Make an API key. Its secret is shown this once",
    input: keyInputSchema,
    output: apiKeySchema.extend({ secret: z.string() }),
    writes: "once",
  }),
  rotate: operation("POST /v1/keys/{id}/rotate", "admin", {
    everySpace: true,
    summary: "Replace an API key by one with the same terms. The old one works on for an overlap",
    args: ["id"],
    input: rotateOptionsSchema,
    output: apiKeySchema.extend({ secret: z.string() }),
    writes: "once",
  }),
  revoke: operation("DELETE /v1/keys/{id}", "admin", {
    everySpace: true,
    summary: "Revoke an API key, on every node and for good",
    args: ["id"],
    output: apiKeySchema,
    writes: "idempotent",
  }),
};

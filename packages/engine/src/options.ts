import type { CommandOptions, Compressor } from "@minutebook/certify";
import { nameSchema, type ProjectionDefinition, validate } from "@minutebook/core";
import type { ChatOptions, Embedder } from "@minutebook/models";
import type { Writer } from "@minutebook/writer";
import { z } from "zod";

/** The part of a pino logger that is used. It is never given message text. */
export interface Logger {
  warn(fields: object, message: string): void;
}

// Written out beside its schema, since the declarations of an inferred type would lose these comments.
export interface OpenOptions {
  /** The folder of the store. `.minutebook` if absent. */
  data?: string;
  /** The address of the log: `kafka://host:port/topic` or `esdb://host:port/stream`. Embedded in `data` if absent. */
  log?: string;
  /** The partitions of the log that this node holds. The folder remembers them; at first it holds all. */
  partitions?: readonly number[] | "all";
  /** The partitions that other nodes hold, by their URLs, so that a request for a space held elsewhere is told where. */
  peers?: Record<string, readonly number[]>;
  /** `"none"`, a model's name, a folder that holds a model, or your own. */
  embedder?: string | Embedder;
  /**
   * `"local"` (small trained models, and the default), `"rules"`, `"llm"` (the `chat` model), `"none"`, or your own.
   * Where onnxruntime-node is not installed, `"rules"` writes in place of `"local"`.
   */
  writer?: "none" | "rules" | "local" | "llm" | Writer;
  /** A folder that the trainer wrote, for the `"local"` Writer. The shipped weights if absent. */
  writerWeights?: string;
  /** The chat model: an OpenAI-compatible endpoint, or your own function. There is none by default. */
  chat?: ChatOptions;
  /** The file of the Ed25519 key that signs checkpoints. Made on first use; `signing-key.pem` in `data` if absent. */
  signingKey?: string;
  /** Your own compressors, as functions or shell commands, for `certify` and `consolidate`. */
  compressors?: readonly (Compressor | CommandOptions)[];
  /** Your own views, from `defineProjection`. Given the file of a module that exports them, they fold on a thread. */
  projections?: readonly ProjectionDefinition[] | string;
  /** Write summaries in the background, in every space that has a certificate. With `false`, not even where a policy asks. */
  consolidate?: boolean;
  /** With `false`, a folder that holds no store is a `not_found` error, and nothing is created. */
  create?: boolean;
  /** Discard the views, whatever their state, and fold them again from the log. */
  rebuild?: boolean;
  /** How long a conversation must pause before the Writer reads a window that is not full. 2,000 if absent. */
  writerPauseMs?: number;
  /** How long the Writer may take over one window. 120,000 if absent; 1,800,000 for `"llm"`. */
  writerTimeoutMs?: number;
  /** Gets what a person should be told, such as a missing model. Standard error if absent. */
  onNotice?(notice: string): void;
  /** Told how far long work has come: folding the log, or downloading a model. */
  onProgress?(progress: { task: string; done: number; total: number }): void;
  /** Gets failures of background work, which is then retried. */
  logger?: Logger;
}

const callback = z.custom((value) => typeof value === "function", "must be a function");
const compressorName = z.string().regex(/^\w[\w./-]{0,99}$/);
const milliseconds = z
  .int()
  .min(0)
  .max(2 ** 31 - 1);

const partitions = z.array(z.int().min(0)).min(1);

const openOptionsSchema = z.strictObject({
  data: z.string().min(1).optional(),
  log: z.string().min(1).optional(),
  partitions: z.union([partitions, z.literal("all")], { error: 'must be partition numbers, or "all"' }).optional(),
  peers: z.record(z.url({ protocol: /^https?$/ }), partitions).optional(),
  embedder: z.union([z.string().min(1), z.object({})], { error: "must be a name, a folder or an embedder" }).optional(),
  writer: z
    .union([z.enum(["none", "rules", "local", "llm"]), z.object({ name: nameSchema, write: callback })], {
      error: 'must be "none", "rules", "local", "llm", or an object with a name and a write function',
    })
    .optional(),
  writerWeights: z.string().min(1).optional(),
  // The client checks it, and keeps the key out of its errors.
  chat: z.unknown().optional(),
  signingKey: z.string().min(1).optional(),
  compressors: z
    .array(
      z.union(
        [
          z.object({ name: compressorName, version: nameSchema, compress: callback }),
          z.strictObject({
            command: z.string().min(1),
            name: compressorName.optional(),
            version: z.string().optional(),
          }),
        ],
        { error: "must be { name, version, compress } or { command }, with a name of letters, digits and dashes" },
      ),
    )
    .optional(),
  // Checked once they are loaded.
  projections: z.unknown().optional(),
  consolidate: z.boolean().optional(),
  create: z.boolean().optional(),
  rebuild: z.boolean().optional(),
  writerPauseMs: milliseconds.optional(),
  writerTimeoutMs: milliseconds.optional(),
  onNotice: callback.optional(),
  onProgress: callback.optional(),
  logger: z.object({ warn: callback }).optional(),
});

/** Returns the caller's own object: a parsed copy would part an embedder or a Writer from its class. */
export function checkOpenOptions(options: OpenOptions): OpenOptions {
  validate(openOptionsSchema, options, "Options of open");
  return options;
}

export function notifierOf({ onNotice }: OpenOptions): (notice: string) => void {
  return onNotice ?? ((notice) => void process.stderr.write(`minutebook: ${notice}\n`));
}

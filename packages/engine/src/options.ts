import type { CommandOptions, Compressor } from "@minutebook/certify";
import { nameSchema, type ProjectionDefinition, validate } from "@minutebook/core";
import type { ChatOptions, Embedder } from "@minutebook/models";
import type { Writer } from "@minutebook/writer";
import { z } from "zod";

/** The part of a pino logger that is used. It is never given message text. */
export interface Logger {
  warn(fields: object, message: string): void;
}

/** For an object of the caller's, of which a schema checks only what it can. */
const typed = <T>(schema: z.ZodType) => schema.optional() as unknown as z.ZodOptional<z.ZodType<T, T>>;

const text = z.string().min(1);
const callback = z.custom((value) => typeof value === "function", "must be a function");
const milliseconds = z.int32().min(0);
const partitions = z.array(z.int().min(0)).min(1).readonly();

const writer = z.union([z.enum(["none", "rules", "local", "llm"]), z.object({ name: nameSchema, write: callback })], {
  error: 'must be "none", "rules", "local", "llm", or an object with a name and a write function',
});
const compressorName = z.string().regex(/^\w[\w./-]{0,99}$/);
const compressor = z.union(
  [
    z.object({ name: compressorName, version: nameSchema, compress: callback }),
    z.strictObject({ command: text, name: compressorName.optional(), version: z.string().optional() }),
  ],
  { error: "must be { name, version, compress } or { command }, with a name of letters, digits and dashes" },
);

const openOptionsSchema = z.strictObject({
  /** The folder of the store. `.minutebook` if absent. */
  data: text.optional(),
  /** The address of the log: `kafka://host:port/topic` or `esdb://host:port/stream`. Embedded in `data` if absent. */
  log: text.optional(),
  /** The partitions of the log that this node holds. The folder remembers them; at first it holds all. */
  partitions: z.union([partitions, z.literal("all")], { error: 'must be partition numbers, or "all"' }).optional(),
  /** The partitions that other nodes hold, by their URLs, so that a request for a space held elsewhere is told where. */
  peers: z.record(z.url({ protocol: /^https?$/ }), partitions).optional(),
  /** `"none"`, a model's name, a folder that holds a model, or your own. */
  embedder: typed<string | Embedder>(
    z.union([text, z.object({})], { error: "must be a name, a folder or an embedder" }),
  ),
  /**
   * `"local"` (small trained models, and the default), `"rules"`, `"llm"` (the `chat` model), `"none"`, or your own.
   * Where onnxruntime-node is not installed, `"rules"` writes in place of `"local"`.
   */
  writer: typed<"none" | "rules" | "local" | "llm" | Writer>(writer),
  /** A folder that the trainer wrote, for the `"local"` Writer. The shipped weights if absent. */
  writerWeights: text.optional(),
  /** The chat model: an OpenAI-compatible endpoint, or your own function. There is none by default. */
  chat: typed<ChatOptions>(z.unknown()), // The client checks it, and keeps the key out of its errors.
  /** The file of the Ed25519 key that signs checkpoints. Made on first use; `signing-key.pem` in `data` if absent. */
  signingKey: text.optional(),
  /** Your own compressors, as functions or shell commands, for `certify` and `consolidate`. */
  compressors: typed<readonly (Compressor | CommandOptions)[]>(z.array(compressor)),
  /** Your own views, from `defineProjection`. Given the file of a module that exports them, they fold on a thread. */
  projections: typed<readonly ProjectionDefinition[] | string>(z.unknown()), // Checked once they are loaded.
  /** Write summaries in the background, in every space that has a certificate. With `false`, not even where a policy asks. */
  consolidate: z.boolean().optional(),
  /** With `false`, a folder that holds no store is a `not_found` error, and nothing is created. */
  create: z.boolean().optional(),
  /** Discard the views, whatever their state, and fold them again from the log. */
  rebuild: z.boolean().optional(),
  /** How long a conversation must pause before the Writer reads a window that is not full. 2,000 if absent. */
  writerPauseMs: milliseconds.optional(),
  /** How long the Writer may take over one window. 120,000 if absent; 1,800,000 for `"llm"`. */
  writerTimeoutMs: milliseconds.optional(),
  /** Gets what a person should be told, such as a missing model. Standard error if absent. */
  onNotice: typed<(notice: string) => void>(callback),
  /** Told how far long work has come: folding the log, or downloading a model. */
  onProgress: typed<(progress: { task: string; done: number; total: number }) => void>(callback),
  /** Gets failures of background work, which is then retried. */
  logger: typed<Logger>(z.object({ warn: callback })),
});

export interface OpenOptions extends z.input<typeof openOptionsSchema> {}

/** Returns the caller's own object: a parsed copy would part an embedder or a Writer from its class. */
export function checkOpenOptions(options: OpenOptions): OpenOptions {
  validate(openOptionsSchema, options, "Options of open");
  return options;
}

export function notifierOf({ onNotice }: OpenOptions): (notice: string) => void {
  return onNotice ?? ((notice) => void process.stderr.write(`minutebook: ${notice}\n`));
}

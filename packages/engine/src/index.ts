export type { CommandOptions as CommandCompressor, Compressor } from "@minutebook/certify";
export { defineProjection, LIMITS, MinutebookError } from "@minutebook/core";
export type * from "@minutebook/core/public";
export type {
  ChatEndpoint,
  ChatFunction,
  ChatMessage,
  ChatOptions,
  ChatReply,
  ChatRequest,
  Embedder,
  EmbeddingPurpose,
} from "@minutebook/models";
export type { Comparison, Writer, WriterAction, WriterMemory, WriterWindow, WrittenRecord } from "@minutebook/writer";
export type { BundleSource } from "./audit/bundle.js";
export { type ProofCheck, verifyProof } from "./audit/proofs.js";
export { verifyBundle } from "./audit/verify-bundle.js";
export { type VerifyStoreOptions, verifyStore } from "./audit/verify-store.js";
export { type Book, open } from "./book.js";
export { type CopyOptions, type CopyResult, copy } from "./cluster/copy.js";
export type { Health, PartitionHealth } from "./cluster/health.js";
export type { Location } from "./cluster/shard.js";
export type { Logger, OpenOptions } from "./options.js";
export type { Space } from "./space.js";

import type { RecordRow } from "@minutebook/core";
import type { WriterAction } from "../actions.js";
import type { Comparison, Writer, WriterWindow, WrittenRecord } from "../contract.js";
import type { WriterModels } from "./models.js";
import { readWeights, type Weights } from "./weights.js";

/** The default Writer: one small model selects sentences, and two others link them to what is known. */
export class LocalWriter implements Writer {
  readonly name = "local";
  readonly #weights: Weights;
  #models: WriterModels | undefined;

  constructor(folder?: string) {
    this.#weights = readWeights(folder);
  }

  async write(window: WriterWindow, signal: AbortSignal): Promise<WriterAction[]> {
    // The tokenizer and the date parser are slow to load, which a command that only reads never pays.
    const { write, WriterModels } = await import("./steps.js");
    signal.throwIfAborted();
    this.#models ??= new WriterModels(this.#weights);
    return write(window, this.#models, signal);
  }

  async compare(record: WrittenRecord, others: RecordRow[]): Promise<Comparison[]> {
    const { compare, WriterModels } = await import("./steps.js");
    this.#models ??= new WriterModels(this.#weights);
    return compare(record, others, this.#models);
  }

  async close(): Promise<void> {
    await this.#models?.close();
  }
}

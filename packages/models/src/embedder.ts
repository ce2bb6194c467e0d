import { MinutebookError, quote } from "@minutebook/core";

/** Some models embed a question differently from the text that answers it. */
export type EmbeddingPurpose = "query" | "passage";

/**
 * Turns text into vectors, for recall by meaning. Pass your own to `open({ embedder })`.
 *
 * @example
 * const embedder: Embedder = {
 *   model: "acme-embed-2",
 *   embed: (texts) => acme.embed(texts),
 * };
 */
export interface Embedder {
  /** Vectors are cached under this name. Change it whenever the same text would get another vector. */
  readonly model: string;
  /**
   * One vector for each text, all of one length. Only their directions matter. A text's vector must not depend on
   * the other texts of the call. A call that throws is made again later.
   */
  embed(texts: readonly string[], purpose: EmbeddingPurpose): Promise<readonly ArrayLike<number>[]>;
}

const MOST_DIMENSIONS = 16_384;

export function isEmbedder(value: unknown): value is Embedder {
  const { model, embed } = (value ?? {}) as Partial<Embedder>;
  return typeof model === "string" && model !== "" && typeof embed === "function";
}

/** Embeds, and holds the embedder to its contract, so that a faulty reply never reaches the cache. */
export async function embedChecked(
  embedder: Embedder,
  texts: readonly string[],
  purpose: EmbeddingPurpose,
): Promise<Float32Array[]> {
  const refuse = (fault: string): never => {
    throw new MinutebookError("invalid", `The embedder ${quote(embedder.model)} ${fault}.`);
  };
  const reply: unknown = await embedder.embed(texts, purpose);
  if (!Array.isArray(reply) || reply.length !== texts.length) {
    return refuse(`must return one vector for each of the ${texts.length} texts`);
  }
  const length: unknown = reply[0]?.length;
  return reply.map((values: ArrayLike<number> | undefined) => {
    if (!values?.length || values.length !== length || values.length > MOST_DIMENSIONS) {
      return refuse(`must return vectors of one length, from 1 to ${MOST_DIMENSIONS}`);
    }
    const vector = new Float32Array(values);
    return vector.every(Number.isFinite) ? vector : refuse("must return finite numbers");
  });
}

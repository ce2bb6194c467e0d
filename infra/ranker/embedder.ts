import { join } from "node:path";
import { bodyDigest } from "@minutebook/core";
import { DEFAULT_MODEL, loadOnnxEmbedder, type OnnxEmbedder } from "@minutebook/models";
import { open } from "lmdb";

/** The default model behind a cache in `folder`, since training asks the same questions many times. */
export async function cachedEmbedder(folder: string): Promise<Pick<OnnxEmbedder, "model" | "embed" | "close">> {
  const model = await loadOnnxEmbedder(DEFAULT_MODEL);
  const cache = open<Buffer, string>({ path: join(folder, "embeddings"), encoding: "binary", noSync: true });
  const vectorOf = async (text: string): Promise<Float32Array> => {
    const known = cache.get(bodyDigest(text));
    if (known) return new Float32Array(Uint8Array.from(known).buffer);
    const [vector] = (await model.embed([text], "passage")) as [Float32Array];
    cache.putSync(bodyDigest(text), Buffer.from(vector.buffer, vector.byteOffset, vector.byteLength));
    return vector;
  };
  return {
    model: model.model,
    embed: (texts) => Promise.all(texts.map(vectorOf)),
    close: () => model.close().then(() => cache.close()),
  };
}

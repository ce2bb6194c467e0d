import { join } from "node:path";
import { bodyDigest } from "@minutebook/core";
import { DEFAULT_MODEL, loadOnnxEmbedder, type OnnxEmbedder } from "@minutebook/models";
import { open } from "lmdb";

/** The default model, with its questions cached in `folder`, since training asks the same ones many times. */
export async function cachedEmbedder(folder: string): Promise<OnnxEmbedder> {
  const model = await loadOnnxEmbedder(DEFAULT_MODEL);
  const cache = open<Buffer, string>({ path: join(folder, "question-vectors"), encoding: "binary", noSync: true });
  const vectorOf = async (question: string): Promise<Float32Array> => {
    const known = cache.get(bodyDigest(question));
    if (known) return new Float32Array(Uint8Array.from(known).buffer);
    const [vector] = (await model.embed([question], "query")) as [Float32Array];
    cache.putSync(bodyDigest(question), Buffer.from(vector.slice().buffer));
    return vector;
  };
  return {
    ...model,
    embed: (texts, purpose) => (purpose === "query" ? Promise.all(texts.map(vectorOf)) : model.embed(texts, purpose)),
    close: () => model.close().then(() => cache.close()),
  };
}

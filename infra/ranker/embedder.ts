import { join } from "node:path";
import { deserialize, serialize } from "node:v8";
import { bodyDigest } from "@minutebook/core";
import { DEFAULT_MODEL, type Encoding, loadOnnxEmbedder, type OnnxEmbedder } from "@minutebook/models";
import { open } from "lmdb";

/** The default model, with its questions cached in `folder`, since training asks the same ones many times. */
export async function cachedEmbedder(folder: string): Promise<OnnxEmbedder> {
  const model = await loadOnnxEmbedder(DEFAULT_MODEL);
  const cache = open<Buffer, string>({ path: join(folder, "questions"), encoding: "binary", noSync: true });
  const encodingOf = async (question: string): Promise<Encoding> => {
    const known = cache.get(bodyDigest(question));
    if (known) return deserialize(known);
    const [encoding] = (await model.embedTokens([question], "query")) as [Encoding];
    cache.putSync(bodyDigest(question), serialize(encoding));
    return encoding;
  };
  return {
    ...model,
    embedTokens: (texts, purpose) =>
      purpose === "query" ? Promise.all(texts.map(encodingOf)) : model.embedTokens(texts, purpose),
    close: () => model.close().then(() => cache.close()),
  };
}

import { createHash } from "node:crypto";

/** Makes a transcript shorter. It is also given its own output, since summaries get summarised. */
export interface Compressor {
  name: string;
  /** Change it with the prompt, the model or the code. A certificate falls when its compressor's version changes. */
  version: string;
  /** Whether each line of its input starts with the message's seq, as `[12] ` or `[12 re 9] `. */
  cites?: boolean;
  compress(text: string, signal: AbortSignal): string | Promise<string>;
}

export function versionOf(parts: readonly (string | Buffer)[]): string {
  const hash = createHash("sha256");
  for (const part of parts) hash.update(`${part.length}:`).update(part);
  return hash.digest("hex").slice(0, 16);
}

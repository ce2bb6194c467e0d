import type { ErasureRequest } from "@minutebook/core";
import type { SystemEntry } from "../system-space.js";

/** The note of an erasure over many spaces, from which any node can finish it. */
export interface ErasureJob {
  id: string;
  request: ErasureRequest;
  spaces: string[];
  key?: string;
}

export function jobsOf(entries: readonly SystemEntry[]): ErasureJob[] {
  return entries.map(({ id, fields, text, key }) => ({ id, request: fields, spaces: JSON.parse(text), key }));
}

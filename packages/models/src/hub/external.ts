import { createReadStream } from "node:fs";
import { basename } from "node:path";
import { MinutebookError, quote } from "@minutebook/core";

/** A tensor's `external_data` entry in protobuf: the key "location", then the tag of its value. */
const LOCATION = Buffer.from("\n\blocation\x12", "latin1");
const ENTRY_BYTES = LOCATION.length + 128;

/**
 * The files in which an ONNX model keeps its tensors, such as `model.onnx_data`, relative to its folder. Most have
 * none. They are searched for, since parsing would hold up to 2 GB in memory.
 */
export async function externalFilesOf(weights: string): Promise<string[]> {
  const names = new Set<string>();
  let bytes = Buffer.alloc(0);
  for await (const chunk of createReadStream(weights)) {
    bytes = Buffer.concat([bytes.subarray(-ENTRY_BYTES), chunk]);
    for (let at = bytes.indexOf(LOCATION); at >= 0; at = bytes.indexOf(LOCATION, at + 1)) {
      const [start, length = Infinity] = [at + LOCATION.length + 1, bytes[at + LOCATION.length]];
      if (length < 128 && start + length <= bytes.length) names.add(bytes.toString("utf8", start, start + length));
    }
  }
  for (const name of names) {
    if (name.split("/").every((part) => /^[^\\\0]+$/.test(part) && part !== "..")) continue;
    throw new MinutebookError("unavailable", `${basename(weights)} names a file outside its folder, ${quote(name)}`);
  }
  return [...names].sort();
}

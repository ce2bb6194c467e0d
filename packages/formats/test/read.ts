import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32, deflateRawSync } from "node:zlib";
import { scratch } from "../../../test/support/needs.js";
import { openChats } from "../src/index.js";

export const fixture = (name) => join(import.meta.dirname, "../fixtures", name);

export function saved(content, name = "chat") {
  const path = join(scratch(), name);
  writeFileSync(path, content);
  return path;
}

/** The first chat at a path, with its messages (less their `type`) and their lines. */
export async function read(path, options) {
  const { chats, close } = await openChats(path, options);
  const [rows, lines] = [[], []];
  for await (const item of chats[0].items()) {
    const { type: _, ...row } = item.message;
    rows.push(row);
    lines.push(item.where.line);
  }
  close();
  return { ...chats[0], rows, lines };
}

export const rowsOf = async (content, options) => (await read(saved(content), options)).rows;
export const jsonl = (...rows) => rows.map((row) => JSON.stringify(row)).join("\n");

/** A zip archive of `[name, content, declaredSize?]`. */
export function zip(files) {
  const [bodies, directory] = [[], []];
  const u16 = (...values) => Buffer.from(Uint16Array.from(values).buffer);
  const u32 = (...values) => Buffer.from(Uint32Array.from(values).buffer);
  let offset = 0;
  for (const [path, content, size] of files) {
    const [name, data] = [Buffer.from(path), Buffer.from(content)];
    const packed = deflateRawSync(data);
    const shared = [u16(20, 0, 8, 0, 33), u32(crc32(data), packed.length, size ?? data.length), u16(name.length, 0)];
    directory.push(u32(0x02014b50), u16(20), ...shared, u16(0, 0, 0), u32(0, offset), name);
    bodies.push(Buffer.concat([u32(0x04034b50), ...shared, name, packed]));
    offset += bodies.at(-1).length;
  }
  const listing = Buffer.concat(directory);
  const end = [u32(0x06054b50), u16(0, 0, files.length, files.length), u32(listing.length, offset), u16(0)];
  return Buffer.concat([...bodies, listing, ...end]);
}

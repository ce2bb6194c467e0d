/** A whole number from 0 to 2^48, or any well-formed string. `Infinity` sorts after all else, to end a scan. */
export type KeyPart = number | string;
export type Key = readonly KeyPart[];

const STRING = 0x10;
const END = 0xff;

/**
 * Keys that sort part by part. LMDB's own encoding cannot hold a NUL, and users' ids may.
 * A number is its length and then its big-endian bytes. A string is its UTF-8 bytes, each plus one, and then a zero.
 */
export const keyEncoder = {
  writeKey(key: Key | Uint8Array | undefined, target: Buffer, start: number): number {
    if (key === undefined) return start;
    if (key instanceof Uint8Array) {
      target.set(key, start);
      return start + key.length;
    }
    let at = start;
    // Keys are arrays of several kinds, so an iterator here would be allocated for every row.
    for (let index = 0; index < key.length; index++) {
      const part = key[index] as KeyPart;
      at = typeof part === "string" ? writeString(part, target, at) : writeNumber(part, target, at);
    }
    return at;
  },

  readKey(source: Buffer, start: number, end: number): Key {
    const key: KeyPart[] = [];
    for (let at = start; at < end; ) {
      const tag = source[at++] as number;
      if (tag === STRING) {
        const bytes = Buffer.from(source.subarray(at, source.indexOf(0, at)).map((byte) => byte - 1));
        key.push(bytes.toString("utf8"));
        at += bytes.length + 1;
      } else {
        let value = 0;
        for (const last = at + tag; at < last; at++) value = value * 256 + (source[at] as number);
        key.push(value);
      }
    }
    return key;
  },
};

function writeNumber(value: number, target: Buffer, start: number): number {
  if (value === Number.POSITIVE_INFINITY) {
    target[start] = END;
    return start + 1;
  }
  if (value < 2 ** 30) {
    const length = value < 2 ** 8 ? 1 : value < 2 ** 16 ? 2 : value < 2 ** 24 ? 3 : 4;
    target[start] = length;
    for (let at = start + length, rest = value; at > start; at--, rest >>= 8) target[at] = rest & 255;
    return start + length + 1;
  }
  let length = 1;
  for (let bound = 256; value >= bound; bound *= 256) length++;
  target[start] = length;
  for (let at = start + length, rest = value; at > start; at--, rest = Math.floor(rest / 256)) target[at] = rest % 256;
  return start + length + 1;
}

function writeString(text: string, target: Buffer, start: number): number {
  let at = start;
  target[at++] = STRING;
  for (let index = 0; index < text.length; index++) {
    const unit = text.charCodeAt(index);
    if (unit >= 0x80) {
      for (const byte of Buffer.from(text.slice(index))) target[at++] = byte + 1;
      break;
    }
    target[at++] = unit + 1;
  }
  target[at++] = 0;
  return at;
}

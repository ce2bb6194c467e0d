import { crc32c, decodeRecords, errorOf, type WireRecord } from "./kafkajs.js";

// Where the fields of a fetch response lie: from its start, and then from the end of its topic's name.
const [TOPIC_COUNT, TOPIC_NAME] = [4, 8];
const [ERROR, HIGH_WATERMARK, LOG_START, ABORTED_COUNT, BATCHES] = [8, 10, 26, 34, 42];
// The fixed fields of a record batch, by their distance from its start.
const LENGTH = 8;
const FRAME = 12;
const CRC = 17;
const CHECKED = 21;
const LAST_OFFSET_DELTA = 23;
const MAX_TIMESTAMP = 35;
const RECORDS = 61;

/** What one produce request stored. It is replicated, and fetched, whole; compaction only thins it. */
export interface Batch {
  first: number;
  last: number;
  timeMs: number;
  bytes: Buffer;
}

export interface Fetched {
  /** The offset that the next replicated record will have. */
  next: number;
  /** Above 0 once records have been deleted. */
  start: number;
  /** The first may begin before the offset that was asked for. */
  batches: Batch[];
}

/** Undefined if they cannot be read: the batch is damaged, or compressed with something other than gzip. */
export function recordsOf({ bytes }: Batch): Promise<WireRecord[] | undefined> {
  return decodeRecords(bytes).catch(() => undefined);
}

export function isIntact({ bytes }: Batch): boolean {
  return crc32c(bytes.subarray(CHECKED)) === bytes.readUInt32BE(CRC);
}

/** Version 5 of the response, for one partition. */
export function decodeFetched(payload: Buffer): Fetched {
  if (payload.readInt32BE(TOPIC_COUNT) === 0) throw new Error("a broker's quota held the records back");
  const answer = payload.subarray(TOPIC_NAME + 2 + payload.readInt16BE(TOPIC_NAME));
  if (answer.readInt16BE(ERROR) !== 0) throw errorOf(answer.readInt16BE(ERROR));
  const [next, start] = [Number(answer.readBigInt64BE(HIGH_WATERMARK)), Number(answer.readBigInt64BE(LOG_START))];
  const abortedBytes = Math.max(answer.readInt32BE(ABORTED_COUNT), 0) * 16;
  return { next, start, batches: [...split(answer.subarray(BATCHES + abortedBytes))] };
}

function* split(records: Buffer): Generator<Batch> {
  for (let rest = records; rest.length >= RECORDS; ) {
    const size = FRAME + rest.readInt32BE(LENGTH);
    // The broker cuts the last one short at the size that was asked for.
    if (size > rest.length || size < RECORDS) return;
    const first = Number(rest.readBigInt64BE());
    const last = first + rest.readInt32BE(LAST_OFFSET_DELTA);
    yield { first, last, timeMs: Number(rest.readBigInt64BE(MAX_TIMESTAMP)), bytes: rest.subarray(0, size) };
    rest = rest.subarray(size);
  }
}

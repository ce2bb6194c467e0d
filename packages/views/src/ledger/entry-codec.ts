// Every append writes an entry, and a recall reads hundreds, so the usual fields are binary and only the rare ones JSON.
import { type Entry, EVENT_TYPES, type EventType, PUBLIC } from "@minutebook/core";
import type { Codec } from "../runtime/table.js";

/** Where each field starts. The text is the id, the lane and the JSON, and the two lengths count its characters. */
const AT = { seq: 0, recordedAtMs: 4, timeMs: 12, type: 20, rules: 21, laneLength: 22, idLength: 23, text: 25 };

export const entryCodec: Codec<Entry> = {
  encode({ seq, id, type, rules, recordedAtMs, timeMs, scope, chain, lane = "", erasedAt, statedBy }) {
    const hasMore = scope.length > 0 || chain || erasedAt || statedBy;
    const text = id + lane + (hasMore ? JSON.stringify({ scope, chain, erasedAt, statedBy }) : "");
    const bytes = Buffer.allocUnsafe(AT.text + Buffer.byteLength(text));
    bytes.writeUInt32LE(seq, AT.seq);
    bytes.writeDoubleLE(recordedAtMs, AT.recordedAtMs);
    bytes.writeDoubleLE(timeMs, AT.timeMs);
    bytes[AT.type] = EVENT_TYPES.indexOf(type);
    bytes[AT.rules] = rules;
    bytes[AT.laneLength] = lane.length;
    bytes.writeUInt16LE(id.length, AT.idLength);
    bytes.write(text, AT.text);
    return bytes;
  },

  decode(bytes) {
    const text = bytes.toString("utf8", AT.text);
    const idEnd = bytes.readUInt16LE(AT.idLength);
    const laneEnd = idEnd + (bytes[AT.laneLength] as number);
    const entry: Entry = {
      seq: bytes.readUInt32LE(AT.seq),
      id: text.slice(0, idEnd),
      type: EVENT_TYPES[bytes[AT.type] as number] as EventType,
      rules: bytes[AT.rules] as number,
      recordedAtMs: bytes.readDoubleLE(AT.recordedAtMs),
      timeMs: bytes.readDoubleLE(AT.timeMs),
      scope: PUBLIC,
      chain: undefined,
      lane: text.slice(idEnd, laneEnd) || undefined,
    };
    return laneEnd < text.length ? Object.assign(entry, JSON.parse(text.slice(laneEnd))) : entry;
  },
};

/*
 * "Go ahead" in a private chat, then "hold it" in the group. A Writer that reads the group is shown no private record,
 * since it might quote one. So it is asked about those afterwards, when its words are fixed and it can only add links.
 */
import { confidenceSchema, type Entry, membersOf, toIso } from "@minutebook/core";
import {
  collect,
  Lens,
  latestRecords,
  maskRecord,
  recordRow,
  recordsSharingWords,
  type SpaceView,
} from "@minutebook/views";
import { latestOf, linkBetween, type ValidRecord, type Writer, type WriterWindow } from "@minutebook/writer";
import { storedOf } from "./window.js";

/** Of the latest records, and of those that share words, so many are looked through for so many private ones. */
const SEARCHED = 300;
const COMPARED = 16;
const MOST_LINKS = 4;

/** Adds to each record its links to what its source may see, and the window's audience may not. */
export async function linkToPrivate(
  space: SpaceView,
  { messages, roster }: WriterWindow,
  records: readonly ValidRecord[],
  writer: Writer,
  signal: AbortSignal,
): Promise<void> {
  if (!writer.compare || !messages[0]) return;
  const shared = new Lens(space, { audience: membersOf(messages[0]) ?? "everyone" });
  for (const record of records) {
    signal.throwIfAborted();
    const own = new Lens(space, { audience: [record.source] });
    const isPrivate = (entry: Entry): boolean => !shared.sees(entry) && own.serves(entry);
    const found = [latestRecords(own, SEARCHED), recordsSharingWords(own, record.text)].flatMap((entries) =>
      collect(entries, SEARCHED, (each) => each)
        .filter(isPrivate)
        .slice(0, COMPARED),
    );
    const others = [...new Set(found.map(({ seq }) => seq))].flatMap((seq) => recordRow(own, own.entry(seq)) ?? []);
    if (others.length === 0) continue;
    const stored = storedOf(own, isPrivate, []);
    const version = { ...record, said: latestOf(messages.filter(({ id }) => record.statedBy.includes(id))) };
    const { owner, source, text, kind, subject, supports } = record;
    const written = { owner, source, text, kind, subject, supports: [...supports], time: toIso(version.said.timeMs) };
    const comparisons = await writer.compare(written, others.map(maskRecord), signal);
    for (const { target, isSure, confidence } of comparisons.slice(0, MOST_LINKS)) {
      const other = stored.record(target);
      if (!other || stored.isKeptApart(target, text)) continue;
      const finding = { target, isSure, confidence: confidenceSchema.parse(confidence) };
      record.links.push(linkBetween(version, other, finding, roster));
    }
  }
}

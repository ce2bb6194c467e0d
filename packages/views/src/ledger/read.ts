import { type Entry, type Envelope, type Header, present } from "@minutebook/core";
import type { View } from "../runtime/table.js";
import { entries, envelopes, seqById } from "./tables.js";

export function entryAt(view: View, seq: number): Entry {
  return present(view.get(entries, [seq]), "an event");
}

export function entryById(view: View, id: string): Entry | undefined {
  const seq = view.get(seqById, [id]);
  return seq === undefined ? undefined : entryAt(view, seq);
}

/** For an id that the accept rule has already resolved. */
export function seqOf(view: View, id: string): number {
  return present(view.get(seqById, [id]), "an id");
}

export function envelopeAt(view: View, seq: number): Envelope {
  return present(view.get(envelopes, [seq]), "an event");
}

export function headerAt(view: View, seq: number): Header {
  return JSON.parse(envelopeAt(view, seq).header) as Header;
}

/** The seqs that the event at `seq` erases, if it is an erasure. */
export function erasedBy(view: View, seq: number): number[] {
  const header = entryAt(view, seq).type === "erasure" ? headerAt(view, seq) : undefined;
  return header?.type === "erasure" ? header.ids.map((id) => seqOf(view, id)) : [];
}

/** The last seq that had been recorded by a time. */
export function positionAt(view: View, head: number, timeMs: number): number {
  let [low, high] = [0, head];
  while (low < high) {
    const middle = Math.ceil((low + high) / 2);
    if (entryAt(view, middle).recordedAtMs <= timeMs) low = middle;
    else high = middle - 1;
  }
  return low;
}

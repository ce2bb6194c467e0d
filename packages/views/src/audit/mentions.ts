import { setImmediate } from "node:timers/promises";
import type { Mention, Person, StoredEvent } from "@minutebook/core";
import type { Lens } from "../runtime/lens.js";
import { itemOf } from "./items.js";
import { nameTest, stringsIn, withParts } from "./names.js";

const EVENTS_A_TURN = 2000;

export interface Traces {
  /** The ids of what goes. */
  toErase: ReadonlySet<string>;
  person?: Person;
  /** The other speakers whom an alias ties to the person. */
  claimed: readonly string[];
  /** The seqs of others' quotations. */
  quoting: ReadonlySet<number>;
}

/** What would stay although it repeats, answers or cites what is erased, or names the person. The operator decides. */
export async function mentionsOf(lens: Lens, { toErase, person, claimed, quoting }: Traces): Promise<Mention[]> {
  const names = person?.names ?? [];
  const isNamedIn = nameTest(withParts(names));
  const howOf = (event: StoredEvent): Mention["how"] | undefined => {
    const { seq, id, type, recordedAt, key, requires, ...fields } = event;
    if (quoting.has(seq)) return "quotes";
    if (event.type === "message" && claimed.includes(event.speaker)) return "alias";
    const words = { ...fields, audience: undefined, speaker: undefined, speakerName: undefined };
    if (names.length > 0 && [...stringsIn(words)].some(isNamedIn)) return "names";
    if (event.type === "verdict") {
      const refs = [event.supports, ...(event.alternatives ?? []), (event.basedOn ?? []).map((id) => ({ id }))].flat();
      return refs.some((ref) => "id" in ref && toErase.has(ref.id)) ? "cites" : undefined;
    }
    if (event.type !== "message") return undefined;
    if (event.replyTo !== undefined && toErase.has(event.replyTo)) return "replies";
    return event.audience?.some((member) => names.includes(member)) ? "audience" : undefined;
  };
  const mentions: Mention[] = [];
  for (let seq = 1; seq <= lens.position; seq++) {
    const entry = lens.entry(seq);
    const event = toErase.has(entry.id) ? undefined : lens.event(entry);
    const how = event && howOf(event);
    if (how) mentions.push({ ...itemOf(lens, entry), how });
    if (seq % EVENTS_A_TURN === 0) await setImmediate();
  }
  return mentions;
}

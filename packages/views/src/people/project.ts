import { bodyDigest, type Entry, GROUP, membersOf } from "@minutebook/core";
import type { LedgerPart } from "../runtime/projection.js";
import type { Changes } from "../runtime/table.js";
import {
  ALL_KEY,
  type Appearance,
  appearanceSeqs,
  appearances,
  audiences,
  audiencesOf,
  lastSeen,
  PUBLIC_KEY,
} from "./tables.js";

/** Keeps who takes part, under which names, and who belongs to each audience. */
export const peopleProjection: LedgerPart = {
  name: "people",
  version: 2,
  fold({ entry, header, event }, changes) {
    const audience = "audienceId" in header ? header.audienceId : undefined;
    if (audience && (event?.type === "message" || event?.type === "verdict") && !changes.get(audiences, [audience])) {
      const members = membersOf(event) ?? [];
      changes.put(audiences, [audience], members);
      for (const member of members) audiencesOf.add(changes, [bodyDigest(member)], entry.seq);
    }
    if (event?.type === "message") {
      noteIfNew(changes, entry, { id: event.speaker, name: event.speakerName, how: "spoke" });
    } else if (event?.type === "record" && event.owner !== GROUP) {
      noteIfNew(changes, entry, { id: event.owner, how: "discussed" });
    } else if (event?.type === "alias") {
      note(changes, entry, { id: event.speaker, name: event.name, how: "alias" });
    }
  },
};

function noteIfNew(changes: Changes, entry: Entry, appearance: Appearance): void {
  const scope = entry.scope.length > 1 ? bodyDigest(entry.scope.join()) : (entry.scope[0] ?? "");
  // That someone who has spoken there is also discussed is no news.
  if (appearance.how === "discussed" && changes.get(lastSeen, [appearance.id, "spoke", scope]) !== undefined) return;
  const known = changes.get(lastSeen, [appearance.id, appearance.how, scope]);
  if (known !== undefined && (appearance.name ?? known) === known) return;
  changes.put(lastSeen, [appearance.id, appearance.how, scope], appearance.name ?? "");
  note(changes, entry, appearance);
}

function note(changes: Changes, { seq, scope }: Entry, appearance: Appearance): void {
  for (const key of [ALL_KEY, scope[0] ?? PUBLIC_KEY]) appearanceSeqs.add(changes, [key], seq);
  changes.put(appearances, [seq], appearance);
}

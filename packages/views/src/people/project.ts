import { bodyDigest, type Entry, GROUP, membersOf } from "@minutebook/core";
import type { LedgerPart } from "../runtime/projection.js";
import type { Changes } from "../runtime/table.js";
import {
  ALL_KEY,
  audiences,
  audiencesOf,
  lastSeen,
  PUBLIC_KEY,
  type Sighting,
  sightingSeqs,
  sightings,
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

function noteIfNew(changes: Changes, entry: Entry, sighting: Sighting): void {
  const scope = entry.scope.length > 1 ? bodyDigest(entry.scope.join()) : (entry.scope[0] ?? "");
  // That someone who has spoken there is also discussed is no news.
  if (sighting.how === "discussed" && changes.get(lastSeen, [sighting.id, "spoke", scope]) !== undefined) return;
  const known = changes.get(lastSeen, [sighting.id, sighting.how, scope]);
  if (known !== undefined && (sighting.name ?? known) === known) return;
  changes.put(lastSeen, [sighting.id, sighting.how, scope], sighting.name ?? "");
  note(changes, entry, sighting);
}

function note(changes: Changes, { seq, scope }: Entry, sighting: Sighting): void {
  for (const key of [ALL_KEY, scope[0] ?? PUBLIC_KEY]) sightingSeqs.add(changes, [key], seq);
  changes.put(sightings, [seq], sighting);
}

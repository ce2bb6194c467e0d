import { bodyDigest } from "@minutebook/core";
import { headerAt } from "../ledger/read.js";
import type { Lens } from "../runtime/lens.js";
import type { Changes } from "../runtime/table.js";
import { audiences, audiencesOf } from "./tables.js";

export function noteAudience(changes: Changes, id: string, seq: number, members: string[]): void {
  changes.put(audiences, [id], members);
  for (const member of members) audiencesOf.add(changes, [bodyDigest(member)], seq);
}

/**
 * The audiences that hold all of a lens's viewers, among the `most` newest of the viewer who is in the fewest. A space
 * may have thousands of audiences, and an assistant may be in all of them.
 */
export function sharedAudiences(lens: Lens, most = Infinity): string[] {
  const { view, position, viewers = [] } = lens;
  const [fewest] = viewers
    .map((viewer): [string] => [bodyDigest(viewer)])
    .map((key) => ({ key, count: audiencesOf.count(view, key, position) }))
    .sort((a, b) => a.count - b.count);
  const shared: string[] = [];
  let left = most;
  for (const { seq } of fewest ? audiencesOf.backwards(view, fewest.key, { through: position }) : []) {
    if (left-- === 0) break;
    const { audienceId } = headerAt(view, seq) as { audienceId: string };
    if (lens.admits([audienceId])) shared.push(audienceId);
  }
  return shared;
}

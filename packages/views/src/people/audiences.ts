import { bodyDigest } from "@minutebook/core";
import { headerAt } from "../ledger/read.js";
import type { Lens } from "../runtime/lens.js";
import { first } from "../runtime/page.js";
import { audiencesOf } from "./tables.js";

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
  const newest = fewest ? first(audiencesOf.backwards(view, fewest.key, { through: position }), most) : [];
  const ids = Array.from(newest, ({ seq }) => (headerAt(view, seq) as { audienceId: string }).audienceId);
  return ids.filter((id) => lens.admits([id]));
}

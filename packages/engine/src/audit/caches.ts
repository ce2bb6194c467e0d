import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { erasedSeqs, Vectors } from "@minutebook/views";
import type { Replica } from "../replica.js";

/** Where `verify` replays. Only a system that cannot unlink an open file ever leaves something there. */
export const SCRATCH_FOLDER = "scratch";

/** Removes what came from erased events from the files beside the log and the views, whichever embedder is in use. */
export async function clearCaches(data: string, { log, views }: Replica, spaces: readonly string[]): Promise<void> {
  rmSync(join(data, SCRATCH_FOLDER), { recursive: true, force: true });
  const folder = join(data, "vectors");
  if (!existsSync(folder)) return;
  const erased = new Map(spaces.map((name) => [name, erasedSeqs(views.evenIfHalted(name))]));
  const vectors = new Vectors(folder, log.identity);
  try {
    await vectors.erase(erased);
  } finally {
    await vectors.close();
  }
}

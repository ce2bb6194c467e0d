import { MinutebookError, type SpaceStatus } from "@minutebook/core";
import { failedRanges, Lens, outdatedCertificate, unreadInPass, unreadLanes } from "@minutebook/views";
import { latestRows } from "./cluster/stale.js";
import type { Place } from "./engine.js";
import { latestPass } from "./writing/passes.js";

const RENEW = 'Run "minutebook certify", then "minutebook consolidate".';

export async function spaceStatus(place: Place): Promise<SpaceStatus> {
  const { engine, participant } = place;
  const { rows: space, mark } = await latestRows(place);
  const lens = new Lens(space, { viewer: participant });
  const isSeen = ({ through }: { through: number }): boolean => lens.sees(lens.entry(through));
  const failed = [...failedRanges(space)].filter(isSeen).map(({ after, through, run }) => {
    const entry = lens.entry(run);
    return { id: entry.id, after, through, error: lens.eventOf("writer_run", entry)?.error ?? "" };
  });
  const lag = [...unreadLanes(space)].filter(isSeen).reduce((sum, { unread }) => sum + unread, 0);
  const pass = latestPass(space);
  const left = (pass ? [...unreadInPass(space, pass)] : []).filter(isSeen).reduce((sum, { unread }) => sum + unread, 0);
  const deriving = pass && left > 0 && { deriving: { pass: pass.number, writer: pass.writer, lag: left } };
  const outdated = outdatedCertificate(lens);
  return {
    head: space.row.head,
    writer: {
      name: engine.writing?.name ?? "none",
      lag,
      failed: failed.sort((a, b) => a.through - b.through),
      ...deriving,
    },
    embedder: engine.embedding?.status(space) ?? { name: "none", lag: 0 },
    ...(outdated && { outdatedCertificate: { id: outdated.id, remedy: RENEW } }),
    ...mark,
  };
}

/** The Writer goes first, since the embedder also has its records to do. */
export async function settled({ engine, space }: Place): Promise<void> {
  await engine.expiry.flush(space);
  await engine.writing?.scheduler.settle(space, (await engine.replica.fresh(space)).row.head);
  await engine.consolidating?.settle(space, (await engine.replica.fresh(space)).row.head);
  await engine.embedding?.settle(space, (await engine.replica.fresh(space)).row.head);
}

export async function retryFailed({ engine, space }: Place): Promise<{ retried: number; failed: number }> {
  if (!engine.writing)
    throw new MinutebookError("invalid", "There is no Writer to retry with. Open the book with one.");
  return engine.writing.job.retry(space, engine.stopping);
}

import { MinutebookError, type SpaceStatus } from "@minutebook/core";
import { failedRanges, Lens, outdatedCertificate, type SpaceView, unreadInPass, unreadLanes } from "@minutebook/views";
import type { SpaceHandle } from "./handle.js";
import { projectionStatus } from "./projections/read.js";
import { latestPass } from "./writing/passes.js";

type Handle = SpaceHandle<"projections" | "projecting" | "writing" | "consolidating" | "embedding">;

const RENEW = 'Run "minutebook certify", then "minutebook consolidate".';

export async function spaceStatus(handle: Handle): Promise<SpaceStatus> {
  const { rows, mark } = await handle.readLatest();
  return { ...statusFrom(handle, rows), ...mark };
}

export function statusFrom(handle: Handle, space: SpaceView): SpaceStatus {
  const { services, participant } = handle;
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
      name: services.writing?.name ?? "none",
      lag,
      failed: failed.sort((a, b) => a.through - b.through),
      ...deriving,
    },
    embedder: services.embedding?.status(space) ?? { name: "none", lag: 0 },
    ...projectionStatus(handle, space),
    ...(outdated && { outdatedCertificate: { id: outdated.id, remedy: RENEW } }),
  };
}

/** The Writer goes first, since the embedder also has its records to do. */
export async function settled(handle: Handle): Promise<void> {
  try {
    await settleEach(handle);
  } catch (error) {
    // Closing takes the store from under a wait, at whatever step that has reached.
    if (error instanceof MinutebookError || !handle.services.stopping.aborted) throw error;
    throw new MinutebookError("unavailable", "The book was closed before it had settled. Open it again.", {
      cause: error,
    });
  }
}

async function settleEach(handle: Handle): Promise<void> {
  const { services, space } = handle;
  await handle.flushExpiries();
  await services.writing?.scheduler.settle(space, (await handle.fresh()).row.head);
  await services.consolidating?.settle(space, (await handle.fresh()).row.head);
  await services.projecting?.settle(space, (await handle.fresh()).row.head);
  await services.embedding?.settle(space, (await handle.fresh()).row.head);
}

export async function retryFailed(handle: Handle): Promise<{ retried: number; failed: number }> {
  const { services, space } = handle;
  if (!services.writing)
    throw new MinutebookError("invalid", "There is no Writer to retry with. Open the book with one.");
  return services.writing.job.retry(space, services.stopping);
}

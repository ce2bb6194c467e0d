import { type BundleHead, MinutebookError, quote, textOfCommit } from "@minutebook/core";
import { commitOffsets, digestOf, headAtOffset, Lens } from "@minutebook/views";
import type { SpaceHandle } from "../handle.js";
import { asTask, type TaskBook } from "../tenants/handle.js";
import { checkpointAt } from "./signing.js";

const COMMITS_A_PAGE = 10_000;

/** The accepted commits of a space as the log holds them, less the erased bodies, after a line that signs for them. */
export async function* exportSpace(handle: SpaceHandle<"eraser" | "replica" | "tasks">): AsyncGenerator<Buffer> {
  const { services, space } = handle;
  services.replica.shard.partitionOf(space);
  await services.eraser.attend();
  const { head, offsets } = await asTask(handle, { bundleHead }, space);
  yield Buffer.from(`${JSON.stringify(head)}\n`);
  for (let done = 0; done < offsets.length; ) {
    const page = { space, size: head.checkpoint.size, offsets: offsets.slice(done, done + COMMITS_A_PAGE) };
    const commits = await asTask(handle, { bundlePage }, page);
    done += commits.length;
    yield Buffer.from(`${commits.join("\n")}\n`);
  }
}

export async function bundleHead(
  { services }: TaskBook,
  space: string,
): Promise<{ head: BundleHead; offsets: number[] }> {
  const rows = await services.replica.fresh(space);
  if (rows.row.head === 0) throw new MinutebookError("not_found", `Space ${quote(space)} has no events to export.`);
  const lens = new Lens(rows);
  const [offsets, checkpoint] = [commitOffsets(rows), checkpointAt(services, lens)];
  return { head: { kind: "minutebook-bundle-1", space, digest: await digestOf(lens), checkpoint }, offsets };
}

/** The first of the commits at `offsets`, as many as one read of the log gives, as they stood at seq `size`. */
export async function bundlePage(
  { services: { replica } }: TaskBook,
  { space, size, offsets }: { space: string; size: number; offsets: number[] },
): Promise<string[]> {
  const [first = 0] = offsets;
  const read = await replica.log.read(replica.log.partitionOf(space), first - 1);
  const found = new Map(read.map(({ position, commit }) => [position.offset, commit]));
  const rows = await replica.fresh(space);
  const lens = new Lens(rows);
  let seq = headAtOffset(rows, first - 1);
  const last = Math.max(first, read.at(-1)?.position.offset ?? 0);
  return offsets
    .filter((offset) => offset <= last)
    .map((offset) => {
      const commit = found.get(offset);
      if (!commit) throw new MinutebookError("corrupt", `The log has lost commit ${offset}. Run "minutebook verify".`);
      const events = commit.events.map(({ header, body }) => {
        const { erasedAt } = lens.entry(++seq);
        if (erasedAt !== undefined && erasedAt <= size) return { header, body: null };
        if (body !== null && erasedAt === undefined) return { header, body };
        const message = `Event ${seq} has lost its body, through an erasure since the export began or through damage. Export again.`;
        throw new MinutebookError("unavailable", message);
      });
      return textOfCommit({ head: commit.head, events });
    });
}

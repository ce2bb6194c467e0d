import { type BundleHead, encodeCommit, type LogEntry, MinutebookError, quote } from "@minutebook/core";
import type { Log } from "@minutebook/log";
import { commitOffsets, digestOf, erasedSeqs, Lens } from "@minutebook/views";
import type { SpaceHandle } from "../handle.js";
import { checkpointAt } from "./proofs.js";

const NEWLINE = Buffer.from("\n");

/** The accepted commits of a space as the log holds them, less the erased bodies, after a line that signs for them. */
export async function* exportSpace(handle: SpaceHandle<"eraser" | "replica">): AsyncGenerator<Buffer> {
  const { services, space: name } = handle;
  await services.eraser.attend();
  const space = await handle.fresh();
  if (space.row.head === 0) throw new MinutebookError("not_found", `Space ${quote(name)} has no events to export.`);
  const lens = new Lens(space);
  // All that is needed of the views is read now, so that the reader may be slow.
  const [offsets, erased, checkpoint] = [commitOffsets(space), erasedSeqs(space), checkpointAt(services, lens)];
  const head: BundleHead = { kind: "minutebook-bundle-1", space: name, digest: await digestOf(lens), checkpoint };
  yield Buffer.from(`${JSON.stringify(head)}\n`);
  let seq = 0;
  for await (const { commit } of entriesAt(services.replica.log, name, offsets)) {
    const events = commit.events.map(({ header, body }) => {
      if (erased.has(++seq)) return { header, body: null };
      if (body !== null) return { header, body };
      const message = `The body of event ${seq} has left the log, through an erasure since the export began or through damage. Export again.`;
      throw new MinutebookError("unavailable", message);
    });
    yield Buffer.concat([encodeCommit({ head: commit.head, events }), NEWLINE]);
  }
}

async function* entriesAt(log: Log, space: string, offsets: readonly number[]): AsyncGenerator<LogEntry> {
  let page = new Map<number, LogEntry>();
  for (const offset of offsets) {
    if (!page.has(offset)) {
      const entries = await log.read(log.partitionOf(space), offset - 1);
      page = new Map(entries.map((entry) => [entry.position.offset, entry]));
    }
    const entry = page.get(offset);
    if (!entry) throw new MinutebookError("corrupt", `The log has lost commit ${offset}. Run "minutebook verify".`);
    yield entry;
  }
}

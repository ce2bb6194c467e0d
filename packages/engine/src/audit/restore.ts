import {
  bodyBytesOf,
  type Commit,
  commitBytes,
  departure,
  MinutebookError,
  quote,
  type Restoration,
  spaceNameSchema,
  type VerifyOptions,
  validate,
  verifyOptionsSchema,
} from "@minutebook/core";
import { digestOf, envelopeAt, Lens, type SpaceView, subtreesOf } from "@minutebook/views";
import type { Replica } from "../replica.js";
import { asTask, type BookHandle } from "../tenants/handle.js";
import { type Bundle, type BundleSource, commitsOf, withBundle } from "./bundle.js";
import { examineBundle } from "./verify-bundle.js";

/** Appended in one turn, which the embedded log makes one transaction. */
const GROUP_BYTES = 64_000_000;
/** A larger bundle takes longer to verify than a thread does to start. */
const SMALL_BYTES = 1_000_000;

/** Verifies a bundle, then appends its commits as they are. */
export function restore(book: BookHandle, source: BundleSource, options: VerifyOptions): Promise<Restoration> {
  const { replica, storage, committer, eraser } = book.services;
  return withBundle(source, async (bundle) => {
    const { space: name, checkpoint, digest } = bundle.head;
    book.handle(validate(spaceNameSchema, name, "The space of the bundle"));
    const input = { bundle, options: validate(verifyOptionsSchema, options, "Options") };
    const bytes = await asTask(book, { bytesToRestore }, input, bundle.bytes > SMALL_BYTES);
    const held = replica.views.evenIfHalted(name).row.bodyBytes;
    if (bytes > held) storage.admitBytes(name, bytes - held);
    const restored = await committer.exclusively(name, () => appendRest(replica, bundle));
    await eraser.attend();
    const space = await replica.fresh(name);
    const head = checkpoint.size;
    const isSame = !departure(checkpoint, subtreesOf(space.view), space.row.head);
    if (isSame && (await digestOf(new Lens(space, { asOf: head }))) === digest)
      return { space: name, head, restored, digest };
    const message = `Another process wrote to space ${quote(name)} during the restore, so it differs from the bundle. Stop that process, and restore into another store.`;
    throw new MinutebookError("conflict", message);
  });
}

/** What a quota would count of a bundle. Throws unless it verifies. */
export async function bytesToRestore(
  _: unknown,
  { bundle, options }: { bundle: Bundle; options: VerifyOptions },
): Promise<number> {
  const [fault] = (await examineBundle(bundle, options)).faults;
  if (fault) {
    const where = fault.seq === undefined ? "" : ` at event ${fault.seq}`;
    throw new MinutebookError("corrupt", `Nothing was restored: the bundle fails${where}. ${fault.message}`);
  }
  let bytes = 0;
  for await (const { commit } of commitsOf(bundle)) bytes += bodyBytesOf(commit);
  return bytes;
}

/** The space must be empty, or hold the bundle's beginning: an interrupted restore goes on where it stopped. */
async function appendRest(replica: Replica, bundle: Bundle): Promise<number> {
  const { log } = replica;
  const { space: name, checkpoint } = bundle.head;
  const partition = replica.shard.partitionOf(name);
  // Not `fresh`: half a restore may lack bodies whose erasure is in the other half.
  const held = await replica.spaceAt(name, { partition, offset: await log.end(partition) });
  if (held.row.head > checkpoint.size) throw occupied(held);
  let [seq, bytes] = [0, 0];
  const group: Commit[] = [];
  const flush = (): Promise<unknown> => {
    bytes = 0;
    return Promise.all(group.splice(0).map((commit) => log.append(name, commit)));
  };
  for await (const { commit } of commitsOf(bundle)) {
    if (seq < held.row.head) {
      for (const { header } of commit.events) {
        if (++seq > held.row.head || envelopeAt(held.view, seq).header !== header) throw occupied(held);
      }
      continue;
    }
    group.push(commit);
    bytes += commitBytes(commit);
    if (bytes >= GROUP_BYTES) await flush();
  }
  await flush();
  return checkpoint.size - held.row.head;
}

function occupied({ name }: SpaceView): MinutebookError {
  const message = `Nothing was restored: space ${quote(name)} holds events that the bundle does not. Restore into another store.`;
  return new MinutebookError("conflict", message);
}

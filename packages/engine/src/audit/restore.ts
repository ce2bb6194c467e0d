import {
  bodyBytesOf,
  type Commit,
  commitBytes,
  departure,
  MinutebookError,
  type Position,
  quote,
  type Restoration,
  spaceNameSchema,
  type VerifyOptions,
  validate,
} from "@minutebook/core";
import { digestOf, envelopeAt, Lens, type SpaceView, subtreesOf } from "@minutebook/views";
import type { BookServices } from "../handle.js";
import type { Replica } from "../replica.js";
import { Bundle, type BundleSource } from "./bundle.js";
import { examineBundle } from "./verify-bundle.js";

/** Appended in one turn, which the embedded log makes one transaction. */
const GROUP_BYTES = 64_000_000;

/** Verifies a bundle, then appends its commits as they are. `admit` throws if the caller may not open its space. */
export async function restore(
  services: BookServices<"committer" | "replica" | "eraser" | "storage">,
  source: BundleSource,
  options: VerifyOptions,
  admit: (space: string) => void,
): Promise<Restoration> {
  const bundle = await Bundle.open(source);
  try {
    const { space: name, checkpoint, digest } = bundle.head;
    admit(validate(spaceNameSchema, name, "The space of the bundle"));
    const [fault] = (await examineBundle(bundle, options)).faults;
    if (fault) {
      const where = fault.seq === undefined ? "" : ` at event ${fault.seq}`;
      throw new MinutebookError("corrupt", `Nothing was restored: the bundle fails${where}. ${fault.message}`);
    }
    const held = services.replica.views.evenIfHalted(name).row.bodyBytes;
    let bytes = 0;
    for await (const { commit } of bundle.commits()) bytes += bodyBytesOf(commit);
    if (bytes > held) services.storage.admitBytes(name, bytes - held);
    const restored = await services.committer.exclusively(name, () => appendRest(services.replica, bundle));
    await services.eraser.attend();
    const space = await services.replica.fresh(name);
    const head = checkpoint.size;
    const isSame = !departure(checkpoint, subtreesOf(space.view), space.row.head);
    if (isSame && (await digestOf(new Lens(space, { asOf: head }))) === digest)
      return { space: name, head, restored, digest };
    const message = `Another process wrote to space ${quote(name)} during the restore, so it differs from the bundle. Stop that process, and restore into another store.`;
    throw new MinutebookError("conflict", message);
  } finally {
    await bundle.close();
  }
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
  let group: Commit[] = [];
  const flush = async (): Promise<Position[]> => {
    const commits = group;
    [group, bytes] = [[], 0];
    return Promise.all(commits.map((commit) => log.append(name, commit)));
  };
  for await (const { commit } of bundle.commits()) {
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

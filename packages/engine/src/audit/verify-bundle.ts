import { tmpdir } from "node:os";
import {
  type Checkpoint,
  type Commit,
  commitBytes,
  departure,
  type Fault,
  LIMITS,
  type LogEntry,
  leafHash,
  nodeHash,
  type Subtrees,
  type Verification,
  type VerifyOptions,
  validate,
  verifyOptionsSchema,
} from "@minutebook/core";
import { commitOffsets, digestOf, Lens, type Replay, replayOf, type SpaceView, subtreesOf } from "@minutebook/views";
import { type Bundle, type BundleSource, commitsOf, withBundle } from "./bundle.js";
import { checkpointFault, conclude, eventAt, faultsOfReplay } from "./findings.js";
import { pinnedKey } from "./signing.js";

const FOLD_BYTES = 2_000_000;

interface Refused {
  fault: Fault;
  /** The last seq before the commit. What the replay holds past it is misnumbered. */
  after: number;
}

/**
 * Verifies an export. It needs no store. Without `publicKey` it shows only that the bundle agrees with itself.
 *
 * @example
 * const { ok, faults } = await verifyBundle("launch.bundle", { checkpoint: kept, publicKey });
 */
export function verifyBundle(source: BundleSource, options: VerifyOptions = {}): Promise<Verification> {
  return withBundle(source, (bundle) => examineBundle(bundle, options));
}

export async function examineBundle(bundle: Bundle, input: VerifyOptions): Promise<Verification> {
  const { checkpoint: kept, publicKey } = validate(verifyOptionsSchema, input, "Options");
  const { space: name, digest, checkpoint: own } = bundle.head;
  const pinned = kept || publicKey !== undefined ? pinnedKey(publicKey) : undefined;
  const { replay, fed: refused } = await replayOf(tmpdir(), (replay) => replayBundle(bundle, replay));
  try {
    const space = replay.space(name);
    const faults = await faultsOfReplay(replay, refused === undefined && space.row.head >= own.size);
    // The commit at which a space halts is refused too.
    if (refused && !faults.some(({ seq }) => seq === refused.fault.seq || space.row.halted)) faults.push(refused.fault);
    // A bundle of a restored store is signed by that store; a kept checkpoint then vouches for its beginning.
    const departures = [
      checkpointFault(replay, own, kept ? own.publicKey : (pinned ?? own.publicKey)),
      kept && checkpointFault(replay, kept, pinned as string),
    ];
    for (const fault of departures) {
      if (fault && (!refused || (fault.through ?? fault.seq ?? 0) <= refused.after)) faults.push(fault);
    }
    if (faults.length === 0 && (space.row.head > own.size || own.space !== name)) {
      faults.push({ kind: "checkpoint", ...eventAt(space, own.size + 1), message: "It was added after the signing." });
    }
    if (faults.length === 0 && (await digestOf(new Lens(space))) !== digest) {
      faults.push({ kind: "views", space: name, message: "The events do not give the digest in the first line." });
    }
    return conclude(replay, faults, { checkpoint: kept ?? own, pinned: pinned !== undefined });
  } finally {
    await replay.close();
  }
}

/** An export holds accepted commits of one space and nothing else, so it stops at the first other thing. */
async function replayBundle(bundle: Bundle, replay: Replay): Promise<Refused | undefined> {
  const name = bundle.head.space;
  let entries: LogEntry[] = [];
  let bytes = 0;
  const fold = (): Refused | undefined => {
    const before = replay.space(name).row.head;
    replay.fold(entries);
    const taken = new Set(commitOffsets(replay.space(name), (entries[0]?.position.offset ?? 1) - 1));
    let seq = before + 1;
    for (const { position, commit } of entries) {
      if (!taken.has(position.offset) || commitBytes(commit) > LIMITS.commitBytes) {
        const message = `The commit on line ${position.offset} of the bundle was changed, moved or cut short.`;
        const place = firstDeparture(bundle.head.checkpoint, replay.space(name), commit, seq);
        return { fault: { kind: "log", space: name, ...place, message }, after: seq - 1 };
      }
      seq += commit.events.length;
    }
    [entries, bytes] = [[], 0];
    return undefined;
  };
  for await (const { line, commit } of commitsOf(bundle)) {
    entries.push({ position: { partition: 0, offset: line }, commit });
    bytes += commitBytes(commit);
    const refused = bytes >= FOLD_BYTES ? fold() : undefined;
    if (refused) return refused;
  }
  return fold();
}

/** Where a commit that begins at `seq` parts from the checkpoint, had it been taken. */
function firstDeparture(
  checkpoint: Checkpoint,
  { view }: SpaceView,
  { events }: Commit,
  seq: number,
): Pick<Fault, "seq" | "through"> {
  const earlier = subtreesOf(view);
  const subtrees: Subtrees = (start, width) => {
    if (start + width < seq) return earlier(start, width);
    if (width === 1) return leafHash(events[start + 1 - seq]?.header ?? "");
    return nodeHash(subtrees(start, width / 2), subtrees(start + width / 2, width / 2));
  };
  const last = seq + events.length - 1;
  const stretch = departure(checkpoint, subtrees, last);
  if (!stretch || (stretch.seq > last && events.length === 0)) return { seq };
  const first = Math.max(seq, stretch.seq);
  return stretch.through > first ? { seq: first, through: stretch.through } : { seq: first };
}

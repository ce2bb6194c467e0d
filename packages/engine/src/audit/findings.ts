import {
  type Checkpoint,
  departure,
  type Fault,
  quote,
  rangeHash,
  signatureFault,
  type Verification,
} from "@minutebook/core";
import {
  erasedSeqs,
  eventsByType,
  firstMissing,
  Lens,
  type Replay,
  type SpaceView,
  subtreesOf,
} from "@minutebook/views";

const RANKS: readonly Fault["kind"][] = ["log", "checkpoint", "views", "check"];

/** What a replay shows by itself. `whole` is false if it stopped before the end, where an erasure may lie. */
export async function faultsOfReplay(replay: Replay, whole: boolean): Promise<Fault[]> {
  const faults: Fault[] = [];
  for (const name of replay.names()) for await (const fault of faultsIn(replay.space(name), whole)) faults.push(fault);
  return faults;
}

async function* faultsIn(space: SpaceView, whole: boolean): AsyncGenerator<Fault> {
  const { halted, head, gaps } = space.row;
  const missing = whole && firstMissing(space);
  if (halted?.isPurged) return;
  if (halted)
    yield { kind: "log", space: space.name, seq: halted.seq ?? head + 1, id: halted.id, message: halted.message };
  else if (missing)
    yield { kind: "log", ...eventAt(space, missing.seq), message: "Its body is gone, and no erasure names it." };
  else if (gaps) for (const { seq, message } of gaps) yield { kind: "views", ...eventAt(space, seq + 1), message };
  else if (whole && eventsByType.count(space.view, ["certificate"], head) > 0) {
    const { auditCompression } = await import("../compression/audit.js");
    for await (const { seq, message } of auditCompression(new Lens(space)))
      yield { kind: "check", ...eventAt(space, seq), message };
  }
}

export function checkpointFault(replay: Replay, checkpoint: Checkpoint, pinned: string): Fault | undefined {
  const forged = signatureFault(checkpoint, pinned);
  if (forged) return { kind: "checkpoint", space: checkpoint.space, message: `The checkpoint ${forged}.` };
  const space = replay.space(checkpoint.space);
  const { head } = space.row;
  const stretch = departure(checkpoint, subtreesOf(space.view), head);
  if (!stretch) return undefined;
  const { seq, through } = stretch;
  const signed = `the checkpoint of ${quote(checkpoint.signedAt)} covers ${checkpoint.size} events`;
  const message =
    through > head
      ? `History was cut short: it ends at seq ${head}, but ${signed}.`
      : `History was changed here: ${signed}, and has another hash for ${through > seq ? "these" : "this one"}.`;
  const place = through > seq ? { space: space.name, seq, through } : eventAt(space, seq);
  return { kind: "checkpoint", ...place, message };
}

export function eventAt(space: SpaceView, seq: number | undefined): Pick<Fault, "space" | "seq" | "id"> {
  const isHeld = seq !== undefined && Number.isInteger(seq) && seq >= 1 && seq <= space.row.head;
  return { space: space.name, seq, id: isHeld ? new Lens(space).entry(seq).id : undefined };
}

/** The verdict on a replay. Of the faults, those that name one event come before a stretch that holds it. */
export function conclude(
  replay: Replay,
  faults: Fault[],
  { rows = 0, checkpoint, pinned = true }: { rows?: number; checkpoint?: Checkpoint; pinned?: boolean },
): Verification {
  const endOf = ({ seq, through }: Fault): number => through ?? seq ?? Number.MAX_SAFE_INTEGER;
  faults.sort((a, b) => endOf(a) - endOf(b) || RANKS.indexOf(a.kind) - RANKS.indexOf(b.kind));
  const spaces = replay.names().map((name) => {
    const space = replay.space(name);
    const root = rangeHash(subtreesOf(space.view), 0, space.row.head).toString("hex");
    const { head, halted } = space.row;
    return { space: name, events: head, erased: halted?.isPurged ? head : erasedSeqs(space).size, root };
  });
  const result: Verification = { ok: faults.length === 0, faults, spaces, rows, rejected: replay.rejected() };
  if (!checkpoint || !result.ok) return result;
  const { size, signedAt, publicKey } = checkpoint;
  return { ...result, checkpoint: { size, signedAt, publicKey, pinned } };
}

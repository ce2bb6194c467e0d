import {
  type Checkpoint,
  departure,
  type Fault,
  quote,
  rangeHash,
  signatureFault,
  type Verification,
} from "@minutebook/core";
import { erasedSeqs, firstMissing, Lens, type Replay, type SpaceView, subtreesOf } from "@minutebook/views";
import { CHECKS } from "./checks.js";

const RANKS: readonly Fault["kind"][] = ["log", "checkpoint", "views", "check"];

/** What a replay shows by itself. `whole` is false if it stopped before the end, where an erasure may lie. */
export async function faultsOfReplay(replay: Replay, whole: boolean): Promise<Fault[]> {
  const faults: Fault[] = [];
  for (const name of replay.names()) {
    const space = replay.space(name);
    const { halted, head, gaps } = space.row;
    const missing = whole && !halted ? firstMissing(space) : undefined;
    if (halted) {
      faults.push({ kind: "log", space: name, seq: halted.seq ?? head + 1, id: halted.id, message: halted.message });
    } else if (missing) {
      faults.push({
        kind: "log",
        ...eventAt(space, missing.seq),
        message: "Its body is gone, and no erasure names it.",
      });
    } else if (gaps) {
      for (const { seq, message } of gaps) faults.push({ kind: "views", ...eventAt(space, seq + 1), message });
    } else if (whole) {
      for (const check of CHECKS) {
        for await (const { seq, message } of check(new Lens(space))) {
          faults.push({ kind: "check", ...eventAt(space, seq), message });
        }
      }
    }
  }
  return faults;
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
    return { space: name, events: space.row.head, erased: erasedSeqs(space).size, root };
  });
  const result: Verification = { ok: faults.length === 0, faults, spaces, rows, rejected: replay.rejected() };
  if (!checkpoint || !result.ok) return result;
  const { size, signedAt, publicKey } = checkpoint;
  return { ...result, checkpoint: { size, signedAt, publicKey, pinned } };
}

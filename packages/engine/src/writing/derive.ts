/*
 *   writer_pass ─► for each window, in one commit: new records, invalidations of the old ones, writer_run
 *
 * The Writer's job does the reading, so a pass goes on wherever the store is next opened with that Writer.
 */
import {
  type DeriveOptions,
  type DeriveResult,
  deriveOptionsSchema,
  hasCode,
  MinutebookError,
  quote,
  validate,
} from "@minutebook/core";
import {
  eventsByType,
  failedRanges,
  Lens,
  laneMessages,
  listVerdicts,
  type Pass,
  passEnd,
  readLanes,
  runOf,
  type SpaceView,
  unreadInPass,
} from "@minutebook/views";
import { withId } from "../append/plan.js";
import type { SpaceHandle } from "../handle.js";
import { latestPass } from "./passes.js";
import { Revision } from "./revision.js";

export async function derive(handle: SpaceHandle<"writing">, input: DeriveOptions): Promise<DeriveResult> {
  const { services, space: name } = handle;
  const { restart, dryRun } = validate(deriveOptionsSchema, input, "Options");
  const { writing } = services;
  const writer = writing?.name ?? "none";
  const before = await handle.fresh();
  if (before.row.head === 0) {
    throw new MinutebookError("not_found", `Space ${quote(name)} has no events. Check its name.`);
  }
  const last = latestPass(before);
  const next = (last?.number ?? 0) + 1;
  if (dryRun) return { pass: next, writer, ...foresee(handle.current(), next) };
  if (!writing) throw new MinutebookError("invalid", "There is no Writer to derive with. Open the book with one.");

  const resumes = !restart && last?.writer === writer && isUnfinished(before, last);
  const number = resumes ? last.number : next;
  if (resumes) await writing.job.retry(name, services.stopping);
  else {
    const proposals = [withId({ type: "writer_pass", actor: writer, pass: number })];
    await handle.commit({ proposals }).catch((error: unknown) => {
      // A rival began this pass first. If it has the same Writer, the two share the work.
      if (!hasCode(error, "conflict")) throw error;
    });
  }
  await writing.scheduler.settle(name, (await handle.fresh()).row.head);

  const after = await handle.fresh();
  const pass = latestPass(after);
  if (pass?.number === number && pass.writer === writer) return { pass: number, writer, ...tally(after, pass) };
  const message = `Pass ${pass?.number} was begun meanwhile with the Writer ${quote(pass?.writer ?? "")}, and has taken over. See "minutebook status".`;
  throw new MinutebookError("conflict", message);
}

type Counts = Omit<DeriveResult, "pass" | "writer">;

function isUnfinished(space: SpaceView, pass: Pass): boolean {
  return [...unreadInPass(space, pass)].length > 0 || failuresIn(space) > 0;
}

function failuresIn(space: SpaceView): number {
  return [...failedRanges(space)].filter(({ pass }) => pass !== undefined).length;
}

function messagesIn(space: SpaceView, pass: Pass): number {
  const { view } = space;
  return readLanes(space).reduce((sum, lane) => sum + laneMessages.count(view, [lane], passEnd(view, pass, lane)), 0);
}

function tally(space: SpaceView, pass: Pass): Counts {
  const lens = new Lens(space);
  const isOwn = (seq: number): boolean => runOf(lens, seq)?.pass === pass.number;
  const count = (type: "record" | "invalidation"): number =>
    [...eventsByType.forwards(space.view, [type], { after: pass.seq, through: lens.position })].filter(({ seq }) =>
      isOwn(seq),
    ).length;
  const fallen = listVerdicts(lens, { status: "withdrawn" }).filter(({ since }) => isOwn(since));
  return {
    messages: messagesIn(space, pass),
    written: count("record"),
    retired: count("invalidation"),
    verdicts: fallen.map(({ id }) => id),
    failed: failuresIn(space),
  };
}

function foresee(space: SpaceView, number: number): Counts {
  const pass = { number, seq: space.row.head };
  const retired = new Set(
    readLanes(space).flatMap((lane) => {
      const range = { lane, after: 0, through: passEnd(space.view, pass, lane) };
      return new Revision(space, pass, range).retired.map(({ id }) => id);
    }),
  );
  return { messages: messagesIn(space, pass), written: 0, retired: retired.size, verdicts: [], failed: 0 };
}

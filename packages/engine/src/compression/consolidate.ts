/*
 *   certificate ─► next memory with no summary ─► compress ─► score ─► append ─► drift alarm? ─► certificate falls
 *
 * 1. Every outcome is appended, so the evidence of drift is a function of the log and survives a restart.
 * 2. A summary's id follows from its first message, so of two nodes that make it at once, one is accepted.
 * 3. Nothing here keeps a stale summary from being served. The support graph does, also if a message is retracted or
 *    the certificate falls while the compressor runs.
 */
import { DriftMonitor, summarise } from "@minutebook/certify";
import {
  type CertificateRow,
  type ConsolidateOptions,
  type Consolidation,
  consolidateOptionsSchema,
  hasCode,
  type MessageRow,
  MinutebookError,
  quote,
  readOptionsSchema,
  validate,
} from "@minutebook/core";
import { headerAt, Lens, observationsUnder, summariesOfMessage } from "@minutebook/views";
import type { SpaceHandle } from "../handle.js";
import { announceVersions, TIMEOUT_MS } from "./compressors.js";
import { currentCertificate, recipeUnder, takeDown } from "./current-certificate.js";
import { lanesSince, memoriesOfLane, memoryOf } from "./memories.js";

/** Where a run may go on from. `lanes` holds those that may have work, each with the last message that is done. */
export interface Bookmark {
  scanned: number;
  lanes: Set<string>;
  done: Map<string, number>;
}

export const newBookmark = (): Bookmark => ({ scanned: 0, lanes: new Set(), done: new Map() });

export async function consolidate(handle: SpaceHandle<"chat">, input: ConsolidateOptions): Promise<Consolidation> {
  const options = validate(consolidateOptionsSchema, input, "Options");
  await announceVersions(handle);
  const certificate = await currentCertificate(handle, options.certificate);
  if (certificate) return consolidateUnder(handle, certificate, options, newBookmark());
  const which = options.certificate === undefined ? "certificate" : `certificate ${quote(options.certificate)}`;
  const message = `No ${which} stands in space ${quote(handle.space)}, so nothing was summarised. Run certify first.`;
  throw new MinutebookError("conflict", message);
}

export async function consolidateUnder(
  handle: SpaceHandle<"chat">,
  certificate: CertificateRow,
  { limit = Infinity, retry = false, timeoutMs = TIMEOUT_MS }: ConsolidateOptions,
  bookmark: Bookmark,
): Promise<Consolidation> {
  const { services } = handle;
  const { criteria, required } = certificate;
  const recipe = recipeUnder(services, certificate);
  const certified = certificate.decision === "deploy";
  const { lens } = await handle.read(readOptionsSchema, {});
  const monitor = new DriftMonitor(required, criteria);
  for (const observation of observationsUnder(lens, certificate)) monitor.observe(observation);
  const tally = { written: 0, violated: 0, failed: 0, originalChars: 0, chars: 0 };
  let failure: string | undefined;
  let left = limit;
  const limits = { timeoutMs, signal: services.stopping };

  for (const rows of pending(lens, certificate, retry, bookmark)) {
    const now = new Lens(await handle.fresh());
    if (monitor.alarmed || left-- <= 0 || !now.serves(now.entry(certificate.seq))) break;
    const { failure: why, ...summary } = await summarise(memoryOf(lens, rows), recipe, limits);
    const supports = rows.map(({ id }) => ({ id }));
    const id = freeId(lens, rows);
    const draft = { type: "summary", id, supports, certificate: certificate.id, certified, ...summary } as const;
    const receipts = await handle.commit({ proposals: [{ draft }] }).catch((error: unknown) => {
      // A rival was first, or one of the messages has just been erased.
      if (!hasCode(error, "conflict")) throw error;
    });
    if (receipts?.[0]?.status !== "accepted") continue;
    tally[summary.outcome]++;
    tally.chars += summary.text?.length ?? 0;
    if (summary.text !== undefined) tally.originalChars += summary.originalChars;
    failure = why ?? failure;
    const had = required.filter((type) => summary.losses[type] !== undefined);
    monitor.observe(Object.fromEntries(had.map((type) => [type, summary.violations.includes(type)])));
  }

  if (monitor.alarmed)
    await takeDown(handle, certificate, "Drift: summaries broke the threshold more often than it allows.");
  const drift = { evidence: monitor.evidence, limit: 1 / criteria.delta, alarm: monitor.alarmed };
  return { certificate: certificate.id, certified, ...tally, ...(failure !== undefined && { failure }), drift };
}

/** The bookmark passes a memory only when the next is asked for, so one that the caller breaks on comes again. */
function* pending(
  lens: Lens,
  certificate: CertificateRow,
  retry: boolean,
  bookmark: Bookmark,
): Generator<MessageRow[]> {
  const isTaken = (message: number): boolean =>
    [...summariesOfMessage(lens, message)].some(({ entry, outcome, struck }) => {
      const stands = lens.serves(entry);
      const header = stands || struck ? headerAt(lens.view, entry.seq) : undefined;
      if (header?.type !== "summary") return false;
      // What this certificate did, or someone struck out, would only come out the same again.
      if (header.certificate === certificate.id) return !(retry && outcome === "failed");
      return stands && outcome === "written" && header.certified;
    });
  for (const lane of lanesSince(lens, bookmark.scanned)) bookmark.lanes.add(lane);
  bookmark.scanned = lens.position;
  for (const lane of bookmark.lanes) {
    const after = bookmark.done.get(lane);
    for (const rows of memoriesOfLane(lens, lane, certificate.criteria.memoryTokens, { after, isTaken })) {
      yield rows;
      bookmark.done.set(lane, rows.at(-1)?.seq ?? 0);
    }
    bookmark.lanes.delete(lane);
  }
}

function freeId(lens: Lens, [first]: readonly MessageRow[]): string {
  let id = `summary-${first?.seq}`;
  for (let again = 2; lens.find(id); again++) id = `summary-${first?.seq}-${again}`;
  return id;
}

import type { AdvisoriesResult, Draft, LockfileOptions, LockfileResult, Receipt } from "@minutebook/core";
import { AdvisoryLedger, batchesOf, graphOfLockfile, parseAdvisory } from "@minutebook/formats";
import { eventsByType, Lens } from "@minutebook/views";
import type { SpaceHandle } from "./handle.js";

export async function importLockfile(
  handle: SpaceHandle,
  lock: unknown,
  options: LockfileOptions,
): Promise<LockfileResult> {
  const { events, ...graph } = graphOfLockfile(lock, options);
  const receipts = await appendAll(handle, [events]);
  const imported = receipts.filter(({ status }) => status === "accepted").length;
  return { ...graph, imported, duplicates: receipts.length - imported, head: await headOf(handle) };
}

export async function importAdvisories(handle: SpaceHandle, input: unknown): Promise<AdvisoriesResult> {
  const given = typeof input === "object" && input !== null && "vulns" in input ? input.vulns : input;
  const advisories = [given].flat().map((each, index) => parseAdvisory(each, { file: `Advisory ${index + 1}` }));
  const ledger = await ledgerOf(handle);
  const counts = { applied: 0, unchanged: 0, stale: 0, foreign: 0 };
  // Newest first, so that an outdated copy in the same input never takes effect.
  const groups = advisories
    .sort((a, b) => Date.parse(b.modified) - Date.parse(a.modified))
    .map((advisory) => {
      const { outcome, events } = ledger.changeFor(advisory);
      counts[outcome]++;
      for (const event of events) ledger.observe(event);
      return events;
    });
  await appendAll(handle, groups);
  const idsOf = (type: string): string[] =>
    groups.flat().flatMap((event) => (event.type === type ? (event.id ?? []) : []));
  const { foreign: skipped, ...rest } = counts;
  const ids = { invalidations: idsOf("invalidation"), reinstatements: idsOf("reinstatement") };
  return { ...rest, skipped, ...ids, head: await headOf(handle) };
}

async function ledgerOf(handle: SpaceHandle): Promise<AdvisoryLedger> {
  const lens = new Lens(await handle.fresh());
  const seqs = (["invalidation", "reinstatement", "version"] as const).flatMap((type) =>
    Array.from(eventsByType.forwards(lens.view, [type], { through: lens.position }), ({ seq }) => seq),
  );
  const ledger = new AdvisoryLedger();
  for (const seq of seqs.sort((a, b) => a - b)) {
    const event = lens.event(lens.entry(seq));
    if (event) ledger.observe(event);
  }
  return ledger;
}

async function appendAll(handle: SpaceHandle, groups: Draft[][]): Promise<Receipt[]> {
  const receipts: Receipt[] = [];
  for await (const batch of batchesOf(groups)) receipts.push(...(await handle.append(batch)));
  return receipts;
}

async function headOf(handle: SpaceHandle): Promise<number> {
  return (await handle.fresh()).row.head;
}

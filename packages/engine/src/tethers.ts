import {
  type CheckOptions,
  type CheckResult,
  checkOptionsSchema,
  type Entry,
  type Explanation,
  type Exposure,
  type Impact,
  type ImpactOptions,
  impactOptionsSchema,
  MinutebookError,
  parseEvent,
  quote,
  type Recheck,
  randomToken,
  type Target,
  type VerdictSelection,
  verdictSelectionSchema,
  type WhyOptions,
  whyOptionsSchema,
} from "@minutebook/core";
import * as views from "@minutebook/views";
import { CHECK, withReadReceipt } from "./audit/receipts.js";
import type { SpaceHandle } from "./handle.js";
import { entryOf } from "./read.js";

export function check(handle: SpaceHandle, id: string, input: CheckOptions): Promise<CheckResult> {
  return withReadReceipt(handle, CHECK, { question: id, schema: checkOptionsSchema, input }, (lens) =>
    views.check(lens, checkable(lens, id)),
  );
}

export async function why(handle: SpaceHandle, id: string, input: WhyOptions): Promise<Explanation> {
  const { lens, options, mark } = await handle.readStatus(whyOptionsSchema, input, id);
  return { ...views.explain(lens, checkable(lens, id), options.depth), ...mark };
}

export async function impact(handle: SpaceHandle, target: Target, input: ImpactOptions): Promise<Impact> {
  const draft = parseEvent({ type: "invalidation", target, reason: "failed" }, "The invalidation");
  const { options, mark } = await handle.read(impactOptionsSchema, input);
  // Looked up again with no pause before its use, as `suppose` needs.
  const rows = handle.current();
  const lens = new views.Lens(rows, options);
  if ("id" in target) checkable(lens, target.id);
  return { ...views.impactOf(lens, views.suppose(rows, [{ ...draft, id: randomToken() }])), ...mark };
}

export async function recheck(handle: SpaceHandle, input: VerdictSelection): Promise<Recheck[]> {
  const { lens, options } = await handle.read(verdictSelectionSchema, input);
  return views.recheck(lens, selected(lens, options.ids));
}

export async function exposure(handle: SpaceHandle, input: VerdictSelection): Promise<Exposure[]> {
  const { lens, options } = await handle.read(verdictSelectionSchema, input);
  return views.exposures(lens, selected(lens, options.ids));
}

function selected(lens: views.Lens, ids: readonly string[] | undefined): Entry[] {
  return ids ? [...new Set(ids)].map((id) => checkable(lens, id)) : views.withdrawnVerdicts(lens);
}

function checkable(lens: views.Lens, id: string): Entry {
  const entry = entryOf(lens, id);
  if (views.hasStatus(entry)) return entry;
  const message = `${quote(id)} is of type ${entry.type}. Only a verdict, record, message, alias, summary or certificate has a status.`;
  throw new MinutebookError("invalid", message);
}

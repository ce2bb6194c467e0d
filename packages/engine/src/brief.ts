import { type BriefOptions, type BriefResult, briefOptionsSchema } from "@minutebook/core";
import { brief } from "@minutebook/recall";
import { BRIEF, withReceipt } from "./audit/receipts.js";
import type { Place } from "./engine.js";

export function briefIn(place: Place, input: BriefOptions): Promise<BriefResult> {
  return withReceipt(place, BRIEF, { question: "", schema: briefOptionsSchema, input }, brief);
}

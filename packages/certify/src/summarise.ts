import { type CertificateRow, type Criteria, FACT_TYPES, type FactType, LIMITS } from "@minutebook/core";
import { apply, type CallLimits } from "./compress/apply.js";
import { choose } from "./compress/catalogue.js";
import type { Compressor } from "./compress/compressor.js";
import { isFalsehood, isViolation } from "./criteria.js";
import { totalLoss } from "./measure.js";
import { type Memory, transcriptOf } from "./memory.js";
import { type Losses, Scorer } from "./score/scorer.js";

/** What a certificate allows. */
export interface Recipe {
  route: readonly { compressor: Compressor; types: readonly FactType[] }[];
  criteria: Criteria;
  /** The types on which a violation keeps a summary from being served. */
  gated: readonly FactType[];
}

type Allowed = Pick<CertificateRow, "decision" | "criteria" | "required" | "untested"> & {
  route: readonly { compressor: string; types: FactType[] }[];
};

/** Only a deployed route is held to its thresholds. */
export function recipeOf(
  { decision, route, criteria, required, untested }: Allowed,
  catalogue: readonly Compressor[],
): Recipe {
  const steps = route.flatMap(({ compressor: name, types }) =>
    choose(catalogue, [name]).map((compressor) => ({ compressor, types })),
  );
  return { route: steps, criteria, gated: decision === "deploy" ? [...required, ...untested] : [] };
}

export interface Summary {
  outcome: "written" | "violated" | "failed";
  text?: string;
  originalChars: number;
  losses: Losses;
  violations: FactType[];
  /** For the person at the keyboard. It may repeat what a compressor printed, so it is never stored. */
  failure?: string;
}

/** Compresses one memory and scores the result. Each type is scored on the part that was certified for it. */
export async function summarise(
  memory: Memory,
  { route, criteria, gated }: Recipe,
  limits: CallLimits,
): Promise<Summary> {
  const scorer = new Scorer(memory, criteria.scorer);
  const originalChars = transcriptOf(memory).length;
  const scored = (losses: Losses): Omit<Summary, "outcome"> => ({
    originalChars,
    losses,
    violations: FACT_TYPES.filter((type) => isViolation(losses[type] ?? 0, type, criteria)),
  });

  const parts: { text: string; types: readonly FactType[]; losses: Losses }[] = [];
  let room = Math.min(originalChars, LIMITS.textBytes / 4);
  for (const { compressor, types } of route) {
    const output = await apply(compressor, transcriptOf(memory, compressor.cites), room, limits);
    if ("failure" in output) return { outcome: "failed", ...scored(totalLoss(scorer)), failure: output.failure };
    parts.push({ text: output.text, types, losses: scorer.score(output.text).losses });
    room -= output.text.length + 1;
  }
  const losses: Losses = {};
  for (const type of FACT_TYPES) {
    const of = (each: typeof parts): number[] => each.flatMap((part) => part.losses[type] ?? []);
    const [answerable, any] = [of(parts.filter(({ types }) => types.includes(type) || isFalsehood(type))), of(parts)];
    if (any.length > 0) losses[type] = answerable.length > 0 ? Math.max(...answerable) : Math.min(...any);
  }
  const result = scored(losses);
  if (result.violations.some((type) => gated.includes(type))) return { outcome: "violated", ...result };
  return { outcome: "written", text: parts.map(({ text }) => text).join("\n"), ...result };
}

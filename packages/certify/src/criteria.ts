import { type CertifyOptions, type Criteria, type FactType, TOTAL_LOSS } from "@minutebook/core";

export const DEFAULT_CRITERIA: Criteria = {
  thresholds: {
    name: 0.2,
    date: 0.2,
    identifier: 0,
    number: 0.2,
    quantity: 0,
    order: 0.2,
    attribution: 0.2,
    polarity: 0,
    holder: 0,
    decision: 0.2,
    change: 0,
    claim: 0,
  },
  allowance: 0.1,
  delta: 0.05,
  level: 90,
  rounds: 6,
  scorer: "order-aware",
  memoryTokens: 400,
};

/** The defaults, with what the caller chose laid over them. */
export function criteriaOf({ thresholds, ...chosen }: Pick<CertifyOptions, Exclude<keyof Criteria, "lead">>): Criteria {
  return {
    ...DEFAULT_CRITERIA,
    ...given(chosen),
    thresholds: { ...DEFAULT_CRITERIA.thresholds, ...given(thresholds) },
  };
}

function given<T extends object>(values?: T): Partial<T> {
  return Object.fromEntries(Object.entries(values ?? {}).filter(([, value]) => value !== undefined)) as Partial<T>;
}

/** These count what is told wrongly, not what is left out. No choice of types turns them off. */
export function isFalsehood(type: FactType): boolean {
  return type === "polarity" || type === "holder" || type === "change" || type === "claim";
}

/** These say nothing by themselves: what keeps one fact in ten may keep that one true, and under its speaker. */
export function isFidelity(type: FactType): boolean {
  return type === "attribution" || isFalsehood(type);
}

export function isViolation(loss: number, type: FactType, { thresholds }: Pick<Criteria, "thresholds">): boolean {
  return loss > Math.round((thresholds[type] ?? 1) * TOTAL_LOSS);
}

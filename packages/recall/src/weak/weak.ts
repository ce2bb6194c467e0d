/*
 * A search always has a best result. This says whether even the best is unlikely to answer the question, by a logistic
 * regression. `npm run train:weak` learns it from the signals that it hears on a diagnostics channel.
 */
import { channel } from "node:diagnostics_channel";
import { firstHits, hitsByWords } from "@minutebook/views";
import type { Ranked } from "../anchor/ranked.js";
import type { Query } from "../query.js";
import { type Derived, signalsOf } from "./signals.js";
import learnt from "./weights.json" with { type: "json" };

export const WEAK_SIGNALS = "minutebook:weak";

const UNRELATED_COSINE = 0.1;
const heard = channel(WEAK_SIGNALS);
const MODELS: Record<"words" | "meaning", { threshold: number; weights: Record<string, number> }> = learnt;

export function isWeak(query: Query, ranked: readonly Ranked[], derived: readonly Derived[]): boolean {
  const { plan, meaning, k } = query;
  if (ranked.length + derived.length === 0 || isAboutStranger(query)) return true;
  if (plan.shelf && derived.length > 0) return false;
  // With no matter to look for, anything of the right person or time will do.
  if (plan.topic.length === 0 && (plan.people.length > 0 || plan.period)) {
    const fits = ({ isInPeriod, isByNamed, mentions }: Ranked): boolean =>
      plan.period ? isInPeriod : isByNamed || mentions;
    return derived.length === 0 && !ranked.slice(0, k).some(fits);
  }
  if (plan.topic.length === 0) return !plan.order;
  const signals = signalsOf(query, ranked, derived);
  // The model gives a "why" or a "how" the benefit of the doubt, but there is none if nothing comes near in any way.
  if (meaning.state === "current" && signals.nearby === 0 && (signals.cosine ?? 0) < UNRELATED_COSINE) return true;
  heard.publish(signals);
  const { threshold, weights } = MODELS[meaning.state === "current" ? "meaning" : "words"];
  return Object.entries(signals).reduce((sum, [name, value]) => sum + value * (weights[name] ?? 0), 0) > threshold;
}

/** However well the rest of a question matches, it has no answer if it is about a name that nothing holds. */
function isAboutStranger({ lens, plan }: Query): boolean {
  if (plan.stranger === undefined || plan.people.length > 0) return false;
  const accepts = (seq: number): boolean => lens.reaches(lens.entry(seq));
  const terms = new Map([[plan.stranger, 1]]);
  const fields = ["message", "record", "verdict"] as const;
  return fields.every((field) => firstHits(hitsByWords(lens, field, terms), 1, accepts).length === 0);
}

/*
 * Where a second opinion, such as a chat model's, enters a recall. Advice can add to a plan and reorder candidates. It
 * removes nothing and passes no filter, so bad advice costs quality and never shows what the viewer may not see.
 */
import { type Participant, toIso } from "@minutebook/core";
import { termsOf } from "@minutebook/views";
import { type Ranked, withRows } from "./anchor/ranked.js";
import { Lines } from "./compose/lines.js";
import { relatedTo } from "./plan/lexicon.js";
import type { Plan, Setting } from "./plan/plan.js";
import type { Query } from "./query.js";

export interface PlanBrief {
  people: readonly Participant[];
  asker?: Participant;
  /** The day of the conversation, as YYYY-MM-DD. */
  today?: string;
}

export interface PlanAdvice {
  /** Words that the evidence may use in place of the question's. */
  keywords: readonly string[];
  people: readonly Participant[];
  everyone: boolean;
  history: boolean;
  /** The first and last day, as YYYY-MM-DD. */
  from?: string;
  to?: string;
}

/** Either step may return undefined, and is then done without it. */
export interface Adviser {
  plan?(brief: PlanBrief): Promise<PlanAdvice | undefined>;
  /** Given candidates as lines, the indexes of at most `most` useful ones, best first. */
  select?(lines: readonly string[], most: number): Promise<readonly number[] | undefined>;
}

const DAY_MS = 86_400_000;
/** A guessed word counts for less than one that the asker used. */
const GUESSED = 0.4;
const MOST_GUESSES = 12;
const OFFERED = 40;
const OFFERED_CHARS = 400;
const MOST_CHOSEN = 10;

/** What the rules read from the question stands. Advice fills in what they left open. */
export async function advisedPlan(plan: Plan, setting: Setting, adviser: Adviser | undefined): Promise<Plan> {
  const { roster, asker, now } = setting;
  const today = now && toIso(now.epochMs + now.offsetMinutes * 60_000).slice(0, 10);
  const advice = await adviser?.plan?.({ people: roster, asker, today });
  if (!advice) return plan;
  const guesses = [...new Set(advice.keywords.flatMap(termsOf))]
    .filter((term) => !plan.terms.has(term) && !plan.names.includes(term))
    .slice(0, MOST_GUESSES);
  const added = [...new Set(advice.people)].filter(({ id }) => !plan.people.some((person) => person.id === id));
  const people = [...plan.people, ...added];
  const terms = new Map([...plan.terms, ...guesses.map((term) => [term, GUESSED] as const)]);
  return {
    ...plan,
    terms,
    related: relatedTo(plan.topic, terms),
    people,
    names: [...new Set([...plan.names, ...added.flatMap(({ name }) => termsOf(name))])],
    scope: advice.everyone || plan.scope === "everyone" ? "everyone" : people.length > 0 ? "people" : plan.scope,
    history: setting.history ?? (plan.history || advice.history),
    period: plan.period ?? (now && periodIn(advice, now.offsetMinutes)),
  };
}

function periodIn({ from, to }: PlanAdvice, offsetMinutes: number): Plan["period"] {
  const midnight = (day: string): number => Date.parse(day) - offsetMinutes * 60_000;
  const period = { from: from ? midnight(from) : -Infinity, to: to ? midnight(to) + DAY_MS : Infinity };
  return (from || to) && period.from < period.to ? { ...period, start: 0, end: 0 } : undefined;
}

/** The chosen messages first, then the rest as they were. */
export async function advisedOrder(ranked: Ranked[], { lens, plan, k }: Query, adviser?: Adviser): Promise<Ranked[]> {
  if (!adviser?.select || ranked.length < 2) return ranked;
  const lines = new Lines(lens, plan.terms.keys());
  const offered = withRows(lens, ranked.slice(0, OFFERED));
  const shown = offered.map(({ row, span }, at) =>
    lines.message({ ...row, id: String(at + 1), passage: span }, OFFERED_CHARS),
  );
  const chosen = (await adviser.select(shown, Math.min(k, MOST_CHOSEN))) ?? [];
  return [...new Set([...chosen.flatMap((at) => offered[at] ?? []), ...ranked])];
}

import {
  coversSpace,
  type Grant,
  type Hold,
  holdInputSchema,
  type MethodsOf,
  MinutebookError,
  oneReachSchema,
  opens,
  periodInputSchema,
  quote,
  type RETENTION_OPERATIONS,
  type Reach,
  type RetentionPlan,
  type RetentionPlanOptions,
  type RetentionResult,
  type RetentionRules,
  reaches,
  reachSchema,
  retentionPlanOptionsSchema,
  toIso,
  validate,
} from "@minutebook/core";
import { erasureClosure, itemOf, Lens, verdictsFallingWith } from "@minutebook/views";
import type { BookHandle, Services } from "./handle.js";
import { ByReach, isHeld, putSetting } from "./settings.js";
import { cutoffOf } from "./sweeper.js";

export function ruleMethods({
  services,
  grant,
}: BookHandle): Omit<MethodsOf<typeof RETENTION_OPERATIONS>, "plan" | "apply"> {
  const { settings } = services;
  const list = async (): Promise<RetentionRules> => {
    const { periods, holds } = await settings.fresh();
    const isWithin = (each: Reach): boolean => reaches(grant, each);
    return structuredClone({ periods: periods.all.filter(isWithin), holds: holds.filter(isWithin) });
  };
  return {
    list,
    async set(period) {
      await putSetting(settings, grant, "period", validate(periodInputSchema, period, "The period"));
      return list();
    },
    async remove(reach) {
      await putSetting(settings, grant, "period", { ...validate(oneReachSchema, reach, "Options"), removed: true });
      return list();
    },
    async hold(input) {
      const id = await putSetting(settings, grant, "hold", validate(holdInputSchema, input, "The hold"));
      return (await list()).holds.find((hold) => hold.id === id) as Hold;
    },
    async release(id) {
      if (!(await list()).holds.some((hold) => hold.id === id))
        throw new MinutebookError("not_found", `No hold has the id ${quote(String(id))}. List those in force.`);
      await settings.revoke(id, grant.id);
      return list();
    },
  };
}

export async function applyRetention(
  { services, grant }: BookHandle,
  input: Reach,
  nowMs: number,
): Promise<RetentionResult> {
  const reach = validate(reachSchema, input, "Options");
  const result = await services.sweeper.sweep(await spacesIn(services, grant, reach), nowMs, grant.id);
  return { ...result, ...elsewhereOf(services, reach) };
}

export async function planRetention(
  { services, grant }: BookHandle,
  input: RetentionPlanOptions,
  nowMs: number,
): Promise<RetentionPlan> {
  const { days: supposed, at, ...reach } = validate(retentionPlanOptionsSchema, input, "Options");
  const settings = await services.settings.fresh();
  const periods = new ByReach<Reach & { days: number }>();
  const proposal = supposed && { ...(reach.space === undefined && { prefix: "" }), ...reach, days: supposed };
  for (const period of [...settings.periods.all, ...(proposal ? [proposal] : [])]) periods.set(period, period);
  const spaces: RetentionPlan["spaces"] = [];
  for (const space of await spacesIn(services, grant, reach)) {
    const days = periods.over(space)[0]?.days;
    if (days === undefined || services.replica.views.evenIfHalted(space).row.halted) continue;
    const beforeMs = cutoffOf(days, at === undefined ? nowMs : Date.parse(at));
    const due = await services.sweeper.dueIn(space, beforeMs);
    if (due.length === 0) continue;
    const lens = new Lens(services.replica.views.space(space));
    const going = erasureClosure(lens, due);
    const events: Record<string, number> = {};
    for (const { type } of going) events[type] = (events[type] ?? 0) + 1;
    const newer = going.filter(({ recordedAtMs }) => recordedAtMs >= beforeMs).map((entry) => itemOf(lens, entry));
    const withdrawn = verdictsFallingWith(lens, going);
    spaces.push({ space, days, held: isHeld(settings, space), before: toIso(beforeMs), events, newer, withdrawn });
  }
  return { spaces, ...elsewhereOf(services, reach) };
}

async function spacesIn({ replica }: Services, grant: Grant, reach: Reach): Promise<string[]> {
  const { space, prefix = "" } = reach;
  if (space !== undefined && !opens(grant, space))
    throw new MinutebookError("forbidden", `This key does not open the space ${quote(space)}. Use one that does.`);
  if (space !== undefined) return [(await replica.fresh(space)).name];
  await replica.catchUp();
  return [...replica.views.spaceNames(prefix)].filter((name) => coversSpace({ prefix }, name) && opens(grant, name));
}

function elsewhereOf({ replica }: Services, { space }: Reach): { elsewhere?: number[] } {
  return space === undefined ? replica.shard.elsewhere() : {};
}

// Setting and listing periods, holds and quotas, each within the caller's reach.
import {
  type Hold,
  holdInputSchema,
  type MethodsOf,
  MinutebookError,
  oneReachSchema,
  periodInputSchema,
  type QUOTA_OPERATIONS,
  type Quota,
  quotaInputSchema,
  quote,
  type RETENTION_OPERATIONS,
  type Reach,
  type RetentionRules,
  reaches,
  validate,
} from "@minutebook/core";
import type { BookHandle } from "./handle.js";
import { showReach } from "./settings.js";

export function retentionRules(book: BookHandle): Omit<MethodsOf<typeof RETENTION_OPERATIONS>, "plan" | "apply"> {
  const { services, grant } = book;
  const list = async (): Promise<RetentionRules> => {
    const { periods, holds } = await services.settings.fresh();
    const isWithin = (each: Reach): boolean => reaches(grant, each);
    return structuredClone({ periods: periods.all.filter(isWithin), holds: holds.filter(isWithin) });
  };
  const holdWith = async (id: string): Promise<Hold> => {
    const hold = (await list()).holds.find((each) => each.id === id);
    if (hold) return hold;
    throw new MinutebookError("not_found", `No hold has the id ${quote(String(id))}. List those in force.`);
  };
  return {
    list,
    set: async (period) => put(book, "period", validate(periodInputSchema, period, "The period")).then(list),
    remove: (reach) => remove(book, "period", reach).then(list),
    hold: async (hold) => holdWith(await put(book, "hold", validate(holdInputSchema, hold, "The hold"))),
    release: async (id) => services.settings.revoke((await holdWith(id)).id, grant.id).then(list),
  };
}

export function quotaRules(book: BookHandle): MethodsOf<typeof QUOTA_OPERATIONS> {
  const { settings, storage, replica } = book.services;
  const list = async (): Promise<Quota[]> => {
    await replica.catchUp();
    const within = (await settings.fresh()).quotas.all.filter((quota) => reaches(book.grant, quota));
    return within.map((quota) => {
      const isWhole = quota.space === undefined ? replica.shard.isWhole : replica.shard.locate(quota.space).here;
      return { ...quota, usedBytes: storage.usedOf(quota), ...(!isWhole && { partial: true as const }) };
    });
  };
  return {
    list,
    set: async (quota) => put(book, "quota", validate(quotaInputSchema, quota, "The quota")).then(list),
    remove: (reach) => remove(book, "quota", reach).then(list),
  };
}

async function remove(book: BookHandle, setting: "period" | "quota", reach: Reach): Promise<string> {
  return put(book, setting, { ...validate(oneReachSchema, reach, "Options"), removed: true });
}

async function put(
  { services: { settings }, grant }: BookHandle,
  setting: "period" | "quota" | "hold",
  terms: Reach & { removed?: true },
): Promise<string> {
  if (!reaches(grant, terms))
    throw new MinutebookError("forbidden", `This key does not open all of ${showReach(terms)}. Use one that does.`);
  // A mistyped name must not pass for a period that is gone.
  if (terms.removed && !(await settings.fresh())[setting === "period" ? "periods" : "quotas"].get(terms))
    throw new MinutebookError("not_found", `No ${setting} is set on ${showReach(terms)}. List those that are.`);
  const [id] = await settings.add([{ fields: { setting, ...terms } }], grant.id);
  return id as string;
}

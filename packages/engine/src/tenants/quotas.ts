import {
  type Grant,
  type MethodsOf,
  oneReachSchema,
  type QUOTA_OPERATIONS,
  type Quota,
  quotaInputSchema,
  reaches,
  validate,
} from "@minutebook/core";
import type { Services } from "./handle.js";
import { putSetting } from "./settings.js";

export function quotaMethods(services: Services, grant: Grant): MethodsOf<typeof QUOTA_OPERATIONS> {
  const { settings, storage, replica } = services;
  const list = async (): Promise<Quota[]> => {
    await replica.catchUp();
    const within = (await settings.fresh()).quotas.all.filter((quota) => reaches(grant, quota));
    return within.map((quota) => ({ ...quota, usedBytes: storage.usedOf(quota) }));
  };
  return {
    list,
    async set(quota) {
      await putSetting(settings, grant, "quota", validate(quotaInputSchema, quota, "The quota"));
      return list();
    },
    async remove(reach) {
      await putSetting(settings, grant, "quota", { ...validate(oneReachSchema, reach, "Options"), removed: true });
      return list();
    },
  };
}

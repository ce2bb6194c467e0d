import { MinutebookError } from "@minutebook/core";
import { type Instance, ProjectionStore, Views } from "@minutebook/views";
import { loadProjections } from "../projections/load.js";
import type { Service } from "./protocol.js";

const STEP_EVENTS = 2000;

/** Folds the projections of a module. A function cannot be sent to a thread, so it loads the module again. */
export async function start(settings: { views: string; rows: string; log: string; module: string }): Promise<Service> {
  const { definitions } = await loadProjections(settings.module);
  const [views, store] = [new Views(settings.views, settings.log), new ProjectionStore(settings.rows, settings.log)];
  return {
    step({ definition: { name, version }, space, readers }: Instance, anew: boolean) {
      const definition = definitions.find((each) => each.name === name && each.version === version);
      if (definition) return store.step({ definition, space, readers }, () => views.space(space), STEP_EVENTS, anew);
      throw new MinutebookError("unavailable", `${settings.module} has changed. Open the store again.`);
    },
    close: () => store.close().then(() => views.close()),
  };
}

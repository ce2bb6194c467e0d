import {
  EVERYONE,
  hasRole,
  MinutebookError,
  type ProjectionOptions,
  type ProjectionRow,
  projectionOptionsSchema,
  type SpaceStatus,
} from "@minutebook/core";
import {
  collect,
  eventsByType,
  type Instance,
  type InstanceRows,
  Lens,
  projectionKeys,
  projectionRowAt,
  type SpaceRows,
  sharedAudiences,
} from "@minutebook/views";
import type { SpaceHandle } from "../handle.js";
import { haltOf } from "./projections.js";

type Handle = SpaceHandle<"projections">;

export async function projectionRows(handle: Handle, name: string, input: ProjectionOptions): Promise<ProjectionRow[]> {
  const { lens, options } = await handle.read(projectionOptionsSchema, input);
  const { key, prefix, after, limit = 100 } = options;
  const instance = instanceFor(handle, name, lens);
  if (lens.position === 0) return [];
  return handle.services.projections.through(instance, lens.position, (rows) => {
    throwIfHalted(instance, rows, lens.position);
    const keys = key === undefined ? projectionKeys(rows.view, prefix, after) : [key];
    return collect(keys, limit, (each) => projectionRowAt(rows.view, each, lens.position));
  });
}

/** Callers who would be given the same events share their rows, as do all who are in no audience. */
export function instanceFor(
  { services, space, role = "admin" }: Pick<Handle, "services" | "space" | "role">,
  name: string,
  lens: Lens,
): Instance {
  const { viewers, view, position } = lens;
  const audience = viewers && (sharedAudiences(lens).length > 0 ? viewers.toSorted() : EVERYONE);
  const hidesReceipts =
    !viewers && !hasRole({ role }, "auditor") && eventsByType.count(view, ["receipt"], position) > 0;
  return services.projections.instance(name, space, { audience, hidesReceipts });
}

export function throwIfHalted(instance: Instance, { progress: { seq, error } }: InstanceRows, wanted: number): void {
  if (seq >= wanted) return;
  const remedy = "Mend its fold and open the store again, or read as of that seq";
  throw new MinutebookError("unavailable", `${haltOf(instance, seq)}: ${error}. ${remedy}.`);
}

/** Users' projections as they are for this caller, and any of ours that has halted. */
export function projectionStatus(handle: Handle, space: SpaceRows): Pick<SpaceStatus, "projections"> {
  const { services, participant, audience } = handle;
  const { head, gaps = [] } = space.row;
  const lens = new Lens(space, { viewer: participant, audience });
  const users = services.projections.definitions.map(({ name, version }) => {
    const { seq = 0, error } = services.projections.find(instanceFor(handle, name, lens))?.progress ?? {};
    return { name, version, lag: Math.max(0, head - seq), ...(error !== undefined && { error }) };
  });
  const ours = gaps.map(({ projection, seq, message }) => ({ name: projection, lag: head - seq, error: message }));
  return users.length + ours.length > 0 ? { projections: [...users, ...ours] } : {};
}

import {
  canonicalJson,
  checkpointOptionsSchema,
  diffOptionsSchema,
  type Handlers,
  lifeOptionsSchema,
  MinutebookError,
  marksOptionsSchema,
  policyChangeSchema,
  proveOptionsSchema,
  receiptsOptionsSchema,
  type SpaceMethods,
  validate,
  viewerOptionsOf,
} from "@minutebook/core";
import { diffOf, Lens, lifeOf, listMarks, listReceipts, policyOf } from "@minutebook/views";
import { withId } from "../append/plan.js";
import type { SpaceHandle } from "../handle.js";
import { entryOf } from "../read.js";
import { proofOf } from "./proofs.js";
import { checkpointAt } from "./signing.js";

type AuditMethods = Pick<
  SpaceMethods,
  "diff" | "marks" | "life" | "receipts" | "policy" | "setPolicy" | "checkpoint" | "prove"
>;

export const AUDIT_HANDLERS: Handlers<SpaceHandle, AuditMethods> = {
  async diff(handle, input) {
    const { rows, options } = await handle.read(diffOptionsSchema, input);
    const lensAt = (field: "from" | "to"): Lens => {
      const asOf = options[field];
      if (typeof asOf !== "number" || asOf <= rows.row.head)
        return new Lens(rows, { asOf, ...viewerOptionsOf(options) });
      const message = `"${field}" is ${asOf}, but the space ends at seq ${rows.row.head}.`;
      throw new MinutebookError("invalid", message, { field });
    };
    const [before, after] = [lensAt("from"), lensAt("to")];
    if (before.position <= after.position) return diffOf(before, after);
    const message = `"from" is seq ${before.position}, which is later than "to", seq ${after.position}. Swap them.`;
    throw new MinutebookError("invalid", message, { field: "from" });
  },
  async marks(handle, input) {
    const { lens, options } = await handle.read(marksOptionsSchema, input);
    return listMarks(lens, options);
  },
  async life(handle, id, input) {
    const { lens, rows, options } = await handle.read(lifeOptionsSchema, input);
    return lifeOf(lens, entryOf(lens, id), (asOf) => new Lens(rows, { asOf, ...viewerOptionsOf(options) }));
  },
  async receipts(handle, input) {
    const { lens, options } = await handle.read(receiptsOptionsSchema, input);
    const [id, served] = [options.id, options.served].map((each) => each && entryOf(lens, each).id);
    return listReceipts(lens, { ...options, id, served });
  },
  policy: async (handle) => policyOf(await handle.fresh()),
  async setPolicy(handle, input) {
    const current = policyOf(await handle.fresh());
    const changes = Object.entries(validate(policyChangeSchema, input, "The policy"));
    const wanted = { ...current, ...Object.fromEntries(changes.filter(([, value]) => value !== undefined)) };
    if (canonicalJson(wanted) !== canonicalJson(current))
      await handle.commit({ proposals: [withId({ type: "policy", ...wanted })] });
    return wanted;
  },
  checkpoint: async (handle, input) =>
    checkpointAt(handle.services, (await handle.read(checkpointOptionsSchema, input)).lens),
  async prove(handle, input) {
    const { lens, options } = await handle.read(proveOptionsSchema, input);
    return proofOf(lens, options);
  },
};

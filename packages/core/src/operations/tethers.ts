import { z } from "zod";
import { type Target, targetSchema } from "../events/refs.js";
import * as api from "../reads/index.js";
import { operation } from "./operation.js";

export const TETHER_OPERATIONS = {
  /** Verdicts, each with its status. */
  verdicts: operation<(options?: api.VerdictsOptions) => Promise<api.VerdictRow[]>>({
    route: "GET /verdicts",
    role: "reader",
    summary: "Verdicts, each with its status",
    input: api.verdictsOptionsSchema,
    output: z.array(api.verdictRowSchema),
  }),
  /**
   * Whether a verdict, record or message stands, and if not, the path to the event that broke it.
   *
   * @example
   * if ((await team.check("v1")).status === "valid") publish();
   */
  check: operation<(id: string, options?: api.CheckOptions) => Promise<api.CheckResult>>({
    route: "GET /check/{id}",
    role: "reader",
    summary: "Whether a verdict, record or message stands, and if not, the path to the event that broke it",
    args: ["id"],
    input: api.checkOptionsSchema,
    output: api.checkResultSchema,
  }),
  /** `check`, with the text and status of each node on the way. */
  why: operation<(id: string, options?: api.WhyOptions) => Promise<api.Explanation>>({
    route: "GET /why/{id}",
    role: "reader",
    summary: "A check, with the text and status of each node on the way",
    args: ["id"],
    input: api.whyOptionsSchema,
    output: api.explanationSchema,
  }),
  /** What would fall if `target` were invalidated now. Appends nothing. */
  impact: operation<(target: Target, options?: api.ImpactOptions) => Promise<api.Impact>>({
    route: "POST /impact",
    role: "reader",
    summary: "What would fall if a target were invalidated now. Appends nothing",
    args: ["target"],
    input: api.impactOptionsSchema.extend({ target: targetSchema }),
    output: api.impactSchema,
  }),
  /** What failed behind the verdicts in `ids`, or behind all withdrawn ones, upstream first. */
  recheck: operation<(options?: api.VerdictSelection) => Promise<api.Recheck[]>>({
    route: "POST /recheck",
    role: "reader",
    summary: "What failed behind withdrawn verdicts, upstream first",
    input: api.verdictSelectionSchema,
    output: z.array(api.recheckSchema),
  }),
  /** When verdicts were valid although their support had already failed, and who relied on them. */
  exposure: operation<(options?: api.VerdictSelection) => Promise<api.Exposure[]>>({
    route: "POST /exposure",
    role: "reader",
    summary: "When verdicts were valid although their support had failed, and who relied on them",
    input: api.verdictSelectionSchema,
    output: z.array(api.exposureSchema),
  }),
};

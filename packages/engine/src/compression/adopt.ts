import { premiseOf } from "@minutebook/certify";
import {
  type BorrowOptions,
  borrowOptionsSchema,
  type CertificateRow,
  FACT_TYPES,
  MinutebookError,
  type OverrideOptions,
  overrideOptionsSchema,
  present,
  quote,
  readOptionsSchema,
  spaceNameSchema,
  validate,
} from "@minutebook/core";
import { listCertificates } from "@minutebook/views";
import type { SpaceHandle } from "../handle.js";
import { record } from "./certify.js";
import { announceVersions, SCORER } from "./compressors.js";

/**
 * Copies the losses and the decision, so that the borrower's log can be audited by itself. A caller
 * with a key checks that it opens the lender.
 */
export async function borrow(handle: SpaceHandle<"chat">, input: BorrowOptions): Promise<CertificateRow> {
  const { from, certificate: id, actor } = validate(borrowOptionsSchema, input, "Options");
  if (from === handle.space)
    throw new MinutebookError("invalid", "A space cannot borrow from itself. Name another.", { field: "from" });
  const lender = handle.forSpace(validate(spaceNameSchema, from, "The lending space"));
  await announceVersions(lender);
  const { lens } = await lender.read(readOptionsSchema, {});
  const row = listCertificates(lens, { status: "valid" }).findLast(
    (each) => each.decision === "deploy" && each.attempt !== undefined && (id ?? each.id) === each.id,
  );
  if (row?.attempt === undefined) {
    const message = `Space ${quote(from)} has no ${id ? `certificate ${quote(id)}` : "certificate"} of its own that stands. Run certify there first.`;
    throw new MinutebookError("not_found", message);
  }
  const entry = lens.entry(row.seq);
  if (entry.scope.length > 0) {
    const message = `${quote(row.id)} was measured on private messages, so it cannot leave its space. Certify there with --public-only.`;
    throw new MinutebookError("forbidden", message);
  }
  const event = present(lens.eventOf("certificate", entry), "a certificate");
  const { id: lent, seq, recordedAt, key, requires, attempt, ...fields } = event;
  const borrowed = { space: from, id: lent, attempt: row.attempt };
  return record(handle, (await handle.read(readOptionsSchema, {})).lens, { ...fields, actor, sample: [], borrowed });
}

export async function override(handle: SpaceHandle<"chat">, input: OverrideOptions): Promise<CertificateRow> {
  const { compressor, reason, refusal: id, actor } = validate(overrideOptionsSchema, input, "Options");
  await announceVersions(handle);
  const { lens } = await handle.read(readOptionsSchema, {});
  const refusal = listCertificates(lens).findLast(
    (each) =>
      each.decision === "refuse" &&
      (id ?? each.id) === each.id &&
      each.compressors.some(({ name }) => name === compressor),
  );
  const measured = refusal && lens.eventOf("certificate", lens.entry(refusal.seq))?.measurements;
  const measurement = measured?.find((each) => each.compressor === compressor && !each.measuredOnly);
  if (!refusal || !measurement) {
    const message = `There is no refusal of a compressor ${quote(compressor)} to override. Run certify with it first, to see what it loses.`;
    throw new MinutebookError("not_found", message);
  }
  const step = { compressor, version: measurement.version, types: [] };
  return record(handle, lens, {
    type: "certificate",
    actor,
    decision: "override",
    supports: [SCORER, premiseOf(step)],
    drawnFrom: [{ id: refusal.id }],
    overrides: { id: refusal.id, reason },
    criteria: refusal.criteria,
    sample: [],
    measurements: [],
    cells: [],
    required: [],
    untested: [...FACT_TYPES],
    route: [step],
    size: refusal.compressors.find(({ name }) => name === compressor)?.size ?? 1,
    mixedSize: null,
    singleSize: null,
    reasons: refusal.reasons,
  });
}

import type { Recipe } from "@minutebook/certify";
import { type CertificateRow, hasCode, MinutebookError, quote } from "@minutebook/core";
import { certificateRow, eventsByType, headerAt, Lens } from "@minutebook/views";
import { alarmFor } from "../background/expiry.js";
import type { BookServices, SpaceHandle } from "../handle.js";
import { compressorsOf } from "./compressors.js";

/** The latest certificate or override that stands. */
function standingCertificate(lens: Lens, id?: string): CertificateRow | undefined {
  for (const { seq } of eventsByType.backwards(lens.view, ["certificate"], { through: lens.position })) {
    const [entry, header] = [lens.entry(seq), headerAt(lens.view, seq)];
    if (header.type !== "certificate" || header.decision === "refuse" || (id ?? entry.id) !== entry.id) continue;
    const row = lens.serves(entry) ? certificateRow(lens, entry) : undefined;
    if (row) return row;
  }
  return undefined;
}

/** The certificate to write under. */
export async function currentCertificate(handle: SpaceHandle, id?: string): Promise<CertificateRow | undefined> {
  await handle.flushExpiries();
  return standingCertificate(new Lens(await handle.fresh()), id);
}

export async function takeDown(handle: SpaceHandle, certificate: CertificateRow, note: string): Promise<void> {
  const rows = await handle.fresh();
  const lens = new Lens(rows);
  if (!lens.serves(lens.entry(certificate.seq))) return;
  const draft = alarmFor(rows, certificate, note);
  await handle.commit({ proposals: [{ draft }] }).catch((error: unknown) => {
    if (!hasCode(error, "conflict")) throw error;
  });
}

export function recipeOf(
  services: BookServices<"chat">,
  { id, decision, route, criteria, required, untested }: CertificateRow,
): Recipe {
  const steps = route.map(({ compressor: name, version, types }) => {
    const compressor = compressorsOf(services).find((each) => each.name === name);
    if (compressor?.version === version) return { compressor, types };
    const message = `Certificate ${quote(id)} covers version ${quote(version)} of the compressor ${quote(name)}, which this process does not have. Supply it as you did to certify.`;
    throw new MinutebookError("invalid", message, { field: "compressors" });
  });
  return { route: steps, criteria, gated: decision === "deploy" ? [...required, ...untested] : [] };
}

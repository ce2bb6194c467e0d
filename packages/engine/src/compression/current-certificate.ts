import { type Recipe, recipeOf } from "@minutebook/certify";
import { type CertificateRow, hasCode, MinutebookError, quote } from "@minutebook/core";
import { certificateRow, eventsByType, Lens } from "@minutebook/views";
import { alarmFor } from "../background/expiry.js";
import type { BookServices, SpaceHandle } from "../handle.js";
import { compressorsOf } from "./compressors.js";

/** The certificate to write under: the latest, or the latest override, that stands. */
export async function currentCertificate(handle: SpaceHandle, id?: string): Promise<CertificateRow | undefined> {
  await handle.flushExpiries();
  const lens = new Lens(await handle.fresh());
  for (const { seq } of eventsByType.backwards(lens.view, ["certificate"], { through: lens.position })) {
    const entry = lens.entry(seq);
    const row = (id ?? entry.id) === entry.id && lens.serves(entry) ? certificateRow(lens, entry) : undefined;
    if (row && row.decision !== "refuse") return row;
  }
  return undefined;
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

export function recipeUnder(services: BookServices<"chat">, certificate: CertificateRow): Recipe {
  const catalogue = compressorsOf(services);
  for (const { compressor: name, version } of certificate.route) {
    if (catalogue.some((each) => each.name === name && each.version === version)) continue;
    const message = `Certificate ${quote(certificate.id)} covers version ${quote(version)} of the compressor ${quote(name)}, which this process does not have. Supply it as you did to certify.`;
    throw new MinutebookError("invalid", message, { field: "compressors" });
  }
  return recipeOf(certificate, catalogue);
}

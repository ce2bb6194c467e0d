import { setImmediate } from "node:timers/promises";
import { auditCertificate, isViolation, Scorer } from "@minutebook/certify";
import { canonicalJson, FACT_TYPES, type StoredEventOf } from "@minutebook/core";
import { attemptsAt, eventsByType, type Lens, messageRow } from "@minutebook/views";
import { SCORER } from "./compressors.js";
import { memoryOf } from "./memories.js";

type Certificate = StoredEventOf<"certificate">;

/** Works out each decision again from its losses, and each summary's losses from its text. No compressor is run. */
export async function* auditCompression(lens: Lens): AsyncGenerator<{ seq: number; message: string }> {
  const certificates = new Map<string, Certificate>();
  for (const { seq } of eventsByType.forwards(lens.view, ["certificate"], { through: lens.position })) {
    const certificate = lens.eventOf("certificate", lens.entry(seq));
    if (!certificate) continue;
    certificates.set(certificate.id, { ...certificate, measurements: [], sample: [] });
    const [fault] = auditCertificate(certificate, attemptsAt(lens, seq - 1));
    if (fault) yield { seq, message: `The certificate does not follow from what it measured: ${fault}.` };
  }
  let seen = 0;
  for (const { seq } of eventsByType.forwards(lens.view, ["summary"], { through: lens.position })) {
    const summary = lens.eventOf("summary", lens.entry(seq));
    const certificate = summary?.outcome === "written" ? certificates.get(summary.certificate) : undefined;
    const message = summary && certificate && faultOf(lens, summary, certificate);
    if (message) yield { seq, message };
    if (++seen % 20 === 0) await setImmediate();
  }
}

function faultOf(lens: Lens, summary: StoredEventOf<"summary">, certificate: Certificate): string | undefined {
  const { criteria, required, untested, route, supports } = certificate;
  const gated = FACT_TYPES.filter((type) => summary.certified && [...required, ...untested].includes(type));
  const broken = gated.find((type) => isViolation(summary.losses[type] ?? 0, type, criteria));
  if (broken) return `The summary was kept although it breaks the threshold for ${broken}.`;

  // Another release's scorer cannot be run, and a mixed route was scored part by part.
  const isOurs = supports.some(({ name, version }) => name === SCORER.name && version === SCORER.version);
  if (!isOurs || route.length > 1) return undefined;
  const rows = summary.supports.flatMap(({ id }) => {
    const entry = lens.find(id);
    return (entry && messageRow(lens, entry)) ?? [];
  });
  if (rows.length < summary.supports.length) return undefined;
  const { losses } = new Scorer(memoryOf(lens, rows), criteria.scorer).score(summary.text ?? "");
  if (canonicalJson(losses) === canonicalJson(summary.losses)) return undefined;
  return `The summary's losses are stored as ${canonicalJson(summary.losses)}, but its text gives ${canonicalJson(losses)}.`;
}

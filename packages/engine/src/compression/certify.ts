import {
  choose,
  criteriaOf,
  decide,
  leadOf,
  measure,
  measurementOf,
  premiseOf,
  samplesToCertify,
} from "@minutebook/certify";
import {
  type CertificateRow,
  type CertifyOptions,
  canonicalJson,
  certifyOptionsSchema,
  type DraftOf,
  FACT_TYPES,
  hasCode,
  present,
  type Receipt,
  readOptionsSchema,
  validate,
} from "@minutebook/core";
import { attemptsAt, certificateRow, eventsByType, Lens } from "@minutebook/views";
import { withId } from "../append/plan.js";
import type { SpaceHandle } from "../handle.js";
import { announceVersions, compressorsOf, SCORER, TIMEOUT_MS, versionEvents } from "./compressors.js";
import { draw } from "./sample.js";

type Certificate = DraftOf<"certificate">;
type Evidence = Pick<Certificate, "criteria" | "sample" | "measurements" | "pool">;

const SAMPLES = 600;
/** So that the losses fit in one commit. */
const MOST_LOSSES = 100_000;
const MOST_RACES = 20;

export async function certify(handle: SpaceHandle<"chat" | "replica">, input: CertifyOptions): Promise<CertificateRow> {
  const options = validate(certifyOptionsSchema, input, "Options");
  const { compressors, samples, publicOnly, pool: prefix, timeoutMs = TIMEOUT_MS, actor, ...chosen } = options;
  const { services } = handle;
  const read = await handle.read(readOptionsSchema, {});
  const lens = publicOnly ? new Lens(read.rows, { audience: "everyone" }) : read.lens;
  const candidates = choose(compressorsOf(services), compressors);
  const criteria = { ...criteriaOf(chosen), lead: leadOf(candidates) };
  await announceVersions(handle);

  const most = Math.min(samples ?? SAMPLES, Math.floor(MOST_LOSSES / (FACT_TYPES.length * candidates.length)));
  // With no room for one violation, a single slip would refuse the space.
  const needed = samplesToCertify(criteria, attemptsAt(lens, lens.position) + 1, 1);
  const sizes = { tokens: criteria.memoryTokens, smaller: chosen.memoryTokens ? [] : undefined };
  const { own, lent, tokens } = await draw(handle, lens, { most, needed, prefix, ...sizes });
  criteria.memoryTokens = tokens;
  const memories = [...own, ...lent.map(({ memory }) => memory)];
  const measured = await measure(memories, candidates, criteria, {
    timeoutMs,
    signal: services.stopping,
    onProgress: (done, total) => services.options.onProgress?.({ task: "Measuring compressors", done, total }),
  });
  for (const { compressor, trials } of measured) {
    const failures = trials.flatMap(({ failure }) => failure ?? []);
    const count = `${failures.length} of ${memories.length} memories`;
    if (failures.length > 0) services.notify(`${compressor.name} failed on ${count}, first because ${failures[0]}.`);
  }

  const sample = own.map((turns): [number, number] => [turns[0]?.source ?? 0, turns.at(-1)?.source ?? 0]);
  const firsts = sample.map(([seq]) => lens.entry(seq));
  const audiences = new Map(firsts.flatMap(({ id, scope }) => scope.map((audience) => [audience, { id }] as const)));
  const pool = prefix && { prefix, spaces: new Set(lent.map(({ space }) => space)).size, memories: lent.length };
  const evidence = { criteria, sample, measurements: measured.map(measurementOf), ...(pool && { pool }) };
  return conclude(handle, evidence, { actor, drawnFrom: [...audiences.values()] });
}

/** Decides at the level of the space's next attempt. If a rival takes that number first, decides again at the next. */
async function conclude(
  handle: SpaceHandle<"chat">,
  evidence: Evidence,
  fields: Pick<Certificate, "actor" | "drawnFrom">,
): Promise<CertificateRow> {
  for (let races = 0; ; races++) {
    const { lens } = await handle.read(readOptionsSchema, {});
    const repeated = repeatOf(lens, evidence);
    if (repeated) return repeated;
    const attempt = attemptsAt(lens, lens.position) + 1;
    const { spends, ...decision } = decide(evidence.measurements, evidence.criteria, attempt);
    const draft = { ...fields, ...evidence, ...decision, ...(spends && { attempt }) };
    const supports = [SCORER, ...decision.route.map(premiseOf)];
    try {
      return await record(handle, lens, { type: "certificate", ...draft, supports });
    } catch (error) {
      if (!hasCode(error, "conflict") || error.field !== "attempt" || races >= MOST_RACES) throw error;
    }
  }
}

/** The same question on the same evidence gets the same answer, and spends nothing. */
function repeatOf(lens: Lens, evidence: Evidence): CertificateRow | undefined {
  const last = eventsByType.last(lens.view, ["certificate"], lens.position);
  const entry = last && lens.entry(last.seq);
  const event = entry && lens.serves(entry) ? lens.eventOf("certificate", entry) : undefined;
  if (!entry || !event || event.borrowed || event.overrides) return undefined;
  const { criteria, sample, measurements, pool } = event;
  return canonicalJson({ criteria, sample, measurements, pool }) === canonicalJson(evidence)
    ? certificateRow(lens, entry)
    : undefined;
}

/** Appends a certificate, after making the versions that it rests on current. */
export async function record(handle: SpaceHandle<"chat">, lens: Lens, draft: Certificate): Promise<CertificateRow> {
  const proposals = [...versionEvents(lens, draft.supports), draft].map(withId);
  const { seq } = (await handle.commit({ proposals })).at(-1) as Receipt;
  const after = new Lens(await handle.fresh());
  return present(certificateRow(after, after.entry(seq)), "a certificate");
}

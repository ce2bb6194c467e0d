import { createHash } from "node:crypto";
import { setImmediate } from "node:timers/promises";
import { criteriaOf, decide, measurementOf, premiseOf, runTrials } from "@minutebook/certify";
import {
  type CertificateRow,
  type CertifyOptions,
  canonicalJson,
  certifyOptionsSchema,
  type DraftOf,
  FACT_TYPES,
  hasCode,
  type MessageRow,
  present,
  type Receipt,
  readOptionsSchema,
  validate,
} from "@minutebook/core";
import { attemptsAt, certificateRow, eventsByType, Lens } from "@minutebook/views";
import { withId } from "../append/plan.js";
import type { SpaceHandle } from "../handle.js";
import { announceVersions, candidatesOf, SCORER, TIMEOUT_MS, versionEvents } from "./compressors.js";
import { lanesSince, memoriesOfLane, memoryOf } from "./memories.js";

type Certificate = DraftOf<"certificate">;
type Evidence = Pick<Certificate, "criteria" | "sample" | "measurements">;

const SAMPLES = 600;
/** So that the losses fit in one commit. */
const MOST_LOSSES = 100_000;
const MOST_RACES = 20;

export async function certify(handle: SpaceHandle<"chat">, input: CertifyOptions): Promise<CertificateRow> {
  const options = validate(certifyOptionsSchema, input, "Options");
  const { compressors, samples = SAMPLES, publicOnly, timeoutMs = TIMEOUT_MS, actor, ...chosen } = options;
  const criteria = criteriaOf(chosen);
  const { services } = handle;
  const read = await handle.read(readOptionsSchema, {});
  const lens = publicOnly ? new Lens(read.rows, { audience: "everyone" }) : read.lens;
  const candidates = candidatesOf(services, lens, compressors);
  await announceVersions(handle);

  const most = Math.min(samples, Math.floor(MOST_LOSSES / (FACT_TYPES.length * candidates.length)));
  const sampled = await sampleOf(lens, criteria.memoryTokens, most);
  const trials = await runTrials(sampled.map(memoryOf), candidates, criteria, {
    timeoutMs,
    signal: services.stopping,
    onProgress: (done, total) => services.options.onProgress?.({ task: "Measuring compressors", done, total }),
  });
  const measurements = candidates.map((candidate, at) => measurementOf(candidate, trials[at] ?? []));
  for (const [at, { compressor, failures }] of measurements.entries()) {
    const failure = trials[at]?.find((trial) => trial.failure !== undefined)?.failure;
    if (failure)
      services.notify(`${compressor} failed on ${failures} of ${sampled.length} memories, first because ${failure}.`);
  }

  const firsts = sampled.map((rows) => lens.entry((rows[0] as MessageRow).seq));
  const audiences = new Map(firsts.flatMap(({ id, scope }) => scope.map((audience) => [audience, { id }] as const)));
  const sample = sampled.map((rows): [number, number] => [rows[0]?.seq ?? 0, rows.at(-1)?.seq ?? 0]);
  return conclude(handle, { criteria, sample, measurements }, { actor, drawnFrom: [...audiences.values()] });
}

/** At most `most` memories, drawn evenly from all history by a hash of where each starts, in log order. */
async function sampleOf(lens: Lens, tokens: number, most: number): Promise<MessageRow[][]> {
  let drawn: { lot: number; rows: MessageRow[] }[] = [];
  const trim = (): typeof drawn => drawn.sort((a, b) => a.lot - b.lot).slice(0, most);
  let seen = 0;
  for (const lane of lanesSince(lens, 0)) {
    for (const rows of memoriesOfLane(lens, lane, tokens)) {
      drawn.push({ lot: createHash("sha256").update(String(rows[0]?.seq)).digest().readUIntBE(0, 6), rows });
      if (drawn.length >= most * 2) drawn = trim();
      if (++seen % 100 === 0) await setImmediate();
    }
  }
  return trim()
    .map(({ rows }) => rows)
    .sort((a, b) => (a[0]?.seq ?? 0) - (b[0]?.seq ?? 0));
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
    try {
      const supports = [SCORER, ...decision.route.map(premiseOf)];
      return await record(handle, lens, {
        type: "certificate",
        ...fields,
        ...evidence,
        ...decision,
        supports,
        ...(spends && { attempt }),
      });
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
  const { criteria, sample, measurements } = event;
  return canonicalJson({ criteria, sample, measurements }) === canonicalJson(evidence)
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

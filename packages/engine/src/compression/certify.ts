import {
  choose,
  criteriaOf,
  decide,
  leadOf,
  measurementOf,
  premiseOf,
  runTrials,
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
  type MessageRow,
  present,
  type Receipt,
  readOptionsSchema,
  validate,
} from "@minutebook/core";
import { attemptsAt, certificateRow, eventsByType, Lens } from "@minutebook/views";
import { withId } from "../append/plan.js";
import type { SpaceHandle } from "../handle.js";
import { announceVersions, compressorsOf, SCORER, TIMEOUT_MS, versionEvents } from "./compressors.js";
import { memoryOf } from "./memories.js";
import { poolOf, sampleOf } from "./sample.js";

type Certificate = DraftOf<"certificate">;
type Evidence = Pick<Certificate, "criteria" | "sample" | "measurements" | "pool">;

const SAMPLES = 600;
/** A small space is cut into smaller memories, until it has a quarter more than could certify. Not all hold a fact. */
const MEMORY_TOKENS = [400, 300, 200, 150, 100];
/** So that the losses fit in one commit. */
const MOST_LOSSES = 100_000;
const MOST_RACES = 20;

export async function certify(handle: SpaceHandle<"chat" | "replica">, input: CertifyOptions): Promise<CertificateRow> {
  const options = validate(certifyOptionsSchema, input, "Options");
  const {
    compressors,
    samples = SAMPLES,
    publicOnly,
    pool: prefix,
    timeoutMs = TIMEOUT_MS,
    actor,
    ...chosen
  } = options;
  const { services } = handle;
  const read = await handle.read(readOptionsSchema, {});
  const lens = publicOnly ? new Lens(read.rows, { audience: "everyone" }) : read.lens;
  const candidates = choose(compressorsOf(services), compressors);
  const criteria = { ...criteriaOf(chosen), lead: leadOf(candidates) };
  await announceVersions(handle);

  const most = Math.min(samples, Math.floor(MOST_LOSSES / (FACT_TYPES.length * candidates.length)));
  const enough = Math.min(most, 1.25 * samplesToCertify(criteria, attemptsAt(lens, lens.position) + 1));
  let [sampled, pooled]: [MessageRow[][], MessageRow[][][]] = [[], []];
  for (const tokens of chosen.memoryTokens ? [chosen.memoryTokens] : MEMORY_TOKENS) {
    criteria.memoryTokens = tokens;
    sampled = (await sampleOf(lens, tokens, most)).sort((a, b) => (a[0]?.seq ?? 0) - (b[0]?.seq ?? 0));
    pooled = prefix
      ? await poolOf(handle, prefix, tokens, Math.max(0, Math.min(most, Math.ceil(4 * enough)) - sampled.length))
      : [];
    if (sampled.length + pooled.flat().length >= enough) break;
  }
  const pool = prefix ? { pool: { prefix, spaces: pooled.length, memories: pooled.flat().length } } : {};
  const memories = [...sampled, ...pooled.flat()].map(memoryOf);
  const trials = await runTrials(memories, candidates, criteria, {
    timeoutMs,
    signal: services.stopping,
    onProgress: (done, total) => services.options.onProgress?.({ task: "Measuring compressors", done, total }),
  });
  const measurements = candidates.map((candidate, at) => measurementOf(candidate, trials[at] ?? []));
  for (const [at, { compressor, failures }] of measurements.entries()) {
    const failure = trials[at]?.find((trial) => trial.failure !== undefined)?.failure;
    if (failure)
      services.notify(`${compressor} failed on ${failures} of ${memories.length} memories, first because ${failure}.`);
  }

  const firsts = sampled.map((rows) => lens.entry((rows[0] as MessageRow).seq));
  const audiences = new Map(firsts.flatMap(({ id, scope }) => scope.map((audience) => [audience, { id }] as const)));
  const sample = sampled.map((rows): [number, number] => [rows[0]?.seq ?? 0, rows.at(-1)?.seq ?? 0]);
  return conclude(handle, { criteria, sample, measurements, ...pool }, { actor, drawnFrom: [...audiences.values()] });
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

import {
  layerSchema,
  type Participant,
  type RecalledMessage,
  type RecallResult,
  type recallOptionsSchema,
  signalSchema,
} from "@minutebook/core";
import { eventsByType, type Lens, listMessages, messageRow, messageTest, rosterOf } from "@minutebook/views";
import type { z } from "zod";
import { type Adviser, advisedOrder, advisedPlan } from "./advice.js";
import { anchor } from "./anchor/anchor.js";
import { type Ranked, type Said, type WithRow, withRows } from "./anchor/ranked.js";
import { Transcript } from "./anchor/transcript.js";
import { type Choice, choicesOf } from "./compose/choice.js";
import { compose } from "./compose/compose.js";
import { searchRecords, versionsOf } from "./derived/records.js";
import { separate } from "./derived/rows.js";
import { verdictsOn } from "./derived/verdicts.js";
import { describePlan, planOf, type Setting } from "./plan/plan.js";
import type { Meaning, Query } from "./query.js";
import { isRelated } from "./relevance.js";
import { isWeak } from "./weak/weak.js";

export type Options = z.output<typeof recallOptionsSchema>;

/** Embeds a question and compares it with what the lens's position held. It does not throw: it reports its state. */
export type SearchByMeaning = (question: string) => Promise<Meaning>;

/** How many of the best messages lead on to the records and verdicts that cite them. */
const LEADS = 3;
const LINE_TOKENS = 25;
const MOST_DEPTH = 200;

/** What one space holds on a question. */
export interface Findings {
  query: Query;
  evidence: Pick<RecallResult, "messages" | "records" | "rows" | "verdicts" | "withdrawn" | "weak">;
  /** The best messages, and those that may fill a budget: how they match, and as a context takes them. */
  found: Ranked[];
  toCompose: Choice[];
}

interface Extras {
  byMeaning?: SearchByMeaning;
  adviser?: Adviser;
  /** What the spaces of one recall know together. */
  shared?: { people: readonly Participant[]; now: Setting["now"] };
}

/** Plans, anchors, separates, resolves and composes. It reads through the lens alone, and has no clock. */
export async function recall(lens: Lens, question: string, options: Options, extras: Extras): Promise<RecallResult> {
  const { query, evidence, toCompose } = await findIn(lens, question, options, extras);
  const { context, cited } = compose(
    [{ query, evidence: Object.assign({}, evidence, { messages: toCompose }) }],
    options.budget,
  );
  return {
    asOf: lens.position,
    ...evidence,
    context,
    cited: cited.map(({ id }) => id),
    embedder: query.meaning.state,
    ...(options.explain && { plan: describePlan(query.plan) }),
  };
}

export async function findIn(lens: Lens, question: string, options: Options, extras: Extras): Promise<Findings> {
  const query = await queryOf(lens, question, options, extras);
  const { k } = query;
  const { perOwner = 2, perSource = 1, explain = false, budget } = options;
  const fills = budget !== undefined && options.k === undefined;

  const recordsFound = searchRecords(query);
  const anchors = anchor(fills ? { ...query, k: depthFor(budget, k) } : query, recordsFound());
  const ranked = await advisedOrder(anchors.ranked, query, extras.adviser);
  const found = withRows(lens, fills ? ranked : ranked.slice(0, k));
  const best = found.slice(0, k);
  const leads = best
    .slice(0, LEADS)
    .filter((message) => isRelated(message) || message.answers)
    .map(({ turn }) => turn.seq);
  const { rows, records } = separate(query, recordsFound(leads), anchors, { perOwner, perSource });
  const grounds = [...leads, ...records.slice(0, LEADS).map(({ entry }) => entry.seq)];
  const { verdicts, withdrawn, best: bestVerdict } = verdictsOn(query, grounds);

  const shown = ({ row, score, span, parts }: WithRow<Said>): RecalledMessage =>
    Object.assign({}, row, { score }, span && { passage: span }, explain ? { signals: parts } : undefined);
  const versions = new Map(records.map((record) => [record, versionsOf(query, record)]));
  const evidence = {
    messages: best.map(shown),
    records: [...versions.values()].flat(),
    rows: rows.map(({ id, name, status, records: own, message }) => {
      const [said] = withRows(lens, message ? [message] : []);
      const ids = own.flatMap((record) => versions.get(record) ?? []).map((version) => version.id);
      return { id, name, status, records: ids, ...(said && { message: shown(said) }) };
    }),
    verdicts,
    withdrawn,
    weak: isWeak(query, ranked, [
      ...records.map(({ row, match }) => ({ text: row.text, cosine: match.cosine })),
      ...verdicts.slice(0, 1).map(({ claim }) => ({ text: claim, cosine: bestVerdict?.cosine })),
    ]),
  };
  const toCompose = choicesOf(found, query.plan, budget, fills ? query.transcript : undefined);
  return { query, evidence, found, toCompose };
}

/** The ranking reads twice `k` messages, and so as many as could fit the budget. */
function depthFor(budget: number, k: number): number {
  return Math.min(MOST_DEPTH, Math.max(k, Math.ceil(budget / LINE_TOKENS / 2)));
}

async function queryOf(lens: Lens, question: string, options: Options, extras: Extras): Promise<Query> {
  const { byMeaning, adviser, shared } = extras;
  const signals = new Set(options.signals ?? signalSchema.options);
  const roster = lens.once(rosterOf);
  const here = new Set(shared && roster.participants().map(({ id }) => id));
  const absent = shared?.people.filter(({ id }) => !here.has(id)) ?? [];
  const everyone = absent.length > 0 ? [...roster.participants(), ...absent] : roster.participants();
  const participants = signals.has("people") ? everyone : [];
  const asker = options.asker ?? options.viewer;
  const identities = asker === undefined ? [] : roster.identitiesOf(asker);
  const setting: Setting = {
    roster: participants,
    asker:
      participants.find(({ id }) => identities.includes(id)) ??
      (asker && signals.has("people") ? { id: asker, name: asker, aliases: [], spoke: false } : undefined),
    now: signals.has("time") ? (shared?.now ?? nowOf(lens, asker)) : undefined,
    history: options.history,
  };
  const plan = await advisedPlan(planOf(question, setting), setting, adviser);
  const passes = messageTest(lens, options.where);
  const filtered = Object.values(options.where ?? {}).some((value) => value !== undefined);
  const hasRecords = eventsByType.last(lens.view, ["record"], lens.position) !== undefined;
  return {
    lens,
    roster,
    transcript: new Transcript(lens, filtered ? passes : undefined),
    plan,
    meaning: byMeaning && signals.has("meaning") ? await byMeaning(plan.gist) : { state: "none" },
    signals,
    layers: new Set(hasRecords ? (options.layers ?? layerSchema.options) : []),
    k: options.k ?? 10,
    explains: options.explain === true,
    passes,
    filtered,
  };
}

/** `until`, else the time of the last message that the viewer may see. The zone is that of the asker's last, else of that one. */
export function nowOf(lens: Lens, asker: string | undefined): Setting["now"] {
  const [own] = asker === undefined ? [] : listMessages(lens, { speaker: asker, limit: 1 });
  const all = eventsByType.reader(lens.view, ["message"], lens.position);
  for (let at = all.length - 1; at >= 0; at--) {
    const entry = lens.entry(all.seqAt(at) as number);
    if (!lens.sees(entry) || entry.chain !== undefined) continue;
    const offsetMinutes = (own ?? messageRow(lens, entry))?.utcOffsetMinutes ?? 0;
    return { epochMs: Number.isFinite(lens.untilMs) ? lens.untilMs : entry.timeMs, offsetMinutes };
  }
  return undefined;
}

/** Links a window's statements, one after the other, to the current records and to each other. */
import { GROUP, type Progress, type RecordRow } from "@minutebook/core";
import type { WriterAction } from "../actions.js";
import type { Comparison, WriterMemory, WrittenRecord } from "../contract.js";
import { type QuotedRecord, recordOf } from "../quoting/statement.js";
import { type Change, decide, saysTheSame } from "./decide.js";
import { judgeSuspects } from "./judge.js";
import type { WriterModels } from "./models.js";
import { type Linkable, wordsInCommon } from "./pairs.js";
import type { Selected } from "./select.js";

/** A change often shares no word with what it changes, so the latest records are looked at beside those that do. */
const LOOKED_AT = { recent: 60, related: 16 } as const;
const NEAR_MESSAGES = 3;
const IN_MIND_MS = 2 * 86_400_000;
const SURE_ENOUGH_TO_QUOTE = 0.8;

interface Current extends Linkable {
  /** A stored record's id, or the index of an action. */
  target: string | number;
  time: string;
  /** For an action, the message that states it. */
  message?: string;
  /** A promise that was kept or dropped. Only a sure change reopens it. */
  isClosed: boolean;
}

/** A statement with all that can be worked out before its turn. */
export interface Candidate {
  statement: Selected;
  quoted: QuotedRecord;
  /** The stored records that share words with it. */
  related: Current[];
}

export function candidateOf(statement: Selected, memory: WriterMemory, models: WriterModels): Candidate {
  const quoted = recordOf(statement);
  void models.read(quoted.text);
  const probe = [statement.said.text, statement.after?.text].join(" ");
  return { statement, quoted, related: memory.related(probe, { limit: LOOKED_AT.related }).map(currentOf) };
}

export async function link(
  candidates: AsyncIterable<Candidate>,
  memory: WriterMemory,
  models: WriterModels,
  signal: AbortSignal,
): Promise<WriterAction[]> {
  const { thresholds } = models;
  const actions: WriterAction[] = [];
  const ended = new Set<Current["target"]>();
  let recent: Current[] | undefined;
  for await (const { statement, quoted, related } of candidates) {
    signal.throwIfAborted();
    recent ??= memory.recent(LOOKED_AT.recent).map(currentOf);
    const { id: message, time } = statement.said.message;
    const draft = { ...quoted, time };
    const pool = [...new Map([...recent, ...related].map((each) => [each.target, each])).values()].filter(
      (each) => !ended.has(each.target) && each.message !== message,
    );
    const same = pool.find((each) => saysTheSame(draft, each));
    // A sentence that is kept only if it surely changes something is not worth a second opinion on less.
    const least = statement.chance < thresholds.keep ? thresholds.replace : thresholds.suspect;
    const judged = same ? [] : await judgeSuspects(draft, statement.before, pool, models, least);
    const { repeats = same, replaces, doubts } = decide(draft, judged, thresholds);
    const [first] = replaces;
    if (statement.chance < thresholds.keep && !first) continue;
    if (repeats) {
      actions.push({ op: "REPEAT", target: repeats.target, supports: [message] });
      continue;
    }

    const outdates = doubts
      .filter(({ record }) => !record.isClosed)
      .map(({ record, confidence }) => ({ target: record.target, confidence }));
    const old = first?.record;
    const closing = first && first.how !== "replaces" ? first.how : undefined;
    const closed = old && closing && ({ owner: old.owner, kind: "commitment" } as const);
    const amended = statement.amends && first && mayQuote(first, statement) ? old : undefined;
    const context = amended ? undefined : statement.amends?.otherwise;
    const record = closed || statement.amends ? recordOf({ ...statement, ...closed, ...context }, amended) : quoted;
    const progress: Progress | undefined = record.kind === "commitment" ? (closing ?? "open") : undefined;
    // Whose promise it was may be told only in the messages that made it, so it must go when they are erased.
    const isOwnerTaken = closed && ![statement.owner, record.source, GROUP].includes(closed.owner);
    const supports = [...new Set([...(isOwnerTaken && old ? old.supports : []), ...record.supports])];
    const body = { ...record, supports, progress, due: closing ? undefined : record.due, outdates };
    recent.push({ ...record, supports, target: actions.length, message, time, isClosed: closing !== undefined });
    const [target, ...further] = replaces.map((each) => each.record.target);
    if (target === undefined) actions.push({ op: "ADD", ...body });
    else actions.push({ op: "UPDATE", target, confidence: first?.confidence, replaces: further, ...body });
    for (const each of replaces) ended.add(each.record.target);
  }
  return actions;
}

/** A wrong link only hides a record, but a wrong quotation of it would make the new one say something false. */
function mayQuote({ record, confidence }: Change<Current>, { said, before }: Selected): boolean {
  const lately = before.slice(-NEAR_MESSAGES);
  const ageMs = Date.parse(said.message.time) - Date.parse(record.time);
  if (lately.some(({ id }) => record.supports.includes(id))) return ageMs >= 0;
  // A bare "make it 4" is about what was said days ago only if the talk has come back to that.
  const isInMind = ageMs <= IN_MIND_MS || [...lately, said.message].some(({ text }) => wordsInCommon(text, record) > 0);
  return ageMs >= 0 && isInMind && confidence >= SURE_ENOUGH_TO_QUOTE;
}

export async function compare(record: WrittenRecord, others: RecordRow[], models: WriterModels): Promise<Comparison[]> {
  const pool = others.map(currentOf).filter(({ isClosed }) => !isClosed);
  const judged = await judgeSuspects(record, [], pool, models, models.thresholds.suspect);
  const { replaces, doubts } = decide(record, judged, models.thresholds);
  return [...replaces, ...doubts].map(({ record: { target }, confidence }, at) => ({
    target: String(target),
    confidence,
    isSure: at < replaces.length,
  }));
}

function currentOf(row: RecordRow): Current {
  const isClosed = (row.progress ?? "open") !== "open";
  return { ...row, target: row.id, supports: row.supports.map(({ id }) => id), isClosed };
}

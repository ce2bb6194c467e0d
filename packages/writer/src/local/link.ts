/** Links a window's statements, one after the other, to the current records and to each other. */
import type { Progress, RecordRow } from "@minutebook/core";
import type { WriterAction, WriterMemory } from "../contract.js";
import { recordOf } from "../quoting/statement.js";
import { decide, type Judged } from "./decide.js";
import type { Reading, WriterModels } from "./models.js";
import { type Linkable, pairFeatures } from "./pairs.js";
import type { Selected } from "./select.js";
import type { Thresholds } from "./weights.js";

/** A change often shares no word with what it changes, so the latest records are looked at beside those that do. */
const LOOKED_AT = { recent: 60, related: 16 } as const;
const JUDGED = 6;

interface Current extends Linkable {
  /** A stored record's id, or the index of an action. */
  target: string | number;
  subject?: string;
  due?: string;
  /** For an action, the message that states it. */
  message?: string;
}

export async function link(
  statements: readonly Selected[],
  memory: WriterMemory,
  models: WriterModels,
  thresholds: Thresholds,
  signal: AbortSignal,
): Promise<WriterAction[]> {
  const actions: WriterAction[] = [];
  const recent: Current[] = statements.length > 0 ? memory.recent(LOOKED_AT.recent).map(currentOf) : [];
  const ended = new Set<Current["target"]>();
  for (const statement of statements) {
    signal.throwIfAborted();
    const draft = recordOf(statement);
    const { id: message } = statement.said.message;
    const probe = [statement.said.text, statement.after?.text].join(" ");
    const related = memory.related(probe, { limit: LOOKED_AT.related }).map(currentOf);
    const pool = [...new Map([...recent, ...related].map((each) => [each.target, each])).values()].filter(
      (each) => !ended.has(each.target) && each.message !== message,
    );
    const { repeats, replaces, doubts } = decide(draft, await judgeNearest(draft, statement, pool, models), thresholds);
    const [first, ...others] = replaces;
    if (statement.chance < thresholds.keep && !first) continue;
    if (repeats) {
      actions.push({ op: "REPEAT", target: repeats.target, supports: [message] });
      continue;
    }

    const outdates = doubts.map(({ record, confidence }) => ({ target: record.target, confidence }));
    const old = first?.record;
    const subject = statement.subject;
    const closing = first && first.how !== "replaces" ? first.how : undefined;
    const closed = old && closing && ({ owner: old.owner, kind: "commitment" } as const);
    // With no record to amend, the message before is the best guess at what it means.
    const record = recordOf({ ...statement, subject, ...closed }, statement.amends ? old : undefined);
    const progress: Progress | undefined = record.kind === "commitment" ? (closing ?? "open") : undefined;
    const body = { ...record, progress, due: closing ? undefined : record.due, outdates };
    recent.push({ ...record, target: actions.length, message });
    actions.push(
      first
        ? {
            op: "UPDATE",
            target: first.record.target,
            confidence: first.confidence,
            replaces: others.map((each) => each.record.target),
            ...body,
          }
        : { op: "ADD", ...body },
    );
    for (const each of replaces) ended.add(each.record.target);
  }
  return actions;
}

/** The nearest by meaning, and whatever was said just before. */
async function judgeNearest(
  draft: Linkable,
  { before }: Selected,
  pool: readonly Current[],
  models: WriterModels,
): Promise<Judged<Current>[]> {
  if (pool.length === 0) return [];
  const [own, ...readings] = (await models.read([draft, ...pool].map(({ text }) => text))) as [Reading, ...Reading[]];
  const justSaid = before.slice(-2).map(({ id }) => id);
  const nearest = pool
    .map((record, at) => {
      const reading = readings[at] as Reading;
      return { record, reading, cosine: dot(own.vector, reading.vector) };
    })
    .sort((a, b) => b.cosine - a.cosine)
    .filter(({ record }, rank) => rank < JUDGED || record.supports.some((id) => justSaid.includes(id)))
    .map((each) => ({ ...each, features: [...pairFeatures(draft, each.record, before), each.cosine] }));
  const chances = await models.judge(own, nearest);
  return nearest.flatMap(({ record }, at) => (chances[at] ? [{ record, chances: chances[at] }] : []));
}

function currentOf({ id, owner, source, text, kind, supports }: RecordRow): Current {
  return { target: id, owner, source, text, kind, supports: supports.map((each) => each.id) };
}

function dot(a: Float32Array, b: Float32Array): number {
  let sum = 0;
  for (let at = 0; at < a.length; at++) sum += (a[at] as number) * (b[at] as number);
  return sum;
}

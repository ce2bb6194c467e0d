/* People have the last word. Each of these is an ordinary append, so keys and audiences bound it like any other. */
import {
  type CheckResult,
  type ConfirmOptions,
  type Correction,
  confirmOptionsSchema,
  correctionSchema,
  type Entry,
  type EventInput,
  GROUP,
  type Layer,
  MinutebookError,
  membersOf,
  quote,
  type Receipt,
  type RecordRow,
  type Remark,
  readOptionsSchema,
  remarkSchema,
  validate,
} from "@minutebook/core";
import { check, type Lens, maskRecord, newsFor, recordRow, tellersOf } from "@minutebook/views";
import type { SpaceHandle } from "./handle.js";
import { entryOf } from "./read.js";

/** A new version takes the record's place in time, and the old one is struck, so that it never comes back. */
export async function correctRecord(handle: SpaceHandle, named: string, input: Correction): Promise<Receipt> {
  const { id, actor, note, ...given } = validate(correctionSchema, input, "The correction");
  const changes = Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined)) as typeof given;
  if (Object.keys(changes).length === 0)
    throw new MinutebookError(
      "invalid",
      "The correction changes nothing. Give text, owner, kind, subject, due or progress.",
    );
  const { lens } = await handle.read(readOptionsSchema, {}, "fail closed");
  const entry = entryOfType(lens, named, "record");
  const [target, row] = [entry.id, recordRow(lens, entry)];
  const earlier = id === undefined ? undefined : lens.find(id);
  if (earlier && lens.eventOf("record", earlier)?.supersedes === target)
    return { id: earlier.id, seq: earlier.seq, status: "duplicate" };
  if (!row || row.status === "withdrawn")
    throw new MinutebookError(
      "conflict",
      `The record ${quote(target)} is withdrawn. Correct a current one: see "state".`,
    );

  if (
    (changes.text ?? changes.subject ?? changes.owner ?? changes.due) !== undefined &&
    isSeenByOthers(handle, lens, row)
  ) {
    const message = `Others than this audience can see ${quote(target)}, so words written for it cannot go there. Remove the record, or say it anew.`;
    throw new MinutebookError("forbidden", message);
  }

  const { source, supports, matter, statedBy = supports.map((each) => each.id) } = row;
  // What the row only inherits is not copied, or it would outlive the erasure of the version that states it.
  const stated = lens.eventOf("record", entry);
  const { owner = row.owner, text = row.text, subject = stated?.subject } = changes;
  const kind = changes.kind ?? (changes.due || changes.progress ? "commitment" : row.kind);
  const { due, progress } = { ...(kind === "commitment" && { due: stated?.due, progress: row.progress }), ...changes };
  const spoken = statedBy.filter((each) => lens.eventOf("message", entryOf(lens, each))?.speaker === source);
  const content = { owner, source, layer: layerFor(owner, row), text, kind, subject, due, progress, matter };
  const events: EventInput[] = [
    {
      type: "record",
      id,
      actor,
      ...maskRecord(content),
      supports,
      statedBy: spoken.length > 0 ? spoken : statedBy,
      supersedes: target,
    },
    { type: "invalidation", actor, target: { id: target }, reason: "retracted", note },
  ];
  return (await handle.append(events))[0] as Receipt;
}

/** A caller that is held to a group of people has read what only they may see. */
function isSeenByOthers({ audience, participant }: SpaceHandle, lens: Lens, { supports }: RecordRow): boolean {
  if (!Array.isArray(audience)) return false;
  return !supports.some(({ id }) => {
    const message = lens.eventOf("message", entryOf(lens, id));
    return message && membersOf(message)?.every((member) => member === participant || audience.includes(member));
  });
}

function layerFor(owner: string, row: RecordRow): Layer {
  if (owner === row.owner) return row.layer;
  return owner === GROUP ? "interaction" : owner === row.source ? "core" : "profile";
}

export async function removeRecord(handle: SpaceHandle, id: string, input: Remark): Promise<Receipt> {
  const remark = validate(remarkSchema, input, "Options");
  entryOfType((await handle.read(readOptionsSchema, {})).lens, id, "record");
  const events: EventInput[] = [{ type: "invalidation", ...remark, target: { id }, reason: "retracted" }];
  return (await handle.append(events))[0] as Receipt;
}

export async function confirmVerdict(handle: SpaceHandle, id: string, input: ConfirmOptions): Promise<CheckResult> {
  const { asOf, ...remark } = validate(confirmOptionsSchema, input, "Options");
  const { lens } = await handle.read(readOptionsSchema, { asOf }, "fail closed");
  const news = newsFor(lens, entryOfType(lens, id, "verdict").seq);
  // One event for each audience, so that none is hidden by another. Messages outlast records that are derived again.
  const seen = new Map<string, Set<string>>();
  for (const { newer } of news) {
    const ids = seen.get(newer.scope.join()) ?? new Set();
    for (const seq of [newer.seq, ...tellersOf(lens.view, newer)]) ids.add(lens.entry(seq).id);
    seen.set(newer.scope.join(), ids);
  }
  const events = [...seen.values()].map((ids) => ({ type: "confirmation", ...remark, target: { id }, seen: [...ids] }));
  if (events.length > 0) await handle.append(events);
  const now = await handle.readStatus(readOptionsSchema, {}, id);
  return check(now.lens, entryOf(now.lens, id));
}

function entryOfType(lens: Lens, id: string, type: "record" | "verdict"): Entry {
  const entry = entryOf(lens, id);
  if (entry.type === type) return entry;
  const list = type === "record" ? "state" : "verdicts";
  throw new MinutebookError(
    "invalid",
    `${quote(id)} is of type ${entry.type}. Name a ${type}, as "${list}" lists them.`,
  );
}

import type { EventType } from "../events/drafts.js";
import type { Ref, Target } from "../events/refs.js";
import type { Header, HeaderOf } from "../format/header.js";
import { quote } from "../text.js";
import { OPERATORS, sourcesOf } from "./erasure.js";
import { EXPIRY_PREFIX, expiryIdOf } from "./expiry.js";
import { isWithin, joinScopes, PUBLIC, type Scope } from "./scope.js";

/** What the ledger knows of an accepted event. All of it follows from headers. */
export interface Entry {
  seq: number;
  id: string;
  type: EventType;
  /** The version of the rules that its commit named. It is judged by those for good. */
  rules: number;
  recordedAtMs: number;
  /** Conversation time: a message's own, else that of the latest event it cites, else the time of recording. */
  timeMs: number;
  scope: Scope;
  /** The first version of the chain that an edit or update joined. */
  chain?: number;
  /** The seqs of the supports that state a record, in order, if it names them. Its time is theirs. */
  statedBy?: number[];
  /** The lane of a speech message. */
  lane?: string;
  /** The seq of the erasure that named it. The one field that is set later. */
  erasedAt?: number;
}

/** Why one event cannot be accepted. Its message continues a sentence that starts with the field. */
export class Refusal extends Error {
  readonly field: string;
  readonly code: "invalid" | "conflict";

  constructor(field: string, message: string, code: "invalid" | "conflict" = "invalid") {
    super(message);
    this.field = field;
    this.code = code;
  }
}

type Find = (id: string) => Entry | undefined;

const SUPPORTS: readonly EventType[] = ["message", "record", "verdict", "summary", "certificate"];
const TARGETS: readonly EventType[] = [...SUPPORTS, "alias"];

/** Checks one header's refs against the events before it, and works out its entry. Throws a `Refusal`. */
export function placeEvent(header: Header, seq: number, recordedAtMs: number, rules: number, find: Find): Entry {
  const { id, type } = header;
  const entry: Entry = { seq, id, type, rules, recordedAtMs, timeMs: recordedAtMs, scope: PUBLIC };
  if (header.id.startsWith(EXPIRY_PREFIX) && !isExpiry(header)) {
    throw new Refusal("id", `starts with ${quote(EXPIRY_PREFIX)}, which is kept for the expiry of verdicts`);
  }
  refuseErased(sourcesOf(header), header.type === "receipt" ? "served" : "supports", find);
  switch (header.type) {
    case "erasure":
      return placeErasure(header, entry, find);
    case "receipt":
      return placeReceipt(header, entry, find);
    case "message":
      return placeMessage(header, entry, find);
    case "record":
      return placeRecord(header, entry, find);
    case "link":
      return placeLink(header, entry, find);
    case "repeat": {
      const record = resolve(header.target.id, "target", ["record"], find);
      return { ...entry, scope: scopeOf([record, ...resolveAll(header.supports, "supports", ["message"], find)]) };
    }
    case "verdict":
      return placeVerdict(header, entry, find);
    case "confirmation": {
      const seen = header.seen.map((id) => resolve(id, "seen", ["message", "record"], find));
      return { ...entry, scope: scopeOf([resolve(header.target.id, "target", ["verdict"], find), ...seen]) };
    }
    case "certificate":
      return { ...entry, scope: scopeOf(resolveAll(header.drawnFrom, "drawnFrom", ["message", "certificate"], find)) };
    case "summary":
      return placeSummary(header, entry, find);
    case "dependency":
      return placeDependency(header, entry, find);
    case "invalidation":
      return { ...entry, scope: scopeOf(resolveAll([header.target], "target", TARGETS, find)) };
    case "reinstatement":
      return { ...entry, scope: resolve(header.invalidation, "invalidation", ["invalidation"], find).scope };
    case "alias":
    case "policy":
    case "version":
    case "writer_pass":
    case "writer_run":
      return entry;
  }
}

function isExpiry(header: Header): boolean {
  return header.type === "invalidation" && "id" in header.target && header.id === expiryIdOf(header.target.id);
}

function placeMessage(header: HeaderOf<"message">, entry: Entry, find: Find): Entry {
  if (header.time !== undefined) entry.timeMs = Date.parse(header.time);
  if (header.audienceId !== undefined) entry.scope = [header.audienceId];
  if (header.laneId !== undefined) entry.lane = header.laneId;
  if (header.supersedes === undefined) return entry;
  const target = resolve(header.supersedes, "supersedes", ["message"], find);
  if (target.scope[0] !== header.audienceId) {
    throw new Refusal("audience", `differs from that of ${quote(target.id)}; an edit keeps its audience`);
  }
  return { ...entry, chain: target.chain ?? target.seq };
}

function placeRecord(header: HeaderOf<"record">, entry: Entry, find: Find): Entry {
  const supports = resolveAll(header.supports, "supports", ["message"], find);
  const statedBy = header.statedBy && new Set(header.statedBy);
  const stating = statedBy ? supports.filter(({ id }) => statedBy.delete(id)) : supports;
  if (statedBy?.size) throw new Refusal("statedBy", "names a message that is not among the supports");
  if (statedBy) entry.statedBy = stating.map(({ seq }) => seq).sort((a, b) => a - b);
  const timeMs = latestTime(stating);
  const scope = scopeOf(supports);
  if (header.supersedes === undefined) return { ...entry, timeMs, scope };
  const target = resolve(header.supersedes, "supersedes", ["record"], find);
  if (!isWithin(scope, target.scope)) {
    const fault = `names ${quote(target.id)}, which has another audience than the cited messages; add a separate record`;
    throw new Refusal("supersedes", fault);
  }
  return { ...entry, timeMs, scope: target.scope, chain: target.chain ?? target.seq };
}

function placeLink({ between }: HeaderOf<"link">, entry: Entry, find: Find): Entry {
  if (between[0] === between[1]) throw new Refusal("between", "names one record twice");
  return { ...entry, scope: scopeOf(between.map((id) => resolve(id, "between", ["record"], find))) };
}

function placeVerdict(header: HeaderOf<"verdict">, entry: Entry, find: Find): Entry {
  if (header.supports.length === 0 && !header.pending) throw new Refusal("supports", "must not be empty");
  for (const id of header.basedOn ?? []) resolve(id, "basedOn", undefined, find);
  const supports = resolveAll(header.supports, "supports", SUPPORTS, find);
  const alternatives = resolveAll(header.alternatives?.flat() ?? [], "alternatives", SUPPORTS, find);
  const cited = [...supports, ...alternatives];
  const scope = joinScopes([scopeOf(cited), header.audienceId === undefined ? PUBLIC : [header.audienceId]]);
  return { ...entry, timeMs: cited.length > 0 ? latestTime(cited) : entry.timeMs, scope };
}

/** It holds nothing of its certificate's sample, so its messages alone say who may see it. */
function placeSummary(header: HeaderOf<"summary">, entry: Entry, find: Find): Entry {
  resolve(header.certificate, "certificate", ["certificate"], find);
  const supports = resolveAll(header.supports, "supports", ["message"], find);
  return { ...entry, timeMs: latestTime(supports), scope: scopeOf(supports) };
}

function placeDependency({ from, on }: HeaderOf<"dependency">, entry: Entry, find: Find): Entry {
  if (!("id" in from)) {
    if (on.some((ref: Ref) => "id" in ref))
      throw new Refusal("on", "names an event, but a premise rests on premises alone");
    return entry;
  }
  const verdict = resolve(from.id, "from", ["verdict"], find);
  const supports = resolveAll(on, "on", SUPPORTS, find);
  const later = supports.find((support) => support.seq >= verdict.seq);
  if (later)
    throw new Refusal("on", `names ${quote(later.id)}, which is not earlier than the verdict ${quote(from.id)}`);
  return { ...entry, scope: scopeOf([verdict, ...supports]) };
}

function placeErasure({ ids }: HeaderOf<"erasure">, entry: Entry, find: Find): Entry {
  for (const id of ids) resolve(id, "ids", undefined, find);
  if (new Set(ids).size < ids.length) throw new Refusal("ids", "names an event twice");
  // So nodes that finish one erasure at the same time log each id once between them.
  refuseErased(ids, "ids", find);
  return { ...entry, scope: OPERATORS };
}

function placeReceipt({ asOf, served, redacts }: HeaderOf<"receipt">, entry: Entry, find: Find): Entry {
  if (asOf >= entry.seq) throw new Refusal("asOf", "is not an earlier position");
  for (const id of served) resolve(id, "served", undefined, find);
  if (redacts !== undefined) resolve(redacts, "redacts", ["receipt"], find);
  return { ...entry, scope: OPERATORS };
}

function refuseErased(ids: readonly string[], field: string, find: Find): void {
  const erased = ids.find((id) => find(id)?.erasedAt !== undefined);
  if (erased !== undefined) throw new Refusal(field, `names ${quote(erased)}, which has been erased`, "conflict");
}

function latestTime(entries: readonly Entry[]): number {
  return entries.reduce((latest, { timeMs }) => Math.max(latest, timeMs), Number.NEGATIVE_INFINITY);
}

function scopeOf(entries: readonly Entry[]): Scope {
  return joinScopes(entries.map(({ scope }) => scope));
}

function resolveAll(refs: readonly Target[], field: string, types: readonly EventType[], find: Find): Entry[] {
  return refs.flatMap((ref) => ("id" in ref ? [resolve(ref.id, field, types, find)] : []));
}

function resolve(id: string, field: string, types: readonly EventType[] | undefined, find: Find): Entry {
  const entry = find(id);
  if (!entry) throw new Refusal(field, unknownRef(id));
  if (types && !types.includes(entry.type)) {
    throw new Refusal(field, `names the ${entry.type} ${quote(id)}, but takes only: ${types.join(", ")}`);
  }
  return entry;
}

export function unknownRef(id: string): string {
  return `names ${quote(id)}, which is not an earlier event of this space; append that first`;
}

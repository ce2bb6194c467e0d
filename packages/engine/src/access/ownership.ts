/*
 * A bound key alters only what is its own: what it appended, or what is in its participant's name.
 *
 * 1. To edit, update, retract, reinstate, confirm or add a support to an event is to alter it.
 * 2. So is to hide it: a private support narrows a verdict, and with it all that others have built on that verdict.
 * 3. A link alters the older record, and the rejection of one the newer. A record is stated by its owner's own messages
 *    alone, since replacing it withdraws the verdicts on them.
 * 4. An adapter reads a session or an item back from the latest messages in its place, so to add one there alters it.
 * 5. Outside premises are nobody's. Anyone may report that one has failed, and only the reporter may take that back.
 */
import { type Draft, type DraftOf, type Entry, isLaterVersion, isWithin, quote } from "@minutebook/core";
import { citing, headerAt, type Lens, listMessages, noticeLiftedBy } from "@minutebook/views";
import { idsIn } from "./refs.js";

const ALTERING = ["supersedes", "target", "invalidation", "from"] as const;
/** In these, the messages of one item share a `callId`. */
const ITEM_CHANNELS = ["langgraph", "minutebook:parts"];

export interface Owner {
  participant: string;
  key?: string;
}

export interface OwnershipFault {
  field: string;
  /** It continues a sentence that starts with the field. */
  fault: string;
}

/** `whole` hides nothing. */
export function ownershipFault(whole: Lens, draft: Draft, owner: Owner): OwnershipFault | undefined {
  const isOthers = (entry: Entry | undefined): boolean => entry !== undefined && !isOwn(whole, entry, owner);
  for (const [field, id] of idsIn(draft, ALTERING)) {
    const entry = whole.find(id);
    if (isOthers(entry)) return { field, fault: `names ${quote(id)}, which is someone else's` };
    // An update joins the chain, and so also takes the place of whichever version is in force.
    const current = entry && field === "supersedes" ? whole.currentVersion(entry) : undefined;
    if (current !== undefined && isOthers(whole.entry(current)))
      return { field, fault: `names ${quote(id)}, which someone else has updated` };
  }
  for (const [field, id] of overtakenBy(whole, draft)) {
    if (isOthers(whole.find(id)))
      return {
        field,
        fault: `${field === "statedBy" ? "must leave out" : "names"} ${quote(id)}, which is someone else's`,
      };
  }
  if (draft.type === "message" && isOthers(documentJoinedBy(whole, draft)))
    return { field: "channel", fault: "holds a session or an item that is someone else's" };
  if (draft.type === "dependency" && narrowedBy(whole, draft).some(isOthers)) {
    return { field: "on", fault: "would hide what others have built on the verdict" };
  }
  const notice = draft.type === "version" ? noticeLiftedBy(whole.view, draft, whole.position) : undefined;
  if (notice === undefined || !isOthers(whole.entry(notice))) return undefined;
  return { field: "version", fault: "would bring back a version that someone else has replaced" };
}

/** The records and messages whose verdicts an event may withdraw or restore, now or later. */
function overtakenBy(whole: Lens, draft: Draft): Iterable<[field: string, id: string]> {
  if (draft.type === "record")
    return (draft.statedBy ?? draft.supports.map(({ id }) => id)).map((id) => ["statedBy", id]);
  if (draft.type === "repeat") return idsIn(draft, ["supports"]);
  if (draft.type !== "link") return [];
  const [a, b] = draft.between.map((id) => whole.find(id));
  if (!a || !b) return idsIn(draft, ["between"]);
  const altered = isLaterVersion(a, b) === (draft.relation === "unrelated") ? a : b;
  // A link holds for a whole chain, so whichever version is in force must be theirs too.
  return [altered.seq, whole.currentVersion(altered) ?? altered.seq].map((seq) => ["between", whole.entry(seq).id]);
}

function documentJoinedBy(whole: Lens, { channel, callId, metadata }: DraftOf<"message">): Entry | undefined {
  if (channel === undefined) return undefined;
  const isItem = ITEM_CHANNELS.includes(channel) && callId !== undefined;
  if (!isItem && metadata?.adapter !== "openai-agents") return undefined;
  const [last] = listMessages(whole, { channel, callId: isItem ? callId : undefined, limit: 1 });
  return last && whole.entry(last.seq);
}

function isOwn(whole: Lens, entry: Entry, { participant, key }: Owner): boolean {
  if (key !== undefined && headerAt(whole.view, entry.seq).key === key) return true;
  const event = whole.event(entry);
  return (
    participant === (event && ("speaker" in event ? event.speaker : "source" in event ? event.source : event.actor))
  );
}

/** All that rests on a verdict, if these late supports leave fewer people who may see it. */
function narrowedBy(whole: Lens, { from, on }: DraftOf<"dependency">): Entry[] {
  const verdict = "id" in from ? whole.find(from.id) : undefined;
  if (!verdict) return [];
  const narrows = (id: string): boolean => {
    const support = whole.find(id);
    return !support || !isWithin(whole.scopeOf(support), whole.scopeOf(verdict));
  };
  if (!on.some((ref) => "id" in ref && narrows(ref.id))) return [];
  const above = new Map([[verdict.seq, verdict]]);
  for (const seq of above.keys()) for (const entry of citing(whole, seq)) above.set(entry.seq, entry);
  return [...above.values()];
}

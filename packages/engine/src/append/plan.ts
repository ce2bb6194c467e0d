import {
  accept,
  type Commit,
  checkRequires,
  commitBytes,
  type Draft,
  type DraftOf,
  differingField,
  type Entry,
  FIRST,
  highest,
  keyedId,
  LIMITS,
  MinutebookError,
  newCommitHead,
  parseCommit,
  quote,
  type Receipt,
  randomToken,
  rejectionError,
  type Status,
  sealEvents,
  type Versions,
  versionsFor,
} from "@minutebook/core";
import { isMark } from "@minutebook/recall";
import {
  type Built,
  check,
  checkCost,
  entryById,
  envelopeAt,
  Lens,
  ledgerOf,
  type SpaceRows,
  seqOf,
} from "@minutebook/views";
import { type Bounds, checkBound, inNameOf } from "../access/participant.js";

/** An event to append. One with a `contentKey` takes its id from that, under the space's secret. */
export type Proposal = { draft: Draft & { id: string } } | { draft: Draft; contentKey: string };

export interface Submission extends Bounds {
  proposals: readonly Proposal[];
  requires?: readonly string[];
  /** The API key that asks. */
  key?: string;
  /** For a commit that needs later rules than its events show. */
  versions?: Versions;
  /** Whether every draft has come from `parseEvent`. */
  isValidated?: boolean;
  /** Do not wait for the views. Only a read that catches up first is then sure to see the events. */
  acknowledgeEarly?: boolean;
}

export interface Plan {
  /** One for each proposal. */
  outcomes: Omit<Receipt, "seq">[];
  /** Absent when there is nothing new. */
  sealed?: { commit: Commit; built: Built };
  /** Its cost depends on what is in the space, so it must not be planned beside commits that have not landed. */
  isCostly?: boolean;
}

type Identified = Draft & { id: string };

/** Works out the commit for a submission against a space as it stands, or throws why the ledger would refuse it. */
export function planCommit(space: SpaceRows, submission: Submission, secret: string, appendedAt: string): Plan {
  const { proposals, requires = [], key, isValidated = false } = submission;
  checkBound(space, submission, proposals, requires);
  const { outcomes, batch, places } = sortOut(new Lens(space), submission, secret);
  const fresh = [...batch.values()];
  // A caller acts once its append succeeds, so a repeat too is refused when its verdict has fallen.
  const refusal = refusalOf(space, submission, requires, fresh.length === 0 && proposals.length > 0);
  if (refusal) throw refusal;
  if (fresh.length === 0) return { outcomes };

  const sealed = sealEvents(fresh, { space: space.name, secret, appendedAt, key }, requires);
  const headers = sealed.map(({ header }) => header);
  const versions = highest(versionsFor([...fresh, ...headers]), submission.versions ?? FIRST);
  const head = newCommitHead(space.name, sealed.length, secret, space.row.secret === undefined, versions);
  const commit = { head: JSON.stringify(head), events: sealed.map(({ envelope }) => envelope) };
  const bytes = commitBytes(commit);
  if (bytes > LIMITS.commitBytes) {
    const remedy = fresh.length > 1 ? "Split it" : "Shorten the event: it is counted as JSON, escapes included";
    const message = `The batch takes ${bytes} bytes, over the limit of ${LIMITS.commitBytes} for one commit. ${remedy}.`;
    throw new MinutebookError("too_large", message);
  }
  // The ledger is handed these objects, so they must pass all that it would ask of the text.
  const parsed = parseCommit(commit, { head, headers });
  if (parsed.kind !== "commit") {
    throw new MinutebookError(
      "invalid",
      `The batch cannot be stored: ${"reason" in parsed ? parsed.reason : parsed.uses}.`,
    );
  }
  // `sortOut` has just looked for each of the new ids.
  const decision = accept(head, headers, ledgerOf(space.view, space.row, batch));
  if (decision.accepted) {
    const { entries } = decision;
    const isCostly = checkCost(space, fresh, { head, events: sealed }, entries);
    const built = { head, bytes, plannedAt: space.row.head, isValidated, entries, parsed: { headers, drafts: fresh } };
    return { outcomes, sealed: { commit, built }, isCostly };
  }
  const { index } = decision.rejection;
  throw rejectionError({ ...decision.rejection, index: index === undefined ? undefined : places[index] });
}

/** Undefined if the ledger did not take the commit. Its digests are salted, so finding its first header proves that it did. */
export function receiptsOf({ view }: SpaceRows, { outcomes, sealed }: Plan): Receipt[] | undefined {
  const first = sealed && entryById(view, outcomes.find(({ status }) => status === "accepted")?.id ?? "");
  if (sealed && (!first || envelopeAt(view, first.seq).header !== sealed.commit.events[0]?.header)) return undefined;
  let next = first?.seq ?? 0;
  return outcomes.map(({ id, status }) => ({ id, seq: status === "accepted" ? next++ : seqOf(view, id), status }));
}

/** A participant must not act on the old word after hearing the new, whoever they are writing for. */
export function callersLens(space: SpaceRows, { participant, audience }: Bounds): Lens {
  return new Lens(space, participant === undefined ? { audience } : { viewer: participant });
}

/** The ledger's test of `requires`, which also counts the private news that the caller may see, and gives the reason. */
export function refusalOf(
  space: SpaceRows,
  caller: Bounds,
  requires: readonly string[],
  isRepeat = false,
): MinutebookError | undefined {
  if (requires.length === 0) return undefined;
  const lens = callersLens(space, caller);
  let said: string | undefined;
  const statusOf = (verdict: Entry): Status => {
    const { status, causes } = check(lens, verdict);
    said = causes.find(({ by, reason }) => by || reason === "private")?.note;
    return status;
  };
  const rejection = checkRequires(requires, { ...ledgerOf(space.view, space.row), statusOf });
  if (!rejection) return undefined;
  const reason = said ? `${rejection.reason}. ${said}` : rejection.reason;
  if (!isRepeat) return rejectionError({ ...rejection, reason });
  const message = `The events are stored, from an earlier call, but do not act on them now: ${reason}.`;
  return new MinutebookError("conflict", message, { field: "requires" });
}

/** Tells what is new from what is already there. `places` holds each new event's index among the proposals. */
function sortOut(
  lens: Lens,
  { proposals, participant }: Submission,
  secret: string,
): { outcomes: Plan["outcomes"]; batch: Map<string, Identified>; places: number[] } {
  const batch = new Map<string, Identified>();
  const places: number[] = [];
  const contentOf = (id: string): Draft | undefined => batch.get(id) ?? storedDraft(lens, id);
  const outcomes = proposals.map((proposal, index): Omit<Receipt, "seq"> => {
    const id = "contentKey" in proposal ? `m${keyedId(secret, "content", [proposal.contentKey])}` : proposal.draft.id;
    let draft: Identified = "contentKey" in proposal ? named(proposal.draft, id) : proposal.draft;
    if (draft.type === "message" && draft.supersedes !== undefined) {
      draft = { ...asEditOf(draft, contentOf(draft.supersedes), index), id };
    }
    if (!batch.has(id) && !lens.find(id)) {
      if (isMark(id)) {
        const message = `Event ${index + 1}: "id" ${quote(id)} has the form in which contexts cite other events. Use another.`;
        throw new MinutebookError("invalid", message, { index, field: "id" });
      }
      batch.set(id, inNameOf(participant, draft));
      places.push(index);
      return { id, status: "accepted" };
    }
    if (lens.find(id)?.erasedAt !== undefined) return { id, status: "erased" };
    const known = "contentKey" in proposal ? undefined : contentOf(id);
    const field = known && differingField(known, known.actor === participant ? inNameOf(participant, draft) : draft);
    if (field === undefined) return { id, status: "duplicate" };
    const fault = `"id" ${quote(id)} is taken by an event whose "${field}" differs`;
    const message = `Event ${index + 1}: ${fault}. Use a new id, with "supersedes" if it is an edit.`;
    throw new MinutebookError("conflict", message, { index, field: "id" });
  });
  return { outcomes, batch, places };
}

function storedDraft(lens: Lens, id: string): Draft | undefined {
  const entry = lens.find(id);
  const event = entry && lens.event(entry);
  if (!event) return undefined;
  const { seq, recordedAt, key, requires, ...draft } = event;
  return draft;
}

/** An edit stays where its target was, and only its speaker can make one: the ledger cannot see who speaks. */
function asEditOf(edit: DraftOf<"message">, target: Draft | undefined, index: number): DraftOf<"message"> {
  if (target?.type !== "message") return edit;
  if (target.speaker !== edit.speaker) {
    const message = `Event ${index + 1}: "speaker" differs from that of the message it edits. Retract that one and add a new one.`;
    throw new MinutebookError("invalid", message, { index, field: "speaker" });
  }
  const { audience = target.audience, channel = target.channel, replyTo = target.replyTo, kind = target.kind } = edit;
  return { ...edit, audience, channel, replyTo, kind, byAgent: target.byAgent };
}

export function withId(draft: Draft): Proposal {
  // A leading dash would make the id read as a flag on a command line.
  return { draft: draft.id === undefined ? named(draft, `e${randomToken()}`) : (draft as Identified) };
}

/** Not `{ ...draft, id }`: Node 20 would give each such object a hidden class of its own, which slows all that reads it. */
function named(draft: Draft, id: string): Identified {
  return Object.assign({}, draft, { id });
}

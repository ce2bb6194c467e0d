/*
 * The erasure of a halted space. Nobody can tell what its unread commits hold, or give an erasure a seq there. So it goes
 * whole, by a commit that no rule judges, and the space is closed for good.
 */
import {
  bodyDigest,
  type ErasureRequest,
  hasCode,
  LATEST,
  MinutebookError,
  messageOf,
  newCommitHead,
  newSecret,
  parseCommit,
  sealEvents,
  spaceOfCommit,
  toIso,
  tryJson,
} from "@minutebook/core";
import { type Log, pagesOf } from "@minutebook/log";
import { firstMissing } from "@minutebook/views";
import type { Replica } from "../replica.js";

/** Why a space cannot be read, if it is halted or damaged. It then throws, unless `all` of it is to be erased. */
export async function haltOf(replica: Replica, space: string, all = false): Promise<string | undefined> {
  try {
    await replica.fresh(space);
    return undefined;
  } catch (cause) {
    const rows = replica.views.evenIfHalted(space);
    const { halted } = rows.row;
    if (!halted && !(hasCode(cause, "corrupt") && firstMissing(rows))) throw cause;
    const reason = halted?.message ?? messageOf(cause);
    if (all) return reason;
    if (halted?.isPurged) throw cause;
    const message = `${reason} Until then it can only be erased whole, with "minutebook erase --all".`;
    throw new MinutebookError(halted?.code ?? "corrupt", message, { cause });
  }
}

interface LoggedEvent {
  id: string;
  type: string;
  /** Of the body as it now is, which may have been altered. Absent if it is gone. */
  digest?: string;
  isOfNewerRelease: boolean;
}

/** Every event that the log holds for a space, taken or not. */
export async function eventsInLog(log: Log, space: string): Promise<LoggedEvent[]> {
  const partition = log.partitionOf(space);
  const events: LoggedEvent[] = [];
  for await (const page of pagesOf(log, partition, await log.end(partition))) {
    for (const { commit } of page.filter((entry) => spaceOfCommit(entry.commit) === space)) {
      const isOfNewerRelease = parseCommit(commit).kind === "newer";
      for (const { header, body } of commit.events) {
        const { id, type } = Object(tryJson(header));
        const digest = body ? bodyDigest(body) : undefined;
        events.push({ id: String(id), type: String(type), digest, isOfNewerRelease });
      }
    }
  }
  return events;
}

export async function logPurge(log: Log, space: string, { actor, note }: ErasureRequest, key?: string): Promise<void> {
  const [secret, at] = [newSecret(), toIso(Date.now())];
  // A commit must hold an event.
  const blank = { type: "message", id: "purge", speaker: "minutebook", kind: "system", text: "" } as const;
  const sealed = sealEvents([blank], { space, secret, appendedAt: at });
  const events = sealed.map(({ envelope }) => ({ header: envelope.header, body: null }));
  const head = { ...newCommitHead(space, 1, secret, false, LATEST), purge: { at, key, actor, note } };
  await log.append(space, { head: JSON.stringify(head), events });
}

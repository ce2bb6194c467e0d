/*
 *   b:<token>:0 │ b:<token>:1 │ … │ c:<token>          one commit, always within one batch
 *   body          body              head and headers
 *
 * 1. A batch is stored whole or not at all, so there is no unfinished commit, and a fetch from any offset within a
 *    commit brings all of it. A commit's position is the offset of its last record.
 * 2. The token is new for every send, so compaction removes only what has a tombstone. Were bodies keyed by digest, a
 *    commit that landed twice would lose the bodies of its accepted copy to the rejected one.
 * 3. A body that is missing or altered is the ledger's to judge. Any other damage halts the partition: skipping a
 *    commit would renumber its space on this node alone.
 */
import { type Commit, decodeCommit, encodeCommit, FOREIGN, randomToken } from "@minutebook/core";
import type { Found } from "../remote/backend.js";
import { looksSealed, seal, unseal } from "../remote/seal.js";
import { type Batch, isIntact, recordsOf } from "./batches.js";
import type { KafkaRecord } from "./topic.js";

export const LABEL_PREFIX = "label:";
/** A tombstone for nothing. */
export const NUDGE: KafkaRecord = { key: "nudge", value: null };

const BODY_KEY = /^b:[\w-]{22}:\d+$/;
const COMMIT_KEY = /^c:([\w-]{22})$/;

export function bodyKey(token: string, index: number): string {
  return `b:${token}:${index}`;
}

/** Adds a commit's records to a batch, and gives its token. */
export function layOut({ head, events }: Commit, identity: string, batch: KafkaRecord[]): string {
  const token = randomToken();
  for (const [index, { body }] of events.entries()) if (body) batch.push({ key: bodyKey(token, index), value: body });
  const headers = encodeCommit({ head, events: events.map(({ header }) => ({ header, body: null })) });
  batch.push({ key: `c:${token}`, value: seal(identity, token, headers) });
  return token;
}

/** The commits and foreign records of a batch. If it is damaged, the damage alone. */
export async function gather(batch: Batch): Promise<Found[]> {
  const records = await recordsOf(batch);
  const found: Found[] = records ? [] : [{ offset: batch.last, commit: FOREIGN }];
  const bodies = new Map<string, Buffer>();
  for (const record of records ?? []) {
    const { value } = record;
    const [offset, key] = [Number(record.offset), record.key?.toString("latin1") ?? ""];
    const token = COMMIT_KEY.exec(key)?.[1];
    if (BODY_KEY.test(key)) {
      if (value) bodies.set(key, value);
    } else if (value && (token !== undefined || (looksSealed(value) && !isIntact(batch)))) {
      const opened = token === undefined ? undefined : unseal(token, value);
      if (!opened || !token) return [{ offset, damage: "the commit there fails its checksum" }];
      found.push({ offset, token, identity: opened.identity, commit: join(opened.bytes, token, bodies) });
    } else if (!record.isControlRecord && !key.startsWith(LABEL_PREFIX) && (value || key !== NUDGE.key)) {
      found.push({ offset, commit: FOREIGN });
    }
  }
  if (bodies.size > 0) return [{ offset: batch.last, damage: "there are bodies whose commit has been removed" }];
  const isDoubtful = found.length === 0 || found.some((each) => "commit" in each && each.commit === FOREIGN);
  return isDoubtful && !isIntact(batch) ? [{ offset: batch.last, damage: "the batch there fails its CRC" }] : found;
}

function join(headers: Buffer, token: string, bodies: Map<string, Buffer>): Commit {
  const commit = decodeCommit(headers);
  for (const [index, event] of commit.events.entries()) {
    const key = bodyKey(token, index);
    event.body = bodies.get(key)?.toString() || null;
    bodies.delete(key);
  }
  return commit;
}

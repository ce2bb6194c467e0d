/*
 *   revision   0       1        2        …        one stream, and so one partition
 *              label   commit   commit
 *
 * A commit is one binary event, so that it is atomic and its bytes are kept. Its offset is its revision. The server
 * cannot remove part of an event, so this log does not forget.
 */
import { randomUUID } from "node:crypto";
import { binaryEvent } from "@eventstore/db-client";
import { type Commit, decodeCommit, encodeCommit, FOREIGN } from "@minutebook/core";
import type { Backend, Description, Found, PackedBatch } from "../remote/backend.js";
import { damagedLog, newLabel, readLabel, replacedLog } from "../remote/label.js";
import { looksSealed, seal, unseal } from "../remote/seal.js";
import { bytesOf, Stream } from "./stream.js";

const LABEL_TYPE = "minutebook-label";
const COMMIT_TYPE = "minutebook-commit";
const READ_EVENTS = 2000;
/** The `$tb` that a soft delete sets: the greatest 64-bit integer, as JSON rounds it. */
const SOFT_DELETED = 2 ** 63;

/** A stream that holds a log. */
export class LogStream extends Stream implements Backend {
  /** Fewer where events are large, since the server sends all that is asked for. */
  #pageEvents = READ_EVENTS;

  async describe(): Promise<Description> {
    const found = { refusal: await this.#refusal(), forgets: false };
    const events = await this.read(0, 1);
    if (!events) return found;
    if (events[0]?.revision === 0n) return { ...found, label: readLabel(bytesOf(events[0]), this.shown) };
    throw damagedLog(this.shown, 0, 0, "the start of the stream was truncated");
  }

  async create(): Promise<void> {
    await this.append([binaryEvent({ type: LABEL_TYPE, data: newLabel(1) })], true);
  }

  async checkWhole(_partition: number, seen: number): Promise<void> {
    if (seen > 0) await this.#last(seen);
  }

  /** The last event may be a megabyte, so it is asked for only when there is a new one. */
  async end(_partition: number, seen: number): Promise<number> {
    return (await this.read(seen + 1, 1))?.length === 0 ? seen : this.#last(seen);
  }

  async page(_partition: number, after: number): Promise<Found[]> {
    const events = await this.read(after + 1, this.#pageEvents);
    if (!events) throw replacedLog(this.shown);
    this.#pageEvents = Math.min(Math.max(2 * events.length, 16), READ_EVENTS);
    return events.map((event, at): Found => {
      const [offset, bytes] = [after + 1 + at, bytesOf(event)];
      if (Number(event.revision) !== offset) return { offset, damage: "the commit there is missing" };
      if (event.type !== COMMIT_TYPE && !looksSealed(bytes)) return { offset, commit: FOREIGN };
      const opened = unseal(event.id, bytes);
      if (!opened) return { offset, damage: "the commit there fails its checksum" };
      return { offset, token: event.id, identity: opened.identity, commit: decodeCommit(opened.bytes) };
    });
  }

  async pack(_partition: number, commits: Commit[], identity: string): Promise<PackedBatch> {
    const events = commits.map((commit) => {
      const id = randomUUID();
      return binaryEvent({ id, type: COMMIT_TYPE, data: seal(identity, id, encodeCommit(commit)) });
    });
    const send = async (): Promise<number> => (await this.append(events)) ?? Promise.reject(replacedLog(this.shown));
    return { token: events.at(-1)?.id ?? "", distances: events.map((_, at) => events.length - 1 - at), send };
  }

  async #last(seen: number): Promise<number> {
    const [last] = (await this.read("last", 1)) ?? [];
    if (!last) throw replacedLog(this.shown);
    if (last.revision < seen) throw damagedLog(this.shown, 0, seen, "the stream no longer reaches that far");
    return Number(last.revision);
  }

  async #refusal(): Promise<string | undefined> {
    const { maxAge: $maxAge, maxCount: $maxCount, truncateBefore: $tb } = await this.metadata();
    if ($tb === SOFT_DELETED) {
      const fault = `${this.shown} was soft-deleted, which leaves its last commit on disk even after a scavenge`;
      return `${fault}. To be rid of that, hard-delete the stream and scavenge. For a new log, choose another name.`;
    }
    const limits = Object.entries({ $maxAge, $maxCount, $tb }).flatMap(([name, is]) => (is ? `${name} is ${is}` : []));
    if (limits.length === 0) return undefined;
    const remedy = 'Remove that from its metadata, or move the log to a new stream with "minutebook copy"';
    return `${this.shown} is not safe as a log: ${limits.join(" and ")}, which removes history. ${remedy}.`;
  }
}

import { bodyDigest, type Commit, FOREIGN, GAP, type LogEntry, MinutebookError } from "@minutebook/core";
import { partitionOf, SHARED_PARTITION } from "../partition.js";
import type { LogFacts } from "../port.js";
import { damagedLog, replacedLog } from "../remote/label.js";
import { Outbox, type Parcel } from "../remote/outbox.js";
import { inRounds } from "../remote/rounds.js";
import { labelOf, refusalOf, truncated } from "./inspect.js";
import { typeOf } from "./kafkajs.js";
import { bodyKey, gather, layOut } from "./layout.js";
import type { KafkaRecord, Topic } from "./topic.js";

const READ_BYTES = 2_000_000;
const TRUST_MS = 30_000;
const TOMBSTONES_PER_BATCH = 10_000;

interface Stored extends LogEntry {
  token?: string;
}

/** One partition of the log. The topic is checked again after any failure, and every half minute of use. */
export class Partition {
  readonly end = inRounds(() => this.#persist(() => this.#askEnd()));
  readonly outbox: Outbox;
  readonly #topic: Topic;
  readonly #number: number;
  readonly #facts: LogFacts;
  #trustedUntil: number;
  #checking: Promise<void> | undefined;
  #refusal: string | undefined;
  /** The partition is known to reach at least this far. */
  #seen = 0;

  constructor(topic: Topic, number: number, facts: LogFacts, isChecked: boolean) {
    this.#topic = topic;
    this.#number = number;
    this.#facts = facts;
    this.#trustedUntil = isChecked ? Date.now() + TRUST_MS : 0;
    this.outbox = new Outbox(topic.retrier, (commits) => this.#attempt(() => this.#pack(commits)));
  }

  distrust(): void {
    this.#trustedUntil = 0;
  }

  async read(after: number): Promise<LogEntry[]> {
    return (await this.#persist(() => this.#page(after))).map(({ position, commit }) => ({ position, commit }));
  }

  async forget(digests: ReadonlySet<string>): Promise<void> {
    for (let after = 0, end = await this.end(); after < end; ) {
      const page = await this.#persist(() => this.#page(after));
      await this.#bury(page, (body) => digests.has(bodyDigest(body)));
      after = page.at(-1)?.position.offset ?? after;
    }
  }

  async discard(offset: number): Promise<void> {
    const page = await this.#persist(() => this.#page(offset - 1, 1));
    const there = page.filter(({ position }) => position.offset === offset);
    await this.#bury(there, () => true);
  }

  async #bury(entries: Stored[], mustGo: (body: string) => boolean): Promise<void> {
    const tombstones = entries.flatMap(({ commit, token }) =>
      commit.events.flatMap(({ body }, at) =>
        token && body && mustGo(body) ? { key: bodyKey(token, at), value: null } : [],
      ),
    );
    while (tombstones.length > 0) {
      const batch = tombstones.splice(0, TOMBSTONES_PER_BATCH);
      await this.#persist(() => this.#topic.produce(this.#number, batch));
    }
  }

  async #askEnd(): Promise<number> {
    const seen = this.#seen;
    const end = (await this.#topic.next(this.#number)) - 1;
    // Either a deposed leader answered or records are lost. The check that follows a failure tells which.
    if (end < seen) throw new Error("a broker is behind what this node has read");
    this.#seen = Math.max(this.#seen, end);
    return end;
  }

  async #page(after: number, maxBytes = READ_BYTES): Promise<Stored[]> {
    const { shown } = this.#topic.options;
    const partition = this.#number;
    const fetched = await this.#topic.fetch(partition, after + 1, maxBytes).catch(async (error: unknown) => {
      if (typeOf(error) !== "OFFSET_OUT_OF_RANGE" || (await this.#askEnd()) >= after) throw error;
    });
    if (!fetched) return [];
    if (fetched.start > 0) throw truncated(shown, partition);
    // A new leader may not yet show all that the old one did.
    if (fetched.batches.length === 0 && Math.max(fetched.next - 1, this.#seen) > after) {
      if (fetched.next - 1 > after || (await this.#askEnd()) > after) throw new Error("a broker held the records back");
    }
    const page: Stored[] = [];
    for (const batch of fetched.batches) {
      for (const found of await gather(batch)) {
        if ("damage" in found && page.length > 0) return page;
        if ("damage" in found) throw damagedLog(shown, partition, found.offset, found.damage);
        if (found.offset <= after) continue;
        if (found.identity && found.identity !== this.#facts.identity) await this.#check();
        const isOurs = found.identity === this.#facts.identity && this.#belongsHere(found.commit);
        page.push({
          position: { partition, offset: found.offset },
          commit: isOurs ? found.commit : FOREIGN,
          token: found.token,
        });
      }
    }
    const last = fetched.batches.at(-1)?.last ?? after;
    if (last > (page.at(-1)?.position.offset ?? after))
      page.push({ position: { partition, offset: last }, commit: GAP });
    return page;
  }

  /** Partitions are folded in no fixed order, so a commit in the wrong one would be judged differently on each node. */
  #belongsHere({ head }: Commit): boolean {
    try {
      return partitionOf(JSON.parse(head).space, this.#facts.partitions) === this.#number;
    } catch {
      return false;
    }
  }

  async #pack(commits: Commit[]): Promise<Parcel> {
    if (this.#refusal) {
      this.distrust();
      throw new MinutebookError("unavailable", this.#refusal);
    }
    const before = this.#seen || (await this.#askEnd());
    await this.#topic.connect(this.#number);
    const batch: KafkaRecord[] = [];
    const laid = commits.map((commit) => ({
      token: layOut(commit, this.#facts.identity, batch),
      at: batch.length - 1,
    }));
    const offsetsFrom = (first: number): number[] => {
      this.#seen = Math.max(this.#seen, first + batch.length - 1);
      return laid.map(({ at }) => first + at);
    };
    const find = async (): Promise<number[] | undefined> => {
      for (let after = before, end = await this.#askEnd(); after < end; ) {
        const page = await this.#page(after);
        const hit = page.find(({ token }) => token === laid[0]?.token);
        if (hit) return offsetsFrom(hit.position.offset - (laid[0]?.at ?? 0));
        after = page.at(-1)?.position.offset ?? end;
      }
      return undefined;
    };
    return { send: () => this.#topic.produce(this.#number, batch).then(offsetsFrom), find: () => this.#attempt(find) };
  }

  #persist<T>(work: () => Promise<T>): Promise<T> {
    return this.#topic.retrier.run(() => this.#attempt(work));
  }

  async #attempt<T>(work: () => Promise<T>): Promise<T> {
    try {
      if (Date.now() > this.#trustedUntil) {
        this.#checking ??= this.#check().finally(() => {
          this.#checking = undefined;
        });
        await this.#checking;
      }
      return await work();
    } catch (error) {
      this.distrust();
      throw error;
    }
  }

  async #check(): Promise<void> {
    const [topic, seen] = [this.#topic, this.#seen];
    const shape = await topic.shape();
    if (!shape) throw new Error("the topic does not exist");
    const label = await labelOf(topic, SHARED_PARTITION);
    if (label?.identity !== this.#facts.identity) throw replacedLog(topic.options.shown);
    const isWhole = (await labelOf(topic, this.#number)) && (await topic.next(this.#number)) > seen;
    if (!isWhole) throw truncated(topic.options.shown, this.#number);
    this.#refusal = refusalOf(topic, shape, label);
    this.#trustedUntil = Date.now() + TRUST_MS;
  }
}

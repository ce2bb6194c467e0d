import { existsSync } from "node:fs";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { MinutebookError, type ProjectionDefinition, quote } from "@minutebook/core";
import { type Instance, type InstanceRows, ProjectionStore, type Readers, type SpaceView } from "@minutebook/views";
import type { Job } from "../background/scheduler.js";
import type { Replica } from "../replica.js";
import { Thread } from "../threads/thread.js";
import type { Definitions } from "./load.js";

/** A fold that came as a function must run on this thread, in steps between which appends go on. */
const STEP_EVENTS = 250;
const WHOLE: Readers = { hidesReceipts: false };

/** Users' projections. As a job it keeps up the rows of the whole view; other readers' are folded when they read. */
export class Projections implements Job {
  readonly definitions: readonly ProjectionDefinition[];
  readonly #replica: Replica;
  readonly #folder: string;
  readonly #module: string | undefined;
  /** The instances that have halted in this process. Any other halt is tried again, since the code may be mended. */
  readonly #halted = new Set<string>();
  #opened: ProjectionStore | undefined;
  #thread: Thread | undefined;
  #isClosed = false;

  constructor(replica: Replica, data: string, { definitions, module }: Definitions) {
    this.definitions = definitions;
    this.#module = module;
    this.#replica = replica;
    this.#folder = join(data, "projections");
  }

  instance(name: string, space: string, readers: Readers): Instance {
    const definition = this.definitions.find((each) => each.name === name);
    if (definition) return { definition, space, readers };
    const remedy = 'Pass it to open() in "projections", or to the command with --projections';
    throw new MinutebookError("not_found", `There is no projection ${quote(String(name))}. ${remedy}.`);
  }

  /** Its rows as they stand, unless it has yet to begin. Use them before the next `await`. */
  find(instance: Instance): InstanceRows | undefined {
    const found = this.#store().find(instance, () => this.#ledgerOf(instance));
    return found?.progress.error === undefined || this.#halted.has(nameOf(instance)) ? found : undefined;
  }

  /** Folds until it has reached `seq` or halted, and gives its rows to `use`. */
  async through<T>(instance: Instance, seq: number, use: (rows: InstanceRows) => T): Promise<T> {
    for (let steps = 0; ; steps++) {
      const found = this.find(instance);
      if (found && hasReached(found, seq)) return use(found);
      if (steps > 0) await setImmediate();
      // Another process may have emptied the views.
      if (this.#ledgerOf(instance).row.head < seq) await this.#replica.fresh(instance.space);
      await this.#fold(instance);
    }
  }

  async step(space: string): Promise<number | undefined> {
    const { head, halted } = this.#replica.views.evenIfHalted(space).row;
    const behind = halted ? [] : this.#behind(space, head);
    for (const instance of behind) await this.#fold(instance);
    return behind.length > 0 ? 0 : undefined;
  }

  hasPassed(space: string, seq: number): boolean {
    return this.#behind(space, seq).length === 0;
  }

  /** These two reach the rows of every projection in the folder, whether or not this process has its code. */
  async erase(spaces: readonly string[]): Promise<void> {
    if (existsSync(this.#folder)) await this.#store().erase(spaces);
  }

  clear(): void {
    if (existsSync(this.#folder)) this.#store().clear();
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([this.#thread?.close(), this.#opened?.close()]);
  }

  #behind(space: string, seq: number): Instance[] {
    const instances = this.definitions.map((definition) => ({ definition, space, readers: WHOLE }));
    return seq === 0 ? [] : instances.filter((instance) => !hasReached(this.find(instance), seq));
  }

  async #fold(instance: Instance): Promise<void> {
    const ledger = (): SpaceView => this.#ledgerOf(instance);
    const isRetry = !this.find(instance) && this.#store().find(instance, ledger) !== undefined;
    const { error, seq } = this.#module
      ? await this.#stepOnThread(instance, isRetry)
      : this.#store().step(instance, ledger, STEP_EVENTS, isRetry);
    if (error === undefined || this.#halted.has(nameOf(instance))) return;
    this.#halted.add(nameOf(instance));
    // What it threw may quote a message, so that is for the reader's own status.
    this.#replica.notify(`${haltOf(instance, seq)}. The space's status says why.`);
  }

  #stepOnThread(
    { definition: { name, version }, ...rest }: Instance,
    anew: boolean,
  ): Promise<InstanceRows["progress"]> {
    if (!this.#thread || this.#thread.hasEnded) {
      const { folder: views, log } = this.#replica.views;
      this.#thread = new Thread({
        service: "projections",
        settings: { views, rows: this.#folder, log, module: this.#module },
      });
    }
    return this.#thread.call("step", { ...rest, definition: { name, version } }, anew);
  }

  #ledgerOf({ space }: Instance): SpaceView {
    return this.#replica.views.space(space);
  }

  #store(): ProjectionStore {
    if (this.#isClosed) throw new MinutebookError("unavailable", "The book is closed. Open it again.");
    this.#opened ??= new ProjectionStore(this.#folder, this.#replica.log.identity);
    return this.#opened;
  }
}

export function haltOf({ definition, space }: Instance, seq: number): string {
  return `The projection ${quote(definition.name)} is halted in space ${quote(space)} after seq ${seq}`;
}

function hasReached(rows: InstanceRows | undefined, seq: number): boolean {
  return rows !== undefined && (rows.progress.seq >= seq || rows.progress.error !== undefined);
}

function nameOf({ definition, space, readers }: Instance): string {
  return JSON.stringify([definition.name, space, readers]);
}

import { bodyDigest, PROJECTION_LIMITS, type ProjectionDefinition } from "@minutebook/core";
import { type Snapshot, Store, type StoreFile } from "@minutebook/store";
import { drop, fill, type Progress, progressOf } from "../runtime/projection.js";
import { StoredView } from "../runtime/rows.js";
import type { SpaceRows } from "../runtime/space.js";
import { table } from "../runtime/table.js";
import { asProjection, type Readers } from "./projection.js";

/** Raise it when the tables of users' projections change. */
const LAYOUT = 1;
/** Two versions of a program may share a folder while one takes over from the other. */
const OTHER_VERSION_KEPT_MS = 3_600_000;
const ROWS_A_STEP = 1000;

/** One projection of one space, for one set of readers. */
export interface Instance {
  definition: ProjectionDefinition;
  space: string;
  readers: Readers;
}

export interface InstanceRows {
  view: StoredView;
  progress: Progress;
}

type SlotKey = [space: string, projection: string, version: string, readers: string];

/** The number that prefixes the keys of an instance's rows, and when it last folded anything. */
const slots = table<SlotKey, { number: number; foldedAtMs: number }>(405);
const slotCount = table<[], number>(406);

/** The folder of users' projections. It is apart from the views, so that a slow fold never holds their lock. */
export class ProjectionStore {
  readonly #store: Store;
  readonly #label: string;

  constructor(folder: string, logIdentity: string) {
    this.#label = JSON.stringify({ log: logIdentity, layout: LAYOUT });
    this.#store = Store.disposable(folder, () => this.#label);
    if (this.#store.label() !== this.#label) this.clear();
  }

  /** Undefined until a step has been taken with the events as `ledger` now gives them. */
  find(instance: Instance, ledger: () => SpaceRows): InstanceRows | undefined {
    const file = this.#store.current();
    const slot = new StoredView(file, 0).get(slots, keyOf(instance));
    if (!slot) return undefined;
    const [view, space] = [new StoredView(file, slot.number), ledger()];
    const progress = progressOf(asProjection(instance.definition, space, instance.readers), view, space);
    return progress && { view, progress };
  }

  /**
   * Folds up to `most` events, from the start if `anew`. The ledger is looked up under the lock, so no step can write
   * erased words after `erase` has passed.
   */
  step(instance: Instance, ledger: () => SpaceRows, most: number, anew = false): Progress {
    return this.#store.write((file) => {
      const { definition, readers } = instance;
      const [rows, space] = [new StoredView(file, claimSlot(file, keyOf(instance))), ledger()];
      if (anew) drop(definition.name, rows);
      return fill(asProjection(definition, space, readers), rows, space, most);
    });
  }

  /** Moves to a new file that never held anything of these spaces. Their rows are folded again when next wanted. */
  async erase(spaces: readonly string[]): Promise<void> {
    function* steps(old: StoreFile, next: StoreFile): Generator<void> {
      const snapshot = old.snapshot();
      try {
        yield* copyExcept(new Set(spaces), snapshot, next);
      } finally {
        snapshot.release();
      }
    }
    while (!(await this.#store.replaceInSteps(this.#label, steps)));
  }

  clear(): void {
    this.#store.replace(this.#label);
  }

  close(): Promise<void> {
    return this.#store.close();
  }
}

function keyOf({ definition: { name, version }, space, readers }: Instance): SlotKey {
  return [space, name, JSON.stringify(version), bodyDigest(JSON.stringify([readers.audience, readers.hidesReceipts]))];
}

/** A new slot makes room by dropping the rows of earlier versions, and of the readers who have been away the longest. */
function claimSlot(file: StoreFile, key: SlotKey): number {
  const [space, name, version] = key;
  const shared = new StoredView(file, 0);
  let number = shared.get(slots, key)?.number;
  if (number === undefined) {
    number = (shared.get(slotCount, []) ?? 0) + 1;
    shared.set(slotCount, [], number);
    const others = [...shared.scan(slots, [space, name], [space, name, Infinity])];
    for (const [at, [other, slot]] of others.sort(([, a], [, b]) => b.foldedAtMs - a.foldedAtMs).entries()) {
      const isOutdated = other[2] !== version && Date.now() - slot.foldedAtMs > OTHER_VERSION_KEPT_MS;
      if (!isOutdated && at + 1 < PROJECTION_LIMITS.readers) continue;
      drop(name, new StoredView(file, slot.number));
      shared.set(slots, other, undefined);
    }
  }
  shared.set(slots, key, { number, foldedAtMs: Date.now() });
  return number;
}

function* copyExcept(spaces: ReadonlySet<string>, source: Snapshot, next: StoreFile): Generator<void> {
  const batch = [...source.scan([0, slotCount.id], [0, slotCount.id, Infinity])];
  const flush = (): void => {
    next.write(() => {
      for (const { key, value } of batch) next.put(key, value);
    });
    batch.length = 0;
  };
  for (const slot of source.scan([0, slots.id], [0, slots.id, Infinity])) {
    if (spaces.has(String(slot.key[2]))) continue;
    const { number } = slots.codec.decode(slot.value);
    batch.push(slot);
    for (const row of source.scan([number], [number, Infinity])) if (batch.push(row) >= ROWS_A_STEP) yield flush();
  }
  flush();
}

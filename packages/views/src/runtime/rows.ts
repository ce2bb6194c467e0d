import type { Key, KeyPart, StoreFile } from "@minutebook/store";
import type { Changes, Table, View } from "./table.js";

/** The rows of one space in the file. Space 0 holds the tables that span all spaces. */
export class StoredView implements View {
  readonly file: StoreFile;
  readonly space: number;

  constructor(file: StoreFile, space: number) {
    this.file = file;
    this.space = space;
  }

  get<K extends Key, V>({ id, codec }: Table<K, V>, key: NoInfer<K>): V | undefined {
    const bytes = this.file.peek(pathOf(this.space, id, key));
    return bytes && codec.decode(bytes);
  }

  /** A table's rows in key order. Projections cannot scan: they see a `View`. */
  *scan<K extends Key, V>({ id, codec }: Table<K, V>, from: Key = [], to: Key = [Infinity]): Generator<[K, V]> {
    for (const { key, value } of this.file.scan([this.space, id, ...from], [this.space, id, ...to])) {
      yield [key.slice(2) as Key as K, codec.decode(value)];
    }
  }

  /** Of a table that is keyed by one text, in the order of its UTF-8 bytes. */
  *scanByPrefix<V>(table: Table<[string], V>, prefix: string, after?: string): Generator<[string, V]> {
    const from = after !== undefined && Buffer.compare(Buffer.from(after), Buffer.from(prefix)) > 0 ? after : prefix;
    for (const [[text], value] of this.scan(table, [from])) {
      if (!text.startsWith(prefix)) return;
      if (text !== after) yield [text, value];
    }
  }
}

/** After so many rows of a table, one look at whether the file has any costs less than looking for each. */
const WORTH_ASKING = 32;

interface Slot {
  key: Key;
  value: unknown;
  changed: boolean;
}

/** Holds changes in memory, so that a row that changes a thousand times in one transaction is written once. */
export class Overlay implements Changes {
  readonly #base: View;
  readonly #tables = new Map<Table<Key, unknown>, Map<KeyPart, Slot>>();
  readonly #empty = new Map<Table<Key, unknown>, boolean>();

  constructor(base: View) {
    this.#base = base;
  }

  get<K extends Key, V>(table: Table<K, V>, key: NoInfer<K>): V | undefined {
    const slots = this.#slotsOf(table);
    const name = slotName(key);
    let slot = slots.get(name);
    if (!slot) {
      if (slots.size >= WORTH_ASKING && this.#isEmptyBelow(table)) return undefined;
      slot = { key, value: this.#base.get(table, key), changed: false };
      slots.set(name, slot);
    }
    return slot.value as V | undefined;
  }

  own<K extends Key, V>(table: Table<K, V>, key: NoInfer<K>): V | undefined {
    const slot = this.#slotsOf(table).get(slotName(key));
    return slot?.changed ? (slot.value as V | undefined) : undefined;
  }

  put<K extends Key, V>(table: Table<K, V>, key: NoInfer<K>, value: NoInfer<V>): void {
    this.#change(table, key, value);
  }

  remove<K extends Key, V>(table: Table<K, V>, key: NoInfer<K>): void {
    this.#change(table, key, undefined);
  }

  /** Writes the changes, but for the tables that it is to keep, and lets go of them. Only inside a write transaction. */
  writeTo({ file, space }: StoredView, keeps?: (table: Table<Key, unknown>) => boolean): void {
    for (const [table, slots] of this.#tables) {
      if (keeps?.(table)) continue;
      const { id, codec } = table;
      for (const { key, value, changed } of slots.values()) {
        if (!changed) continue;
        const path = pathOf(space, id, key);
        if (value === undefined) file.remove(path);
        else file.put(path, codec.encode(value));
      }
      this.#empty.delete(table);
      this.#tables.delete(table);
    }
  }

  #isEmptyBelow(table: Table<Key, unknown>): boolean {
    let isEmpty = this.#empty.get(table);
    if (isEmpty === undefined) {
      isEmpty = this.#base instanceof StoredView && this.#base.scan(table).next().done === true;
      this.#empty.set(table, isEmpty);
    }
    return isEmpty;
  }

  #change(table: Table<Key, unknown>, key: Key, value: unknown): void {
    const slots = this.#slotsOf(table);
    const name = slotName(key);
    const slot = slots.get(name);
    if (!slot) slots.set(name, { key, value, changed: true });
    else {
      slot.value = value;
      slot.changed = true;
    }
  }

  #slotsOf(table: Table<Key, unknown>): Map<KeyPart, Slot> {
    let slots = this.#tables.get(table);
    if (!slots) {
      slots = new Map();
      this.#tables.set(table, slots);
    }
    return slots;
  }
}

function pathOf(space: number, table: number, key: Key): Key {
  return key.length === 1 ? [space, table, key[0] as KeyPart] : [space, table, ...key];
}

function slotName(key: Key): KeyPart {
  if (key.length === 0) return 0;
  if (key.length === 1) return key[0] as KeyPart;
  let name = "";
  for (let index = 0; index < key.length; index++) {
    const part = key[index];
    name += typeof part === "string" ? `${part.length}:${part}` : `${part},`;
  }
  return name;
}

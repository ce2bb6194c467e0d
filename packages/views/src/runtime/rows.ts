import type { Key, KeyPart, StoreFile } from "@minutebook/store";
import { readPaged, writePaged } from "./pages.js";
import type { Changes, Table, View } from "./table.js";

/** The rows of one space in the file. Space 0 holds the tables that span all spaces. */
export class StoredView implements View {
  readonly file: StoreFile;
  readonly space: number;

  constructor(file: StoreFile, space: number) {
    this.file = file;
    this.space = space;
  }

  get<K extends Key, V>(table: Table<K, V>, key: NoInfer<K>): V | undefined {
    return rowOf(this.file, this.space, table, key);
  }

  /** Puts a row, or removes it if there is no value. Only inside a write transaction. */
  set<K extends Key, V>({ id, codec }: Table<K, V>, key: NoInfer<K>, value: NoInfer<V> | undefined): void {
    if (value === undefined) this.file.remove(pathOf(this.space, id, key));
    else this.file.put(pathOf(this.space, id, key), codec.encode(value));
  }

  /** A table's rows in key order. Projections cannot scan: they see a `View`. */
  *scan<K extends Key, V>({ id, codec }: Table<K, V>, from: Key = [], to: Key = [Infinity]): Generator<[K, V]> {
    for (const { key, value } of this.file.scan([this.space, id, ...from], [this.space, id, ...to])) {
      yield [key.slice(2) as Key as K, codec.decode(value)];
    }
  }

  isEmpty({ id }: { id: number }): boolean {
    return this.file.scan([this.space, id], [this.space, id, Infinity]).next().done === true;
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

export function rowOf<K extends Key, V>(
  file: Pick<StoreFile, "peek">,
  space: number,
  { id, codec, layout }: Table<K, V>,
  key: NoInfer<K>,
): V | undefined {
  const bytes = layout === "pages" ? readPaged(file, space, id, key[0] as number) : file.peek(pathOf(space, id, key));
  return bytes && codec.decode(bytes);
}

/** After so many rows of a table, one look at whether the file has any costs less than looking for each. */
const WORTH_ASKING = 32;

interface Slot {
  /** Absent for a key of one part, which is the slot's name. */
  key: Key | undefined;
  value: unknown;
  changed: boolean;
}

interface TableSlots {
  table: Table<Key, unknown>;
  slots: Map<KeyPart, Slot>;
  isEmptyBelow: boolean | undefined;
}

/** Holds changes in memory, so that a row that changes a thousand times in one transaction is written once. */
export class Overlay implements Changes {
  readonly #base: View;
  /** By id. */
  readonly #tables: (TableSlots | undefined)[] = [];

  constructor(base: View) {
    this.#base = base;
  }

  get<K extends Key, V>(table: Table<K, V>, key: NoInfer<K>): V | undefined {
    const held = this.#slotsOf(table);
    const name = slotName(key);
    const slot = held.slots.get(name);
    if (slot) return slot.value as V | undefined;
    if (held.slots.size >= WORTH_ASKING) {
      held.isEmptyBelow ??= this.#base instanceof StoredView && this.#base.isEmpty(table);
      if (held.isEmptyBelow) return undefined;
    }
    const value = this.#base.get(table, key);
    held.slots.set(name, { key: key.length === 1 ? undefined : key, value, changed: false });
    return value;
  }

  own<K extends Key, V>(table: Table<K, V>, key: NoInfer<K>): V | undefined {
    const slot = this.#slotsOf(table).slots.get(slotName(key));
    return slot?.changed ? (slot.value as V | undefined) : undefined;
  }

  put<K extends Key, V>(table: Table<K, V>, key: NoInfer<K>, value: NoInfer<V>): void {
    this.#change(table, key, value);
  }

  remove<K extends Key, V>(table: Table<K, V>, key: NoInfer<K>): void {
    this.#change(table, key, undefined);
  }

  /** Writes the changes and lets go of them. Only inside a write transaction. */
  writeTo(target: StoredView, part?: "all but series"): void {
    for (const { table, slots } of this.#tables.filter((held) => held !== undefined)) {
      if (part && table.layout === "series") continue;
      if (table.layout === "pages") writePaged(target.file, [target.space, table.id], encodedRows(table, slots));
      else for (const [name, { key, value, changed }] of slots) if (changed) target.set(table, key ?? [name], value);
      this.#tables[table.id] = undefined;
    }
  }

  #change(table: Table<Key, unknown>, key: Key, value: unknown): void {
    this.#slotsOf(table).slots.set(slotName(key), { key: key.length === 1 ? undefined : key, value, changed: true });
  }

  #slotsOf(table: Table<Key, unknown>): TableSlots {
    this.#tables[table.id] ??= { table, slots: new Map(), isEmptyBelow: undefined };
    return this.#tables[table.id] as TableSlots;
  }
}

function* encodedRows(
  { codec }: Table<Key, unknown>,
  slots: TableSlots["slots"],
): Generator<[number, Buffer | string]> {
  for (const [seq, { value, changed }] of slots) if (changed) yield [seq as number, codec.encode(value)];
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

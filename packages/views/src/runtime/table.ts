import type { Key } from "@minutebook/store";

export interface Codec<V> {
  encode(value: V): Buffer | string;
  /** `bytes` are good only during the call. */
  decode(bytes: Buffer): V;
}

/** A kind of row, with keys `K` and values `V`. Each space has its own rows of every table. */
export interface Table<K extends Key, V> {
  readonly id: number;
  readonly codec: Codec<V>;
  /** How its rows are stored, if not one under each key: see pages.ts and series.ts. */
  readonly layout: "pages" | "series" | undefined;
  /** Carries the key's type; never set. */
  readonly key?: K;
}

/** The rows of one space. */
export interface View {
  /** The generation of the views, for caches of what is read from it. Absent if its rows are only supposed. */
  readonly file?: object;
  get<K extends Key, V>(table: Table<K, V>, key: NoInfer<K>): V | undefined;
}

/** A view with changes laid over it. Nothing reaches the disk until the runtime commits them. */
export interface Changes extends View {
  /** The row, if these changes have put it. It may then be changed in place. */
  own<K extends Key, V>(table: Table<K, V>, key: NoInfer<K>): V | undefined;
  put<K extends Key, V>(table: Table<K, V>, key: NoInfer<K>, value: NoInfer<V>): void;
  remove<K extends Key, V>(table: Table<K, V>, key: NoInfer<K>): void;
}

const layouts = new Map<number, Table<Key, unknown>["layout"]>();

const json: Codec<unknown> = { encode: JSON.stringify, decode: (bytes) => JSON.parse(bytes.toString()) };

/** Declares a table. Its rows are JSON unless a codec is given. */
export function table<K extends Key, V>(id: number, codec?: Codec<V>, layout?: Table<K, V>["layout"]): Table<K, V> {
  if (layouts.has(id)) throw new Error(`Two tables have the id ${id}.`);
  layouts.set(id, layout);
  return { id, codec: codec ?? (json as Codec<V>), layout };
}

/** Declares a table that has a row for most events. Its rows cannot be scanned or removed. */
export function pagedTable<V>(id: number, codec?: Codec<V>): Table<[seq: number], V> {
  return table(id, codec, "pages");
}

export function layoutOf(id: number): Table<Key, unknown>["layout"] {
  return layouts.get(id);
}

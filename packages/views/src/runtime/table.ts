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

const taken = new Set<number>();

/** Declares a table. Its rows are JSON unless a codec is given. */
export function table<K extends Key, V>(id: number, codec?: Codec<V>): Table<K, V> {
  if (taken.has(id)) throw new Error(`Two tables have the id ${id}.`);
  taken.add(id);
  return { id, codec: codec ?? { encode: JSON.stringify, decode: (bytes) => JSON.parse(bytes.toString()) as V } };
}

import { quote } from "@minutebook/core";
import { Assembler } from "stream-json/core/assembler.js";
import { type TextFile, tooLong } from "../files/text.js";
import { READ_LIMITS } from "../limits.js";
import { faultAt, type Where } from "../where.js";
import { tokenLines } from "./tokens.js";
import { type Fields, isFields, isLongId } from "./values.js";

/** Where the rows are in a JSON file. */
export interface Layout {
  /** Whether the array or object under this key of a wrapper holds rows. */
  holdsRows?(key: string): boolean;
  /** Whether an object is a row even though it has such a key. */
  isRow?(fields: Fields): boolean;
  /** Whether this key of a wrapper says something of its rows, such as who may see them. */
  describesRows?(key: string): boolean;
  maxChars?: number;
}

/** Objects that are each read whole. */
export const DOCUMENTS: Layout = { maxChars: READ_LIMITS.documentChars };

export interface JsonRow {
  fields: Fields;
  where: Where;
  /** The nearest object around the row; the same one for all its rows. If too large to hold, its fields so far. */
  wrapper?: Fields;
}

/** An array or object that has begun and not ended. */
interface Level {
  value: Fields | unknown[];
  /** Its key in the level above. */
  key: string | null;
  where: Where;
  wrapper?: Fields;
  /** Its rows are given out as they end, not held until it does. */
  streams: boolean;
}

/**
 * Streams the objects of JSON Lines, of a JSON array, or of arrays inside wrappers such as `{ "messages": [] }`.
 * A wrapper is held whole if it fits the limit, since what it says of its rows may come after them.
 */
export async function* jsonRows(file: TextFile, layout: Layout = {}): AsyncGenerator<JsonRow> {
  const { maxChars = READ_LIMITS.rowChars, holdsRows = () => false } = layout;
  const listsOf = (fields: Fields): string[] =>
    Object.keys(fields).filter((key) => typeof fields[key] === "object" && !!fields[key] && holdsRows(key));
  const assembler = new Assembler();
  const levels: Level[] = [];
  const places = new WeakMap<object, Where>();
  let heldChars = 0;

  function* rowsIn(value: unknown, at: Where, wrapper?: Fields): Generator<JsonRow> {
    const where = (isFields(value) && places.get(value)) || at;
    if (Array.isArray(value)) for (const each of value.splice(0)) yield* rowsIn(each, where, wrapper);
    else if (isFields(value)) {
      if (listsOf(value).length === 0 || layout.isRow?.(value)) yield { fields: value, where, wrapper };
      else yield* rowsUnder(value, where);
    } else if (value !== null) throw faultAt(where, `must be a JSON object, not ${quote(String(value))}.`);
  }
  function* rowsUnder(wrapper: Fields, where: Where): Generator<JsonRow> {
    for (const key of listsOf(wrapper)) {
      const rows = wrapper[key];
      wrapper[key] = [];
      yield* rowsIn(rows, where, wrapper);
    }
  }
  /** Gives out what the outermost held level has so far, or throws if that is one row. */
  function* startStreaming(where: Where): Generator<JsonRow> {
    const first = levels.findIndex(({ streams }) => !streams);
    const [level, inner] = [levels[first], levels[first + 1]];
    const isWrapper =
      level && inner && isFields(level.value) && holdsRows(inner.key ?? "") && !layout.isRow?.(level.value);
    if (!isWrapper || !isOnPath(first)) throw tooLong(file.name, (level?.where ?? where).line ?? 1, maxChars);
    level.streams = true;
    yield* rowsUnder(level.value as Fields, level.where);
    for (const each of levels.slice(first + 1)) {
      if (!Array.isArray(each.value)) break;
      each.streams = true;
      yield* rowsIn(each.value, each.where, each.wrapper);
    }
    heldChars = 0;
  }
  /** Whether what stands at this depth is a row or holds rows, in a level that streams. */
  const isOnPath = (depth: number, key = levels[depth]?.key): boolean =>
    depth === 0 || (levels[depth - 1]?.streams === true && (typeof key !== "string" || holdsRows(key)));

  for await (const lines of tokenLines(file, () => levels.at(-1)?.where.line)) {
    for (const { tokens, where, chars } of lines) {
      heldChars += chars;
      if (heldChars > maxChars && levels.length > 0) yield* startStreaming(where);
      for (const token of tokens) {
        const [above, key] = [levels.at(-1), assembler.key];
        if (token.name === "keyValue" && above?.streams && layout.describesRows?.(token.value)) {
          const message = `${quote(token.value)} comes after the messages that it describes, in an object that cannot be read whole. Move it above them.`;
          throw faultAt(where, message, { field: token.value });
        }
        if (token.name === "numberValue" && isLongId(token.value)) assembler.stringValue(token.value);
        else assembler.consume(token as Parameters<typeof assembler.consume>[0]);
        if (token.name === "startObject" || token.name === "startArray") {
          const value = assembler.current as Level["value"];
          const wrapper = isFields(above?.value) ? above.value : above?.wrapper;
          if (!above || key === null || holdsRows(key)) places.set(value, where);
          const streams = Array.isArray(value) && isOnPath(levels.length, key);
          levels.push({ value, key, where, wrapper, streams });
          continue;
        }
        if (token.name === "keyValue") continue;
        const ended = token.name === "endObject" || token.name === "endArray" ? levels.pop() : undefined;
        const parent = levels.at(-1);
        if (!isOnPath(levels.length, ended ? ended.key : key)) continue;
        const rows = isFields(parent?.value)
          ? rowsUnder(parent.value, where)
          : rowsIn(parent?.value ?? assembler.current, where, parent?.wrapper);
        // Here `yield*` would cost several promises a row.
        for (const row of rows) yield row;
        heldChars = 0;
      }
    }
  }
  const open = levels.at(-1);
  if (open) {
    const mark = Array.isArray(open.value) ? "[" : "{";
    throw faultAt(open.where, `is not valid JSON (the file ends before this ${mark} is closed). Mend or remove it.`);
  }
}

import { tryJson } from "@minutebook/core";
import { asList, compact, type Fields, fieldsOf, isBlank, isFields, isLongId, nameOf } from "../json/values.js";
import type { TimeReader } from "../time/reader.js";
import type { Where } from "../where.js";
import type { ColumnMap, Field } from "./columns.js";

/** What `minutebook events` prints of an event's place in its log. */
const STAMPS = ["seq", "recordedAt"];
const TIME_OF_DAY = /^\s*\d\d?[:.h]\d\d(?:[:.]\d\d(?:\.\d+)?)?\s*(?:[ap]\.?\s?m\.?)?\s*(?:[a-z]{1,4}|[+-][\d:]+)?\s*$/i;
/** How spreadsheets and databases write an absent value. */
const NO_VALUE = /^(?:null|NULL|None|NaN|NaT|N\/A|n\/a|#N\/A|NA|\\N|-)$/;
const JSON_TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*|NaN/g;

/** Hands out a row's values by field, and remembers the rest. A value of a wrong type passes on, to be refused. */
export class Row {
  readonly #fields: Fields;
  readonly #columns: ColumnMap;
  readonly #taken = [...STAMPS];

  constructor(fields: Fields, columns: ColumnMap) {
    this.#fields = fields;
    this.#columns = columns;
    if ("recordedAt" in fields) this.#taken.push("key", "requires");
  }

  keys(): string[] {
    return Object.keys(this.#fields);
  }

  has(field: Field): boolean {
    return this.#columns[field] !== undefined;
  }

  keyOf(field: Field): string {
    return this.#columns[field] ?? field;
  }

  peek(field: Field): unknown {
    const key = this.#columns[field];
    const value = key === undefined ? undefined : this.#fields[key];
    return isBlank(value) ? undefined : value;
  }

  take(field: Field): unknown {
    if (!this.has(field)) return undefined;
    this.#taken.push(this.keyOf(field));
    return this.peek(field);
  }

  name(field: Field): unknown {
    const value = this.take(field);
    const name = nameOf(isFields(value) ? (value.name ?? value.id) : value);
    const isAbsent = (field === "replyTo" || field === "supersedes") && NO_VALUE.test(name ?? "");
    return isAbsent ? undefined : (name ?? value);
  }

  number(field: Field): unknown {
    const value = this.take(field);
    return typeof value === "string" ? Number(value) : value;
  }

  /** A list, or names in one cell. */
  names(field: Field): unknown {
    const value = embeddedJson(this.take(field));
    const list = typeof value === "string" ? value.split(/[;|]/.test(value) ? /[;|]/ : ",").filter(nameOf) : value;
    if (typeof list === "number") return [String(list)];
    return Array.isArray(list) ? list.map((each) => nameOf(each) ?? each) : list;
  }

  /** Joins a date column to a time-of-day column. */
  time(times: TimeReader, where: Where): string | undefined {
    const [time, date] = [this.take("time"), this.peek("date")];
    const joins = date !== undefined && (time === undefined || TIME_OF_DAY.test(String(time)));
    if (joins) this.take("date");
    const value = !joins ? time : time === undefined ? date : `${String(date).replace(/[T ]00:00(:00)?$/, "")} ${time}`;
    if (value === undefined || NO_VALUE.test(String(value))) return undefined;
    return times.read(value, where, this.keyOf(joins ? "date" : "time"));
  }

  /** Attachments that name no address stay in the row, and so end up in `metadata`. */
  attachments(): Fields[] | undefined {
    const given = asList(embeddedJson(this.peek("attachments")) ?? []);
    const links = given.map((each) => {
      const { uri, url, digest, size } = fieldsOf(each);
      return compact({ uri: nameOf(uri ?? url ?? each), digest: digest ?? undefined, size: size ?? undefined }) ?? {};
    });
    if (links.some(({ uri }) => uri === undefined)) return undefined;
    this.take("attachments");
    return links.length > 0 ? links : undefined;
  }

  /** The row's own `metadata`, and every value that no field took. Call it last. */
  metadata(): Fields | undefined {
    const own = embeddedJson(this.peek("metadata"));
    if (isFields(own)) this.take("metadata");
    const rest = Object.entries(this.#fields).filter(([key, value]) => !this.#taken.includes(key) && !isBlank(value));
    return rest.length > 0 ? { ...Object.fromEntries(rest), ...fieldsOf(own) } : isFields(own) ? own : undefined;
  }
}

/** A table's cell holds a list or an object as JSON text. */
function embeddedJson(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*[[{]/.test(value)) return value;
  const mended = value.replace(JSON_TOKEN, (token) =>
    isLongId(token) ? `"${token}"` : token === "NaN" ? "null" : token,
  );
  return tryJson(mended) ?? value;
}

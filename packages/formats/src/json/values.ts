/** A JSON object whose fields have not been checked. */
export type Fields = Record<string, unknown>;

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function fieldsOf(value: unknown): Fields {
  return isFields(value) ? value : {};
}

export function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

/** A list as it is, anything else as a list of one. Much quicker than `[value].flat()`. */
export function asList(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [value];
}

/** The attachments at these addresses, if any is one. */
export function attachmentsAt(addresses: readonly unknown[]): { uri: string }[] | undefined {
  const uris = [...new Set(addresses.flatMap((each) => nameOf(each) ?? []))];
  return uris.length > 0 ? uris.map((uri) => ({ uri })) : undefined;
}

/** A name or an id, which exports write as a string or a number. Absent when blank. */
export function nameOf(value: unknown): string | undefined {
  return typeof value === "string" || typeof value === "number" ? String(value).trim() || undefined : undefined;
}

export function isBlank(value: unknown): boolean {
  return value === undefined || value === null || (typeof value === "string" && value.trim() === "");
}

/** Leaves out absent fields, and is itself absent when none is left. */
export function compact(fields: Fields): Fields | undefined {
  const entries = Object.entries(fields).filter(([, value]) => value !== undefined);
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

const SUSPECT = /[:[,]\s*-?(?:\d{16}|NaN)/;
const TOKEN = /"[^"\\]*(?:\\.[^"\\]*)*"|-?\d[\d.eE+-]*|NaN/g;

/** `JSON.parse`, but a 64-bit id becomes a string instead of being rounded, and Python's NaN becomes null. */
export function parseJson(text: string): unknown {
  if (!SUSPECT.test(text)) return JSON.parse(text);
  return JSON.parse(
    text.replace(TOKEN, (token) => {
      if (token === "NaN") return "null";
      return /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token;
    }),
  );
}

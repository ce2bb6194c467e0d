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

/** Whether a number in JSON is a 64-bit id, which must become a string, or be rounded. */
export function isLongId(number: string): boolean {
  return number.length > 15 && /^-?\d+$/.test(number) && !Number.isSafeInteger(Number(number));
}

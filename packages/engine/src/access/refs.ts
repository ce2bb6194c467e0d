import type { Draft, Target } from "@minutebook/core";

/** The events that some fields of a draft name. */
export function* idsIn(draft: Draft, fields: readonly string[]): Generator<[field: string, id: string]> {
  const values = draft as object as Partial<Record<string, string | Target | (string | Target | Target[])[]>>;
  for (const field of fields) {
    for (const ref of [values[field] ?? []].flat(2)) {
      if (typeof ref === "string") yield [field, ref];
      else if ("id" in ref) yield [field, ref.id];
    }
  }
}

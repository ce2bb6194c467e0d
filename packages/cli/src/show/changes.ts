import { type Change, viewNameSchema } from "@minutebook/core";
import { showMessage, showVerdict } from "./rows.js";
import { showCause } from "./tethers.js";

type Row = NonNullable<Change["row"]>;

export function showChange({ op, view, space, seq, id, row, cause }: Change<string>, withSpace: boolean): string {
  if (op === "snapshot_end") return "(end of snapshot)";
  const isBuiltIn = viewNameSchema.safeParse(view).success;
  const shown = row === undefined ? `[${id}]` : isBuiltIn ? showRow(row as Row) : `${JSON.stringify(row)}  [${id}]`;
  return [withSpace && space, seq, op, shown, cause && `(${showCause(cause)})`].filter(Boolean).join("  ");
}

function showRow(row: Row): string {
  if ("speaker" in row) return showMessage(row);
  if ("claim" in row) return showVerdict(row);
  return "owner" in row ? `${row.owner}: ${row.text}  [${row.id}]` : `[${row.id}]`;
}

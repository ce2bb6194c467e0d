import { hasRole, MinutebookError, READ_BOUNDS } from "@minutebook/core";
import { policyOf, receiptsSince, type SpaceRows } from "@minutebook/views";
import type { SpaceHandle } from "../handle.js";

const DAY_MS = 86_400_000;

/** By key and space, the receipts that are on their way to the log. */
const underWay = (): Map<string, number> => new Map();

/** Runs `append` unless a key that may not write has had its receipts for the day, since each grows the log. */
export async function withinQuota<T>(handle: SpaceHandle, rows: SpaceRows, append: () => Promise<T>): Promise<T> {
  const { services, space, key, role = "admin" } = handle;
  if (key === undefined || hasRole({ role }, "writer")) return append();
  const pending = services.perBook(underWay);
  const name = JSON.stringify([key, space]);
  const now = handle.current();
  const { count, bytes } = receiptsSince(now, key, Date.now() - DAY_MS);
  if (rows.row.head === 0) throw refused("this space is empty, and only a writer may start one");
  if (policyOf(rows).receipts === "always") {
    const limit = READ_BOUNDS.receiptBytesADay;
    if (bytes >= limit) throw refused(`this key has had its limit of ${limit} bytes of receipts a day in this space`);
  } else if (count + (pending.get(name) ?? 0) >= READ_BOUNDS.receiptsADay) {
    throw refused(`this key has had its limit of ${READ_BOUNDS.receiptsADay} receipts a day in this space`);
  }
  pending.set(name, (pending.get(name) ?? 0) + 1);
  try {
    return await append();
  } finally {
    const left = (pending.get(name) ?? 0) - 1;
    if (left > 0) pending.set(name, left);
    else pending.delete(name);
  }
}

function refused(why: string): MinutebookError {
  const message = `No receipt can be logged: ${why}. Read without one, or use a key with the role writer.`;
  return new MinutebookError("forbidden", message, { field: "receipt" });
}

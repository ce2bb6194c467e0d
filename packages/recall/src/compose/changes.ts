import type { Entry } from "@minutebook/core";
import type { Lens, newerStatements } from "@minutebook/views";
import type { Change, Item } from "./page.js";

export type Newer = ReturnType<typeof newerStatements>[number];

/**
 * Words what later statements have done to an earlier one. `cite` gives no item for one that a filter leaves out.
 * `saysMore` is true if they concern only some of it.
 */
export function changeOf(
  lens: Lens,
  successors: readonly Newer[],
  cite: (successor: Newer) => { mark: string; item: Item | undefined },
  saysMore = false,
): Change | undefined {
  if (successors.length === 0) return undefined;
  const verbs = new Map<string, string>();
  const newer = new Set<Item>();
  for (const successor of successors.toSorted((a, b) => Number(b.isSure) - Number(a.isSure))) {
    const { mark, item } = cite(successor);
    const sure = `${saysMore ? "partly " : ""}${closes(lens, successor.newer) ? "closed" : "replaced"}`;
    if (!verbs.has(mark)) verbs.set(mark, successor.isSure ? sure : "perhaps outdated");
    if (item) newer.add(item);
  }
  return {
    note: Array.from(verbs, ([mark, verb]) => `${verb} by ${mark}`).join(", "),
    isWhole: !saysMore && successors.some(({ isSure }) => isSure),
    newer: [...newer],
  };
}

function closes(lens: Lens, record: Entry): boolean {
  return (lens.eventOf("record", record)?.progress ?? "open") !== "open";
}

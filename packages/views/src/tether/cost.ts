import { type Draft, type Entry, LIMITS, MinutebookError } from "@minutebook/core";
import type { Key } from "@minutebook/store";
import { eventsByType } from "../ledger/tables.js";
import { Overlay } from "../runtime/rows.js";
import type { SpaceRows } from "../runtime/space.js";
import type { Table, View } from "../runtime/table.js";
import { type Sealed, settleInMemory } from "./suppose.js";
import { narrowedScopes, ranges } from "./tables.js";
import { edgeCount } from "./tally.js";

/** A batch of no more refs than this costs at most a few passes over its space. */
const FEW_REFS = 8;
const MANY_REFS = 200;
/** What settling takes for one edge of the graph, with room for a fall and a recovery. */
const STEPS_PER_EDGE = 60;
/** Beside the reading of a row. */
const PER_CHARACTER = { parsed: 6, compared: 1 / 32 };

/**
 * Refuses a commit that would keep every node of the cluster busy. The log must be folded whatever it holds, so this
 * is the last chance. One event costs no more than its space's graph, but a batch may go over that graph once for each
 * of its events, as when it withdraws and reinstates a much-used premise a thousand times.
 * Returns whether it is large enough to matter to the cost of the next one.
 */
export function checkCost(
  space: SpaceRows,
  drafts: readonly Draft[],
  commit: Sealed,
  entries: readonly Entry[],
): boolean {
  const crowded = entries.findIndex(({ type, scope }) => type !== "certificate" && scope.length > LIMITS.audiences);
  if (crowded >= 0) throw tooManyAudiences();
  const mayNarrow = entries.some(({ type, scope }) => type === "dependency" && scope.length > 0);
  const hasVerdicts =
    drafts.some(({ type }) => type === "record") &&
    (eventsByType.count(space.view, ["verdict"], Infinity) > 0 || drafts.some(({ type }) => type === "verdict"));
  const refs = drafts.reduce((sum, draft) => sum + refsOf(draft, hasVerdicts), 0);
  if (!mayNarrow && refs <= FEW_REFS) return false;
  const { view, row } = space;
  const allowed = LIMITS.commitSteps + STEPS_PER_EDGE * (view.get(edgeCount, []) ?? 0);
  settleInMemory(new Metered(view, allowed), row, commit);
  return refs > MANY_REFS;
}

/** How often an event may set off a pass over the graph, or over the ranges of a name. */
function refsOf(draft: Draft, hasVerdicts: boolean): number {
  // A record concerns every verdict that rests on one of its messages.
  if (draft.type === "record" && hasVerdicts) return draft.supports.length;
  if (draft.type === "verdict") return draft.supports.length + (draft.alternatives?.flat().length ?? 0);
  if (draft.type === "dependency") return 1 + draft.on.length;
  if (draft.type === "invalidation") return "range" in draft.target ? 1 + draft.target.range.length / 64 : 1;
  if (draft.type === "link" || draft.type === "confirmation") return 1;
  if (draft.type === "repeat") return draft.supports.length;
  if (draft.type === "message" || draft.type === "record") return draft.supersedes === undefined ? 0 : 1;
  return draft.type === "version" || draft.type === "reinstatement" ? 1 : 0;
}

/** Counts work, not time, so that a batch gets the same answer on any machine. */
class Metered extends Overlay {
  #left: number;
  readonly #parsed = new Set<string>();

  constructor(view: View, allowed: number) {
    super(view);
    this.#left = allowed;
  }

  override get<K extends Key, V>(table: Table<K, V>, key: NoInfer<K>): V | undefined {
    const row = super.get(table, key);
    this.#spend(1);
    if (table.id === ranges.id && typeof row === "string") {
      this.#spend(row.length * (this.#parsed.has(row) ? PER_CHARACTER.compared : PER_CHARACTER.parsed));
      this.#parsed.add(row);
    }
    return row;
  }

  override put<K extends Key, V>(table: Table<K, V>, key: NoInfer<K>, value: NoInfer<V>): void {
    if (table.id === narrowedScopes.id && Array.isArray(value)) {
      if (value.length > LIMITS.audiences) throw tooManyAudiences();
      this.#spend(value.length);
    }
    super.put(table, key, value);
  }

  #spend(steps: number): void {
    this.#left -= steps;
    if (this.#left >= 0) return;
    const fault = `working out what it withdraws or restores is over the limit of ${LIMITS.commitSteps} steps`;
    throw new MinutebookError("too_large", `The batch was not appended: ${fault}. Split it.`);
  }
}

function tooManyAudiences(): MinutebookError {
  const fault = `an item would rest on private messages of more than the limit of ${LIMITS.audiences} audiences`;
  return new MinutebookError("too_large", `Nothing was appended: ${fault}. Make one for each group of them.`);
}

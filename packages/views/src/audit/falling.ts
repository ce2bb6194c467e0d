import { type Entry, statusOf } from "@minutebook/core";
import type { Lens } from "../runtime/lens.js";
import { Overlay } from "../runtime/rows.js";
import { hasStatus } from "../tether/causes.js";
import { settle } from "../tether/settle.js";
import { standingAt } from "../tether/standing.js";
import { strike } from "../tether/strikes.js";
import { transitions } from "../tether/tables.js";

/** The verdicts that an erasure would withdraw, by the real rules, in memory. Use it in the lens's own turn. */
export function verdictsFallingWith(lens: Lens, toErase: readonly Entry[]): string[] {
  const changes = new Overlay(lens.view);
  const at = lens.position + 1;
  const struck = toErase.filter(hasStatus).map(({ seq }) => seq);
  for (const seq of struck) strike(changes, at, seq);
  settle(changes, at, struck);
  const changed = transitions.forwards(changes, [], { after: lens.position, through: at });
  return Array.from(changed, ({ value }) => lens.entry(value))
    .filter(({ type, seq }) => type === "verdict" && statusOf(standingAt(changes, seq, at)) === "withdrawn")
    .map(({ id }) => id);
}

import { eventIdsOf } from "../events/refs.js";
import type { Header } from "../events/types.js";

/**
 * The events whose words this one's body may repeat. It is erased with any of them, and is not accepted once one has
 * been erased. A verdict is not among these: it may have other grounds.
 */
export function sourcesOf(header: Header): readonly string[] {
  if (header.type === "receipt") return header.served;
  if (header.type === "verdict" || !("supports" in header)) return [];
  return eventIdsOf(header.supports);
}

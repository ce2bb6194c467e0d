import type { Entry } from "@minutebook/core";
import type { View } from "../runtime/table.js";
import { grounds } from "./tables.js";

/** The messages that state a record, as against those that it cites for context. */
export function statingMessages(view: View, { seq, statedBy }: Entry): readonly number[] {
  return statedBy ?? view.get(grounds, [seq])?.sets[0] ?? [];
}

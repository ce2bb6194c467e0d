import type { Tool } from "ai";
import type { PartyOptions } from "../memory/options.js";
import { partyOf } from "../memory/party.js";
import type { MemorySpace } from "../memory/space.js";
import { type MemoryTool, TOOLS } from "../memory/tools.js";

/** A type rather than an interface, so that it is a `ToolSet`. */
export type MinutebookTools = {
  recall_memory: Tool<{ question: string }, string>;
  record_verdict: Tool<{ claim: string; evidence: string[]; premises: { name: string; version: string }[] }, string>;
  check_verdict: Tool<{ id: string }, string>;
  invalidate_premise: Tool<{ name: string; version: string; note: string }, string>;
};

/**
 * Tools with which a model recalls, and records, checks and withdraws verdicts. Pass on only those that it should have.
 *
 * @example
 * const { recall_memory, check_verdict } = minutebookTools(book.space("team"), { user: "Ana" });
 */
export function minutebookTools(space: MemorySpace, options: PartyOptions = {}): MinutebookTools {
  const party = partyOf(space, options);
  const tools = Object.entries<MemoryTool>(TOOLS).map(([name, { description, input, run }]) => {
    return [name, { description, inputSchema: input, execute: (given: never) => run(party, given) }];
  });
  return Object.fromEntries(tools);
}

import { MinutebookError, type SpaceMethods } from "@minutebook/core";

/** What an adapter needs of a space. `book.space(name)` has it, from `open` and from `connect` alike. */
export type MemorySpace = Pick<SpaceMethods, "append" | "recall" | "brief" | "messages" | "get" | "check">;

const METHODS = ["append", "recall", "brief", "messages", "get", "check"] as const;

/** @internal */
export function checkSpace(space: MemorySpace): MemorySpace {
  if (METHODS.every((method) => typeof space?.[method] === "function")) return space;
  throw new MinutebookError("invalid", 'The first argument must be a space, such as book.space("team").');
}

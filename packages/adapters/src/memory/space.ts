import { MinutebookError, type SpaceMethods } from "@minutebook/core";

const METHODS = ["append", "recall", "brief", "messages", "get", "check"] as const;

/** What an adapter needs of a space. `book.space(name)` has it, from `open` and from `connect` alike. */
export type MemorySpace = Pick<SpaceMethods, (typeof METHODS)[number]>;

/** @internal */
export function checkSpace(space: MemorySpace): MemorySpace {
  if (METHODS.every((method) => typeof space?.[method] === "function")) return space;
  throw new MinutebookError("invalid", 'The first argument must be a space, such as book.space("team").');
}

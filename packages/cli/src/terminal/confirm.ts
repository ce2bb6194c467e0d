import { createInterface } from "node:readline";
import { MinutebookError } from "@minutebook/core";
import { UsageError } from "../session.js";
import type { Lines } from "../show/words.js";
import { printAside } from "./output.js";

/** Shows what will be erased, and asks. Anything but a yes ends the command. */
export async function confirmErasure(plan: Lines): Promise<void> {
  printAside(plan);
  if (!process.stdin.isTTY)
    throw new UsageError("nothing was erased; pass --yes, since there is no terminal to ask at");
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const answer = await new Promise<string>((resolve) => {
    terminal.once("close", () => resolve("")).question('This cannot be undone. Type "erase" to go on: ', resolve);
  }).finally(() => terminal.close());
  if (answer.trim() !== "erase") throw new MinutebookError("invalid", "Nothing was erased.");
}

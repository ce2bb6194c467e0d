import { createInterface } from "node:readline";
import type { Command } from "commander";
import { notice, printAside } from "./output.js";

/** Shows what will be erased, and asks. On a no, it says so and sets the exit status. */
export async function confirmErasure(command: Command, plan: readonly string[]): Promise<boolean> {
  printAside(plan);
  if (!process.stdin.isTTY)
    command.error("error: nothing was erased; pass --yes, since there is no terminal to ask at");
  const terminal = createInterface({ input: process.stdin, output: process.stderr });
  const isConfirmed = await new Promise<boolean>((resolve) => {
    terminal.once("close", () => resolve(false));
    terminal.question('This cannot be undone. Type "erase" to go on: ', (answer) => resolve(answer.trim() === "erase"));
  }).finally(() => terminal.close());
  if (isConfirmed) return true;
  process.exitCode = 1;
  notice("Nothing was erased.");
  return false;
}

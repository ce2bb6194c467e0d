import { MinutebookError, quote, type Ref, type VerdictInput } from "@minutebook/core";
import type { Space } from "@minutebook/engine";
import type { Command } from "commander";
import { command, name, repeated, time } from "../flags.js";
import { isRef, targetOf } from "../refs.js";
import { Session } from "../session.js";
import { showReceipt } from "../show/rows.js";
import { showCause } from "../show/tethers.js";
import { notice } from "../terminal/output.js";

type Flags = Omit<VerdictInput, "type" | "claim" | "supports"> & {
  supports?: string[];
  alternative?: string[];
  requires?: string[];
};

export function verdictCommand(program: Command): void {
  command(program, "verdict", "record a claim, tied to what it rests on", [
    'verdict "left-pad passed review" --id left-pad-passed --supports left-pad@1.3.0',
    'verdict "Thai Garden is unsafe for Bo" --supports m1,thai-garden/menu@7 --alternative m9',
  ])
    .argument("<claim>")
    .option("--supports <refs>", "ids and name@version premises, with commas between; may be repeated", repeated)
    .option("--alternative <refs>", "another set of supports that is enough by itself; may be repeated", repeated)
    .option("--id <id>", "its id; random if absent", name)
    .option("--subject <text>", "what it is about")
    .option("--actor <name>", "who reached it", name)
    .option("--pending", "its supports arrive later, as dependency events")
    .option("--expires-at <time>", "when it is withdrawn of itself", time)
    .option("--based-on <receipt>", "the receipt of a read that it was based on; may be repeated", repeated)
    .option("--requires <verdict>", "record it only if this verdict stands; may be repeated", repeated)
    .action(async (claim: string, { supports: given, alternative, requires, ...fields }: Flags, self: Command) => {
      const session = new Session(self, []);
      if (!given && !fields.pending) {
        self.error("error: a verdict with no --supports could never be withdrawn; pass --pending if they arrive later");
      }
      const receipt = await session[requires ? "withMessagesRead" : "withSpace"](
        async (space) => {
          const supports = await refsOf(space, given ?? []);
          const alternatives = alternative && (await Promise.all(alternative.map((set) => refsOf(space, [set]))));
          const recorded = await space.verdict({ ...fields, claim, supports, alternatives }, { requires });
          if (recorded.status === "erased") return recorded;
          // Not `check`, which may leave the receipt of a read that nobody asked for.
          const { status, causes } = await space.why(recorded.id, { allowStale: true });
          if (status === "withdrawn") notice(`It is already withdrawn: ${causes.map(showCause).join("; ")}`);
          return recorded;
        },
        { create: !requires },
      );
      await session.print(receipt, () => [showReceipt("verdict", receipt)]);
    });
}

async function refsOf(space: Space, lists: readonly string[]): Promise<Ref[]> {
  const refs: Ref[] = [];
  for (const text of lists.flatMap((list) => list.split(","))) {
    const target = await targetOf(space, text.trim());
    if (!isRef(target))
      throw new MinutebookError("invalid", `${quote(text)} is a range. A verdict rests on exact versions.`);
    refs.push(target);
  }
  return refs;
}

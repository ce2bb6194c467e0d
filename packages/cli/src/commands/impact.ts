import type { Command } from "commander";
import { command } from "../flags.js";
import { targetOf } from "../refs.js";
import { Session } from "../session.js";
import { showImpact } from "../show/tethers.js";

export const TARGET_HELP = "an id, name@version, or name@range";

export function impactCommand(program: Command): void {
  command(program, "impact", "show what an invalidation would withdraw, without making it", [
    "impact m41",
    'impact "left-pad@<1.3.1"',
  ])
    .argument("<target>", TARGET_HELP)
    .action((target: string, _: unknown, self: Command) => printImpact(target, self));
}

export async function printImpact(target: string, self: Command): Promise<void> {
  const session = new Session(self, ["viewer", "audience"]);
  const impact = await session.withSpace(async (space) => space.impact(await targetOf(space, target), session.at));
  await session.print(impact, showImpact);
}

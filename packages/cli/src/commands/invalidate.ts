import { type InvalidationInput, reasonSchema } from "@minutebook/core";
import { type Command, Option } from "commander";
import { command, name, time } from "../flags.js";
import { targetOf } from "../refs.js";
import { Session } from "../session.js";
import { showReceipt } from "../show/rows.js";
import { count, some } from "../show/words.js";
import { printImpact, TARGET_HELP } from "./verdicts.js";

type InvalidateFlags = Partial<Omit<InvalidationInput, "type" | "target">> & { dryRun?: boolean };

export function invalidateCommand(program: Command): void {
  command(program, "invalidate", "withdraw an event or a premise, and all that rests on it", [
    'invalidate m41 --note "Ana misheard"',
    'invalidate "left-pad@<1.3.1" --reason failed --dry-run',
  ])
    .argument("<target>", TARGET_HELP)
    .addOption(
      new Option("--reason <reason>", "retracted for an event and revoked for a premise, if absent").choices(
        reasonSchema.options,
      ),
    )
    .option("--note <text>", "why, in words")
    .option("--id <id>", "the invalidation's own id; random if absent", name)
    .option("--actor <name>", "who says so", name)
    .option("--effective-at <time>", "when it really happened, if the notice is late", time)
    .option("--dry-run", "show what would be withdrawn, and append nothing")
    .action(async (text: string, { dryRun, reason, ...fields }: InvalidateFlags, self: Command) => {
      if (dryRun) return printImpact(text, self);
      const session = new Session(self, []);
      await session.withSpace(async (space) => {
        const target = await targetOf(space, text);
        const impact = session.flags.json ? undefined : await space.impact(target);
        const receipt = await space.invalidate(target, reason ?? ("id" in target ? "retracted" : "revoked"), fields);
        const fallen = (receipt.status === "accepted" && impact?.verdicts.map(({ id }) => id)) || [];
        await session.print(receipt, () => [
          showReceipt("invalidation", receipt),
          fallen.length > 0 ? `Withdrew ${count(fallen.length, "verdict")}: ${some(fallen)}` : "No verdict fell.",
        ]);
      });
    });
}

export function reinstateCommand(program: Command): void {
  command(program, "reinstate", "lift one invalidation", ['reinstate recall-7 --note "a false alarm"'])
    .argument("<invalidation>", 'its id, as "check" and "why" print it')
    .option("--note <text>", "why, in words")
    .option("--id <id>", "the reinstatement's own id; random if absent", name)
    .option("--actor <name>", "who says so", name)
    .action((invalidation: string, fields: { note?: string; id?: string; actor?: string }, self: Command) =>
      new Session(self, []).show(
        (space) => space.reinstate(invalidation, fields),
        (receipt) => [showReceipt("reinstatement", receipt)],
      ),
    );
}

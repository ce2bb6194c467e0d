import { type CheckOptions, type Exposure, showRef, statusSchema, type VerdictsOptions } from "@minutebook/core";
import { type Command, Option } from "commander";
import { command, name, paged } from "../flags.js";
import { targetOf } from "../refs.js";
import { Session } from "../session.js";
import { showVerdict } from "../show/rows.js";
import { showCause, showExplanation, showImpact } from "../show/tethers.js";
import { count, duration, listOf, minute, orElse, section, some } from "../show/words.js";

export function verdictsCommand(program: Command): void {
  paged(
    command(program, "verdicts", "list verdicts, each with its status", [
      "verdicts --status withdrawn",
      "verdicts --subject left-pad",
    ]),
  )
    .addOption(new Option("--status <status>", "only this status").choices(statusSchema.options))
    .option("--subject <text>", "only this subject")
    .action((flags: VerdictsOptions, self: Command) =>
      new Session(self).show(
        (space, at) => space.verdicts({ ...at, ...flags }),
        listOf((row) => `${row.seq}  ${showVerdict(row)}`, "No verdicts."),
      ),
    );
}

export function checkCommand(program: Command): void {
  command(program, "check", "exit 0 if a verdict stands, and 1 if not", [
    "check left-pad-passed && npm publish",
    "check v1 --as-of 120",
  ])
    .argument("<id>", "a verdict, a record or a message")
    .option("--allow-stale", "answer even if this node cannot tell that it has caught up")
    .option("--receipt", "log what was served, for an audit")
    .option("--reader <name>", "who reads, for the receipt", name)
    .action(async (id: string, flags: CheckOptions, self: Command) => {
      const session = new Session(self);
      const result = await session.withMessagesRead((space) => space.check(id, { ...session.at, ...flags }));
      if (result.status !== "valid") process.exitCode = 1;
      await session.print(result, ({ status, asOf, causes, receipt }) => [
        `${id} is ${status} as of seq ${asOf}.`,
        ...causes.map((cause) => `  ${showCause(cause)}`),
        ...(receipt ? [`Receipt: ${receipt}`] : []),
      ]);
    });
}

export function whyCommand(program: Command): void {
  command(program, "why", "show what a verdict rests on, and the path to what broke it", ["why left-pad-passed"])
    .argument("<id>", "a verdict, a record or a message")
    .option("--full", "print every step of a long path")
    .action(async (id: string, { full }: { full?: boolean }, self: Command) => {
      const session = new Session(self);
      const explanation = await session.withMessagesRead((space) => space.why(id, session.at));
      await session.print(explanation, () => showExplanation(explanation, full));
    });
}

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

export function recheckCommand(program: Command): void {
  command(program, "recheck", "list what failed behind withdrawn verdicts, upstream first", [
    "recheck",
    "recheck v1 v2",
  ])
    .argument("[id...]", "verdicts; every withdrawn one if absent")
    .action(async (ids: string[], _: unknown, self: Command) => {
      const session = new Session(self);
      const rows = await session.withSpace((space) =>
        space.recheck({ ...session.at, ids: ids.length > 0 ? ids : undefined }),
      );
      const lines = rows.flatMap(({ ref, events, verdicts }) =>
        section(showRef(ref), [
          `struck by ${some(events)}`,
          `holds down ${count(verdicts.length, "verdict")}: ${some(verdicts)}`,
        ]),
      );
      await session.print(rows, () => orElse(lines, "Nothing to check again."));
    });
}

export function exposureCommand(program: Command): void {
  command(program, "exposure", "show when verdicts were served although their support had failed", [
    "exposure",
    "exposure v1",
  ])
    .argument("[id...]", "verdicts; every withdrawn one if absent")
    .action((ids: string[], _: unknown, self: Command) =>
      new Session(self).show(
        (space, at) => space.exposure({ ...at, ids: ids.length > 0 ? ids : undefined }),
        listOf(showExposure, "No verdict was served without grounds."),
      ),
    );
}

function showExposure({ id, claim, event, from, to, durationMs, reliedOnBy }: Exposure): string[] {
  return section(`${claim}  [${id}]`, [
    `served for ${duration(durationMs)}, from ${minute(from.time)} (seq ${from.seq}) to ${minute(to.time)} (seq ${to.seq}), despite ${event}`,
    reliedOnBy.length > 0 ? `required by ${some(reliedOnBy)}` : "required by no commit in that time",
  ]);
}

import type { RetentionPlan, RetentionResult, RetentionRules } from "@minutebook/core";
import { type Command, Option } from "commander";
import { command, positiveNumber, time } from "../flags.js";
import { reachOf, withReach } from "../reach-flags.js";
import { Session } from "../session.js";
import { showLeft } from "../show/audit.js";
import { showElsewhere, showReach } from "../show/tenants.js";
import { count, minute, orElse, section, some } from "../show/words.js";
import { confirmErasure } from "../terminal/confirm.js";

export function retentionCommand(program: Command): void {
  const retention = command(program, "retention", "erase bodies after a period, and hold what must be kept", [
    "retention plan --prefix acme/ --days 90",
    "retention set --prefix acme/ --days 90",
    'retention hold --space acme/legal --reason "case 17"',
  ]);
  const days = (): Option =>
    new Option("--days <n>", "how long a body is kept after it was recorded").argParser(positiveNumber);

  withReach(command(retention, "plan", "show what would fall, and change nothing", ["retention plan --at 2030-01-01"]))
    .addOption(days())
    .option("--at <time>", "what will have fallen by then", time)
    .action(async (flags: { days?: number; at?: string }, self: Command) => {
      const session = new Session(self, []);
      const options = { ...reachOf(self, "optional"), days: flags.days, at: flags.at };
      await session.print(await session.withBook((book) => book.retention.plan(options)), showPlan);
    });
  withReach(
    command(retention, "set", "set a period; asks first if something is due", ["retention set --space chat --days 30"]),
  )
    .addOption(days().makeOptionMandatory())
    .option("--yes", "do not ask")
    .action(async (flags: { days: number; yes?: boolean }, self: Command) => {
      const session = new Session(self, []);
      const period = { ...reachOf(self, "required"), days: flags.days };
      await session.withBook(async (book) => {
        const plan = flags.yes ? undefined : await book.retention.plan(period);
        if (plan?.spaces.some(({ held }) => !held) && !(await confirmErasure(self, showPlan(plan)))) return;
        await session.print(await book.retention.set(period), showRules);
      });
    });
  withReach(command(retention, "remove", "take a period away", ["retention remove --prefix acme/"])).action(
    async (_, self: Command) => {
      const [session, reach] = [new Session(self, []), reachOf(self, "required")];
      await session.print(await session.withBook((book) => book.retention.remove(reach)), showRules);
    },
  );
  command(retention, "list", "list the periods and holds", ["retention list"]).action(async (_, self: Command) => {
    const session = new Session(self, []);
    await session.print(await session.withBook((book) => book.retention.list()), showRules);
  });
  withReach(
    command(retention, "hold", "stop all erasure until it is released", [
      'retention hold --prefix acme/ --reason "case 17"',
    ]),
  )
    .requiredOption("--reason <text>", "why; it stays in the log")
    .action(async ({ reason }: { reason: string }, self: Command) => {
      const [session, reach] = [new Session(self, []), reachOf(self, "required")];
      const hold = await session.withBook((book) => book.retention.hold({ ...reach, reason }));
      await session.print(hold, () => showRules({ periods: [], holds: [hold] }));
    });
  command(retention, "release", "end a hold", ["retention release e4kT0x"])
    .argument("<id>", 'as "retention list" shows it')
    .action(async (id: string, _, self: Command) => {
      const session = new Session(self, []);
      await session.print(await session.withBook((book) => book.retention.release(id)), showRules);
    });
  withReach(
    command(retention, "apply", "erase what is due now; a server does so by itself", ["retention apply"]),
  ).action(async (_, self: Command) => {
    const [session, reach] = [new Session(self, []), reachOf(self, "optional")];
    const result = await session.withBook((book) => book.retention.apply(reach));
    if (result.failed.length > 0) process.exitCode = 1;
    await session.print(result, showResult);
  });
}

function showRules({ periods, holds }: RetentionRules): readonly string[] {
  const lines = [
    ...periods.map((period) => `${showReach(period)}: kept for ${period.days} days`),
    ...holds.map((hold) => `${showReach(hold)}: held since ${minute(hold.setAt)}: ${hold.reason}  [${hold.id}]`),
  ];
  return orElse(lines, "No period is set, so nothing expires.");
}

function showPlan(plan: RetentionPlan): readonly string[] {
  const lines = plan.spaces.flatMap(({ space, before, held, events, newer, withdrawn }) =>
    section(`${space}, recorded before ${minute(before)}${held ? " (kept for now by a hold)" : ""}:`, [
      `To erase: ${Object.entries(events)
        .map(([type, number]) => `${type} ${number.toLocaleString("en")}`)
        .join(", ")}.`,
      ...(newer.length > 0
        ? [`Newer, but made from those: ${some(newer.map(({ type, id }) => `${type} ${id}`))}.`]
        : []),
      ...(withdrawn.length > 0 ? [`${count(withdrawn.length, "verdict")} will be withdrawn: ${some(withdrawn)}.`] : []),
    ]),
  );
  return [...orElse(lines, "Nothing is due."), ...showElsewhere(plan)];
}

function showResult(result: RetentionResult): readonly string[] {
  const lines = [
    ...result.spaces.map(({ space, erased }) => `${space}: erased ${count(erased, "event")}.`),
    ...result.held.map((space) => `${space}: kept by a hold.`),
    ...result.failed.map(({ space, error }) => `${space}: FAILED. ${error}`),
  ];
  return [...orElse(lines, "Nothing is due."), ...showLeft([], result.logForgets), ...showElsewhere(result)];
}

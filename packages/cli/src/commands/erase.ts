import { type ErasureRequest, type ErasureResult, quote } from "@minutebook/core";
import type { Space } from "@minutebook/engine";
import type { Command } from "commander";
import { command, name, repeated } from "../flags.js";
import { isMany, type ReachFlags, selectionOf, spacesOption, withReach } from "../reach-flags.js";
import { Session } from "../session.js";
import { showLeft, showPlan } from "../show/audit.js";
import { showElsewhere, showPerson } from "../show/tenants.js";
import { count, some } from "../show/words.js";
import { confirmErasure } from "../terminal/confirm.js";
import { printAside } from "../terminal/output.js";

type Flags = ReachFlags &
  Omit<ErasureRequest, "ids"> & { id?: string[]; agent?: string[]; yes?: boolean; dryRun?: boolean };

export function eraseCommand(program: Command): void {
  withReach(
    command(program, "erase", "remove events, a person or a space from all of history, for good", [
      "erase --speaker Ana --dry-run",
      'erase --speaker Ana --note "ticket 4411" --yes',
      "erase --speaker Ana --prefix acme/",
      "erase --id m1 --id m2",
    ]),
  )
    .addOption(spacesOption())
    .option("--speaker <name>", "their words, their chats with agents, and the records by or about them", name)
    .option("--id <id>", "an event; a message with all its edits. May be repeated", repeated)
    .option("--all", "every event of the space")
    .option("--quotations", "also others' messages that repeat the erased words")
    .option("--agent <name>", "a speaker that is an agent, though nothing shows it. May be repeated", repeated)
    .option("--actor <name>", "who asked; it stays in the log", name)
    .option("--note <text>", "why; it stays in the log")
    .option("--dry-run", "only show what would go")
    .option("--yes", "do not ask")
    .action(
      async ({ yes, dryRun, id: ids, agent: agents, prefix, allSpaces, spaces, ...fields }: Flags, self: Command) => {
        const session = new Session(self, []);
        const request = { ...fields, ids, agents };
        if ([fields.speaker, ids, fields.all].filter(Boolean).length !== 1)
          self.error("error: give exactly one of --speaker, --id and --all");
        if (isMany(self)) return eraseFromMany(self, session);
        await session.withSpace(async (space) => {
          if (dryRun || !yes) {
            const plan = await space.planErasure(request);
            const lines = plan.events.length > 0 ? showPlan(plan) : await showNothing(space, fields.speaker, plan);
            if (dryRun) return session.print(plan, () => lines);
            if (plan.events.length > 0 && !(await confirmErasure(self, lines))) return;
          }
          const result = await space.erase(request);
          if (!result.logForgets && session.flags.json) printAside(showLeft([], false));
          const lines = result.erased.length > 0 ? show(result) : await showNothing(space, fields.speaker, result);
          await session.print(result, () => lines);
        });
      },
    );
}

async function eraseFromMany(self: Command, session: Session): Promise<void> {
  const { speaker, quotations, agent: agents, actor, note, yes, dryRun, ...flags } = self.opts<Flags>();
  if (speaker === undefined) self.error("error: only --speaker can be erased from many spaces");
  await session.withBook(async (book) => {
    const request = { speaker, quotations, agents, actor, note, ...(await selectionOf(book, flags)) };
    if (dryRun || !yes) {
      const plan = await book.planErasure(request);
      const lines = showPerson(plan, (part) =>
        part.events.length > 0 ? showPlan(part) : showLeft(part.mentions, true),
      );
      if (dryRun) return session.print(plan, () => lines);
      if (plan.spaces.some(({ events }) => events.length > 0) && !(await confirmErasure(self, lines))) return;
    }
    const result = await book.erase(request);
    if (session.flags.json)
      printAside([...showLeft([], result.spaces[0]?.logForgets ?? true), ...showElsewhere(result)]);
    await session.print(result, () => showPerson(result, show));
  });
}

function show({ erased, withdrawn, mentions, logForgets }: ErasureResult): string[] {
  return [
    `Erased ${count(erased.length, "event")}. Backups, exports and consumers' copies keep theirs.`,
    ...(withdrawn.length > 0 ? [`Withdrew ${count(withdrawn.length, "verdict")}: ${some(withdrawn)}.`] : []),
    ...showLeft(mentions, logForgets),
  ];
}

/** A person who is erased already looks like a mistyped name, so the names that do exist are shown. */
async function showNothing(
  space: Space,
  speaker: string | undefined,
  { mentions }: Pick<ErasureResult, "mentions">,
): Promise<string[]> {
  if (speaker === undefined) return ["Nothing to erase: it is erased already."];
  const known = (await space.participants()).map(({ name }) => name);
  const others = known.length > 0 ? ` It knows ${some(known)}.` : "";
  return [
    `Nothing to erase: the space holds nothing by or about ${quote(speaker)}.${others}`,
    ...showLeft(mentions, true),
  ];
}

import {
  type BriefOptions,
  type EventsOptions,
  kindSchema,
  layerSchema,
  type MessagesOptions,
  progressSchema,
  quote,
  recordKindSchema,
  type SpacesOptions,
  type StateOptions,
  type StoredEvent,
} from "@minutebook/core";
import { type Command, Option } from "commander";
import { command, metadataOption, name, paged, wholeNumber } from "../flags.js";
import { Session } from "../session.js";
import { showEvent } from "../show/events.js";
import { showMessage, showRecords } from "../show/rows.js";
import { listOf, orElse, some } from "../show/words.js";
import { notice, printLines } from "../terminal/output.js";

export function briefCommand(program: Command): void {
  command(program, "brief", "print what to know about a person, a thing or the group, with no question asked", [
    "brief Ana --viewer Ana",
    'brief "release 12" --budget 300',
    "brief --audience everyone",
  ])
    .argument("[about]", "a person, a thing or GROUP (default: the viewer, else GROUP)", name)
    .option("--budget <tokens>", "the most tokens (default: 600)", wholeNumber(1))
    .option("--receipt", "log what was served, for an audit")
    .option("--reader <name>", "who reads, for the receipt", name)
    .action(async (about: string | undefined, options: BriefOptions, self: Command) => {
      const session = new Session(self);
      const result = await session.withSpace((space) => space.brief({ ...session.at, ...options, about }));
      await session.print(result, ({ context }) => (context ? context.split("\n") : []));
      if (session.flags.json) return;
      if (result.receipt) notice(`Receipt: ${result.receipt}`);
      if (!result.context) notice(options.budget ? "Nothing is known, or nothing fits --budget." : "Nothing is known.");
    });
}

export function stateCommand(program: Command): void {
  paged(
    command(program, "state", "show what is known about each person and the group", [
      "state",
      "state Bo --history",
      "state GROUP --as-of 120",
    ]),
  )
    .argument("[owner]", 'a person, or "GROUP"')
    .option("--history", "earlier versions too")
    .option("--withdrawn", "records that have lost their support too")
    .option("--source <name>", "only what this person said", name)
    .option("--subject <thing>", "only what is about this thing", name)
    .addOption(new Option("--kind <kind>", "only this kind").choices(recordKindSchema.options))
    .addOption(
      new Option("--progress <progress>", "only commitments that have come this far").choices(progressSchema.options),
    )
    .addOption(new Option("--layer <layer>", "only this layer").choices(layerSchema.options))
    .action(async (owner: string | undefined, flags: StateOptions, self: Command) => {
      const session = new Session(self);
      await session.withSpace(async (space) => {
        const records = await space.state({ ...session.at, ...flags, owner });
        const people = await space.participants(session.at);
        const known = ` The participants are ${some(
          people.map((person) => person.name),
          20,
        )}.`;
        const empty =
          owner === undefined ? "No records." : `No records about ${quote(owner)}.${people.length > 0 ? known : ""}`;
        await session.print(records, () => orElse(showRecords(records, people), empty));
      });
    });
}

export function messagesCommand(program: Command): void {
  const examples = ["messages --limit 20", "messages --channel planning --speaker Ana", "messages --thread m41"];
  paged(command(program, "messages", "show a page of the transcript: the latest 100 by default", examples))
    .option("--before <seq>", "end before this seq", wholeNumber(0))
    .option("--channel <name>", "only this channel", name)
    .option("--speaker <name>", "only this speaker", name)
    .option("--thread <id>", "only the thread of this message")
    .addOption(new Option("--kind <kind>", "only this kind of message").choices(kindSchema.options))
    .addOption(metadataOption())
    .action((flags: MessagesOptions, self: Command) =>
      new Session(self).show(
        (space, at) => space.messages({ ...at, ...flags }),
        listOf((row) => `${row.seq}  ${showMessage(row)}`, "No messages."),
      ),
    );
}

export function eventsCommand(program: Command): void {
  paged(
    command(program, "events", "print the log, one event a line", [
      "events --after 100 --limit 20",
      "events --json > log.jsonl",
    ]),
  ).action(async (flags: EventsOptions, self: Command) => {
    const session = new Session(self);
    async function* lines(events: AsyncIterable<StoredEvent>): AsyncGenerator<string> {
      for await (const event of events) yield session.flags.json ? JSON.stringify(event) : showEvent(event);
    }
    await session.withSpace((space) => printLines(lines(space.events({ ...session.at, ...flags }))));
  });
}

export function getCommand(program: Command): void {
  command(program, "get", "show one event, with every field", ["get m41", "get m41 --json"])
    .argument("<id>")
    .action(async (id: string, _: unknown, self: Command) => {
      const session = new Session(self);
      const event = await session.withSpace((space) => space.get(id, session.at));
      const fields = Object.entries(event).filter(([, value]) => value !== undefined);
      await session.print(event, () =>
        fields.map(([key, value]) => `${key.padEnd(12)} ${typeof value === "string" ? value : JSON.stringify(value)}`),
      );
    });
}

export function spacesCommand(program: Command): void {
  command(program, "spaces", "list the spaces of the store", ["spaces", "spaces --prefix acme/"])
    .option("--prefix <text>", "only names that start with this")
    .option("--after <name>", "start after this name", name)
    .option("--limit <n>", "the most names to print", wholeNumber(1))
    .action(async (flags: SpacesOptions, self: Command) => {
      const session = new Session(self, []);
      await session.print(await session.withBook((book) => book.spaces(flags)), (names) => names);
    });
}

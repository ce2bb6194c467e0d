import { kindSchema, type MessagesOptions } from "@minutebook/core";
import { type Command, Option } from "commander";
import { command, metadataOption, name, paged, wholeNumber } from "../flags.js";
import { Session } from "../session.js";
import { showMessage } from "../show/rows.js";
import { orElse } from "../show/words.js";

export function messagesCommand(program: Command): void {
  const examples = ["messages --limit 20", "messages --channel planning --speaker Ana", "messages --thread m41"];
  paged(command(program, "messages", "show a page of the transcript: the latest 100 by default", examples))
    .option("--before <seq>", "end before this seq", wholeNumber(0))
    .option("--channel <name>", "only this channel", name)
    .option("--speaker <name>", "only this speaker", name)
    .option("--thread <id>", "only the thread of this message")
    .addOption(new Option("--kind <kind>", "only this kind of message").choices(kindSchema.options))
    .addOption(metadataOption())
    .action(async (flags: MessagesOptions, self: Command) => {
      const session = new Session(self);
      const rows = await session.withSpace((space) => space.messages({ ...session.at, ...flags }));
      await session.print(rows, () =>
        orElse(
          rows.map((row) => `${row.seq}  ${showMessage(row)}`),
          "No messages.",
        ),
      );
    });
}

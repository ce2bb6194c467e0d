import { layerSchema, progressSchema, quote, recordKindSchema, type StateOptions } from "@minutebook/core";
import { type Command, Option } from "commander";
import { command, name, paged } from "../flags.js";
import { Session } from "../session.js";
import { showRecords } from "../show/rows.js";
import { orElse, some } from "../show/words.js";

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

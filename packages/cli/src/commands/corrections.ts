import { type ConfirmOptions, type Correction, progressSchema, type Remark, recordKindSchema } from "@minutebook/core";
import { type Command, Option } from "commander";
import { command, name } from "../flags.js";
import { Session } from "../session.js";
import { showReceipt } from "../show/rows.js";
import { showCause } from "../show/tethers.js";

function remarked(each: Command): Command {
  return each.option("--note <text>", "why, in words").option("--actor <name>", "who says so", name);
}

export function correctCommand(program: Command): void {
  remarked(
    command(program, "correct", "put a record right", [
      'correct rec-12-1 --text "Bo will add the index." --owner Bo',
      "correct rec-12-1 --progress done",
    ]),
  )
    .argument("<record>", 'its id, as "state" prints it')
    .option("--text <text>", "what it should say")
    .option("--owner <name>", 'whom it concerns, or "GROUP"', name)
    .option("--subject <thing>", "the thing that it is about", name)
    .addOption(new Option("--kind <kind>", "what it is").choices(recordKindSchema.options))
    .option("--due <date>", "when a commitment is due, such as 2026-03-06")
    .addOption(new Option("--progress <progress>", "how far a commitment has come").choices(progressSchema.options))
    .action((record: string, correction: Correction, self: Command) =>
      new Session(self, []).show(
        (space) => space.correctRecord(record, correction),
        (receipt) => [showReceipt("record", receipt)],
      ),
    );
}

export function removeCommand(program: Command): void {
  remarked(command(program, "remove", "withdraw a wrong record", ['remove rec-12-1 --note "a joke"']))
    .argument("<record>", 'its id, as "state" prints it')
    .action((record: string, remark: Remark, self: Command) =>
      new Session(self, []).show(
        (space) => space.removeRecord(record, remark),
        (receipt) => [showReceipt("invalidation", receipt)],
      ),
    );
}

export function linkCommand(program: Command): void {
  remarked(
    command(program, "link", "say that the later of two records replaces the earlier, or that it does not", [
      "link rec-12-1 rec-40-2",
      "link rec-12-1 rec-40-2 --reject",
    ]),
  )
    .argument("<older>")
    .argument("<newer>")
    .option("--reject", "they are unrelated: bring back what their link took down")
    .action((a: string, b: string, { reject, ...remark }: Remark & { reject?: boolean }, self: Command) =>
      new Session(self, []).show(
        (space) => space[reject ? "rejectLink" : "confirmLink"](a, b, remark),
        (receipt) => [showReceipt(reject ? "rejection" : "link", receipt)],
      ),
    );
}

export function confirmCommand(program: Command): void {
  remarked(
    command(program, "confirm", "say that a verdict holds in spite of what was said later", [
      "confirm v1",
      "confirm v1 --as-of 120",
    ]),
  )
    .argument("<verdict>")
    .action(async (id: string, remark: ConfirmOptions, self: Command) => {
      const session = new Session(self, ["asOf"]);
      const { asOf } = session.at;
      if (typeof asOf === "string") return self.error('error: --as-of takes the seq that "check" printed');
      const result = await session.withMessagesRead((space) => space.confirmVerdict(id, { ...remark, asOf }));
      if (result.status !== "valid") process.exitCode = 1;
      await session.print(result, ({ status, causes }) => [
        `${id} is ${status}.`,
        ...causes.map((cause) => `  ${showCause(cause)}`),
      ]);
    });
}

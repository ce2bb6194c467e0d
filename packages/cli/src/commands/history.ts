import type { MarksOptions, Policy, ReceiptsOptions } from "@minutebook/core";
import { type Command, Option } from "commander";
import { command, name, paged, position } from "../flags.js";
import { Session } from "../session.js";
import { showDiff, showLife, showReadReceipt } from "../show/audit.js";
import { listOf, orElse } from "../show/words.js";

export function marksCommand(program: Command): void {
  const summary = "list the seqs of updates, withdrawals, certificates and erasures";
  paged(command(program, "marks", summary, ["marks --after 100"])).action((flags: MarksOptions, self: Command) =>
    new Session(self, ["asOf", "viewer", "audience"]).show(
      (space, at) => space.marks({ ...at, ...flags }),
      listOf(({ seq, kind }) => `${seq}  ${kind}`, "No marks."),
    ),
  );
}

export function diffCommand(program: Command): void {
  command(program, "diff", "show what was said, learned, changed and withdrawn between two moments", [
    "diff 120",
    "diff 2026-03-01T14:00Z 2026-03-01T14:03Z",
  ])
    .argument("<from>", "a seq, or a time of recording", position)
    .argument("[to]", "another; the head if absent", position)
    .action((from: number | string, to: number | string | undefined, _: unknown, self: Command) =>
      new Session(self, ["viewer", "audience"]).show((space, at) => space.diff({ ...at, from, to }), showDiff),
    );
}

export function lifeCommand(program: Command): void {
  command(program, "life", "show an item's whole life, from the messages behind it to its fall", ["life v1"])
    .argument("<id>", "a verdict, a record, a message or any other event")
    .action((id: string, _: unknown, self: Command) =>
      new Session(self, ["asOf", "viewer", "audience"]).show((space, at) => space.life(id, at), showLife),
    );
}

interface ReceiptsFlags extends Omit<ReceiptsOptions, "id" | "asOf"> {
  set?: Policy["receipts"];
}

export function receiptsCommand(program: Command): void {
  const examples = ["receipts --set always", "receipts --withdrawn", "receipts RECEIPT-ID"];
  const set = new Option("--set <when>", "set whether every recall, brief, check and context of the space leaves one");
  paged(command(program, "receipts", "list the logged reads, and what they served", examples))
    .argument("[id]", "one receipt, with the context that was served")
    .option("--withdrawn", "only reads that relied on something that no longer stands")
    .option("--served <id>", "only reads that served this event")
    .option("--reader <name>", "only this reader's", name)
    .addOption(set.choices(["always", "on_request"]).conflicts(["withdrawn", "served", "reader", "after", "limit"]))
    .action(async (id: string | undefined, { set: receipts, ...filters }: ReceiptsFlags, self: Command) => {
      const session = new Session(self, receipts ? [] : ["asOf"]);
      if (receipts) {
        const policy = await session.withSpace((space) => space.setPolicy({ receipts }), { create: true });
        const when = receipts === "always" ? "now always leaves a receipt" : "now leaves a receipt only on request";
        return session.print(policy, () => [`A recall, brief, check or context of this space ${when}.`]);
      }
      const rows = await session.withSpace((space) => space.receipts({ ...session.at, ...filters, id }));
      const lines = rows.flatMap((row) => showReadReceipt(row, id !== undefined));
      await session.print(rows, () => orElse(lines, "No receipts."));
    });
}

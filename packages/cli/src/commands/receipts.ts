import type { Policy, ReceiptsOptions } from "@minutebook/core";
import { type Command, Option } from "commander";
import { command, name, paged } from "../flags.js";
import { Session } from "../session.js";
import { showReadReceipt } from "../show/audit.js";
import { orElse } from "../show/words.js";

interface Flags extends Omit<ReceiptsOptions, "id" | "asOf"> {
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
    .action(async (id: string | undefined, { set: receipts, ...filters }: Flags, self: Command) => {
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

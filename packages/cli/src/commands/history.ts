import {
  diffOptionsSchema,
  type Mark,
  SPACE_OPERATIONS as OPERATIONS,
  policyChangeSchema,
  type ReadReceipt,
  receiptsOptionsSchema,
} from "@minutebook/core";
import { command } from "../command.js";
import { word } from "../flags.js";
import { showDiff, showLife, showReadReceipt } from "../show/audit.js";
import { listOf } from "../show/words.js";

export const HISTORY = {
  marks: command(OPERATIONS.marks, {
    examples: ["marks --after 100"],
    run: async (options, session) => (await session.space()).marks(options),
    show: listOf(({ seq, kind }: Mark) => `${seq}  ${kind}`, "No marks."),
  }),
  diff: command(OPERATIONS.diff, {
    examples: ["diff 120", "diff 2026-03-01T14:00Z 2026-03-01T14:03Z"],
    args: { from: diffOptionsSchema.shape.from, to: diffOptionsSchema.shape.to },
    run: async (options, session) => (await session.space()).diff(options),
    show: showDiff,
  }),
  life: command(OPERATIONS.life, {
    examples: ["life v1"],
    args: { id: word("A verdict, a record, a message or any other event.") },
    run: async ({ id, ...options }, session) => (await session.space()).life(id, options),
    show: showLife,
  }),
  receipts: command(OPERATIONS.receipts, {
    examples: ["receipts --set always", "receipts --withdrawn", "receipts RECEIPT-ID"],
    args: { id: receiptsOptionsSchema.shape.id.describe("One receipt, with the context that was served.") },
    flags: { set: policyChangeSchema.shape.receipts },
    conflicts: { set: ["withdrawn", "served", "reader", "after", "limit"] },
    async run({ set: receipts, ...options }, session) {
      if (!receipts) {
        const rows = await (await session.space()).receipts(options);
        const show = listOf((row: ReadReceipt) => showReadReceipt(row, Boolean(options.id)), "No receipts.");
        return session.print(rows, show);
      }
      session.refuse("asOf");
      const policy = await (await session.space({ create: true })).setPolicy({ receipts });
      const when = receipts === "always" ? "now always leaves a receipt" : "now leaves a receipt only on request";
      await session.print(policy, () => `A recall, brief, check or context of this space ${when}.`);
    },
  }),
};

import { SPACE_OPERATIONS as OPERATIONS, remarkSchema } from "@minutebook/core";
import { command } from "../command.js";
import { toggle, word } from "../flags.js";
import { showAppendReceipt } from "../show/rows.js";

const record = word('Its id, as "state" prints it.');

export const CORRECTIONS = {
  correct: command(OPERATIONS.correctRecord, {
    examples: ['correct rec-12-1 --text "Bo will add the index." --owner Bo', "correct rec-12-1 --progress done"],
    args: { record },
    run: async ({ record, ...correction }, session) => (await session.space()).correctRecord(record, correction),
    show: (receipt) => showAppendReceipt("record", receipt),
  }),
  remove: command(OPERATIONS.removeRecord, {
    examples: ['remove rec-12-1 --note "a joke"'],
    args: { record },
    run: async ({ record, ...remark }, session) => (await session.space()).removeRecord(record, remark),
    show: (receipt) => showAppendReceipt("invalidation", receipt),
  }),
  link: command("Say that the later of two records replaces the earlier, or that it does not", {
    examples: ["link rec-12-1 rec-40-2", "link rec-12-1 rec-40-2 --reject"],
    args: { older: record, newer: record },
    flags: { ...remarkSchema.shape, reject: toggle("They are unrelated: bring back what their link took down.") },
    run: async ({ older, newer, reject, ...remark }, session) =>
      (await session.space())[reject ? "rejectLink" : "confirmLink"](older, newer, remark),
    show: (receipt, { reject }) => showAppendReceipt(reject ? "rejection" : "link", receipt),
  }),
};

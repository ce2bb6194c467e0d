import { z } from "zod";
import { Refusal } from "../rules/entry.js";
import { defineEvent, eventSchema, opaqueId, withNote } from "./define.js";
import { nameSchema, seqSchema, strings } from "./fields.js";

/** The engine's note that a Writer has read the messages of one lane in the range (`after`, `through`]. */
export const writerRunEvent = defineEvent({
  schema: eventSchema("writer_run", {
    lane: nameSchema,
    after: seqSchema,
    through: seqSchema,
    pass: z.int().min(1).optional().describe("The pass that read the range again. Absent on a first reading."),
    outcome: z.enum(["written", "noop", "failed"]),
    error: z.string().optional().describe("Why it failed."),
    dropped: strings.optional().describe("Why each invalid action was left out."),
  }),
  header: { lane: opaqueId, after: true, through: true, outcome: true, pass: true },
  rule({ lane, after, through, pass }, context) {
    const { ledger } = context;
    if (context.earlier("writer_run").some((run) => run.lane === lane))
      throw new Refusal("lane", "has a second run in one commit");
    if (through <= after || ledger.entryAt(through)?.lane !== lane) {
      throw new Refusal("through", "is not a later message of the lane");
    }
    const isCovered = through <= ledger.passEndOf(lane);
    if (pass === undefined ? isCovered : !isCovered || pass !== ledger.passes()) {
      throw new Refusal("pass", "is not the one that this range belongs to", "conflict");
    }
    if (after !== ledger.cursorOf(lane, pass) && !ledger.hasFailedRun(lane, after, through, pass)) {
      throw new Refusal("after", "starts a range that another run has read", "conflict");
    }
    return undefined;
  },
  summary: ({ after, through, pass, outcome, error }) =>
    withNote(`read seq ${after + 1} to ${through}${pass ? ` in pass ${pass}` : ""}, ${outcome}`, error),
});

/** The engine's note that the Writer named by `actor` is to read again all that Writers have read so far. */
export const writerPassEvent = defineEvent({
  schema: eventSchema("writer_pass", { pass: z.int().min(1).describe("From 1, with no gap.") }),
  header: { pass: true },
  alone: true,
  rule({ pass }, { ledger }) {
    if (pass !== ledger.passes() + 1) throw new Refusal("pass", "is not the next one", "conflict");
    return undefined;
  },
  summary: ({ pass, actor }) => `pass ${pass} begins${actor ? `, with ${actor}` : ""}`,
});

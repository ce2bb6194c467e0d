import { z } from "zod";
import { flag, nameSchema, noteSchema, onlyIf, storedIdSchema, strings } from "../events/fields.js";
import { operation } from "./operation.js";

/** So many ids of any length fit one commit, which makes the request atomic. */
const REQUEST_IDS = 300;

export const erasureRequestSchema = z
  .strictObject({
    speaker: nameSchema
      .optional()
      .describe("A person: what they said and decided, their chats with agents, and the records by or about them."),
    ids: z.array(storedIdSchema).min(1).max(REQUEST_IDS).optional().describe("Events; a message with all its edits."),
    all: onlyIf("Every event of the space."),
    quotations: flag("Also what others said that repeats the erased words."),
    agents: z.array(nameSchema).max(100).optional().describe("Speakers that are agents, though nothing shows it."),
    actor: nameSchema.optional().describe("Who asked. It stays in the log."),
    note: noteSchema.describe("Why, such as a ticket. It stays in the log."),
  })
  .refine(
    ({ speaker, ids, all }) => [speaker, ids, all].filter((each) => each !== undefined).length === 1,
    'must have exactly one of "speaker", "ids" and "all"',
  );

export const itemSchema = z.object({
  id: z.string(),
  seq: z.int(),
  type: z.string(),
  who: z.string().optional().describe("Its speaker, owner, reader or actor."),
  text: z.string().optional().describe("The start of what it says."),
  erased: z.literal(true).optional(),
});

const mentionSchema = itemSchema.extend({
  how: z
    .enum(["quotes", "alias", "names", "replies", "cites", "audience"])
    .describe(
      "It repeats erased words, was said by another speaker whom an alias ties to the person, names the person, answers or cites what is erased, or has the person in its audience.",
    ),
});

export const erasurePlanSchema = z.object({
  asOf: z.int(),
  names: strings.describe("Every name that was taken to mean the person."),
  events: z.array(itemSchema).describe("What loses its body."),
  withdrawn: strings.describe("Verdicts that stand now, and then will not."),
  mentions: z.array(mentionSchema).describe("What stays, for the operator to decide on."),
  logForgets: z.boolean().describe("False if this log cannot remove a body, so that only the views lose it."),
  halted: z
    .string()
    .optional()
    .describe("Why the space is halted. It goes whole, and takes no more events. Its unread ones have seq 0."),
});

export const erasureResultSchema = erasurePlanSchema.omit({ events: true, names: true }).extend({
  erasures: strings.describe("The ids of the erasure events. None if nothing was left to erase."),
  erased: strings.describe("The ids that they list."),
});

export const ERASURE_OPERATIONS = {
  planErasure: operation("POST /erasure-plan", "admin", {
    summary: "What an erasure would remove, withdraw and leave. Changes nothing",
    input: erasureRequestSchema,
    output: erasurePlanSchema,
    longRunning: true,
  }),
  /** @example const { mentions } = await team.erase({ speaker: "Ana", note: "ticket 4411" }) */
  erase: operation("POST /erase", "admin", {
    summary: "Remove events, a person or everything from all of history, for good. Proofs still verify",
    input: erasureRequestSchema,
    output: erasureResultSchema,
    // A second attempt would also take what has been said since the first.
    writes: "once",
    longRunning: true,
  }),
};

export type ErasureRequest = z.input<typeof erasureRequestSchema>;
export type Item = z.infer<typeof itemSchema>;
export type Mention = z.infer<typeof mentionSchema>;
export type ErasurePlan = z.infer<typeof erasurePlanSchema>;
export type ErasureResult = z.infer<typeof erasureResultSchema>;

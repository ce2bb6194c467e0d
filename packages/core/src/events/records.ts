import { z } from "zod";
import { jointScope, latestTime, Refusal } from "../rules/entry.js";
import { isWithin } from "../rules/scope.js";
import { quote, some } from "../text.js";
import { defineEvent, eventSchema, withNote } from "./define.js";
import { flag, listOf, nameSchema, noteSchema, statementSchema, storedIdSchema } from "./fields.js";
import { eventRefSchema } from "./refs.js";

/** The owner of the group layers. */
export const GROUP = "GROUP";

export const layerSchema = z.enum(["core", "profile", "interaction", "insight"]);
export const recordKindSchema = z.enum(["fact", "preference", "instruction", "commitment", "decision", "norm"]);
export const progressSchema = z.enum(["open", "done", "dropped"]);
export const relationSchema = z.enum(["replaces", "outdates", "unrelated"]);

export function isGroupLayer(layer: Layer): boolean {
  return layer === "interaction" || layer === "insight";
}

/** What sort of statement a record is, in its event, its row and a Writer's action alike. */
export const recordTraits = {
  kind: recordKindSchema.optional().describe("What sort of statement it is."),
  subject: nameSchema.optional().describe("The thing that it is about, when that is not its owner."),
  due: z.iso.date("must be a date such as 2026-03-01").optional().describe("When a commitment is due."),
  progress: progressSchema.optional().describe("Of a commitment, whose owner is to keep it."),
};

export const confidenceSchema = z.number().min(0).max(1);

export const recordSchema = eventSchema("record", {
  owner: nameSchema.describe('Whom it concerns, or "GROUP".'),
  source: nameSchema.describe("Who said it."),
  layer: layerSchema,
  text: statementSchema,
  ...recordTraits,
  matter: nameSchema.optional().describe('A key for what the record is about, such as "home".'),
  supports: listOf(eventRefSchema).min(1, "must cite at least one message"),
  statedBy: listOf(storedIdSchema)
    .min(1)
    .optional()
    .describe("The ids of the supports that state it. The others are only context. All of them if absent."),
  confidence: confidenceSchema.optional().describe("How sure its Writer was that it replaces `supersedes`."),
  supersedes: storedIdSchema.optional().describe("A record of the chain that this one joins."),
})
  .refine(({ owner, layer }) => (owner === GROUP) === isGroupLayer(layer), {
    path: ["layer"],
    message: 'must be interaction or insight when the owner is "GROUP", and core or profile otherwise',
  })
  .refine(({ kind, due, progress }) => kind === "commitment" || (due === undefined && progress === undefined), {
    path: ["kind"],
    message: 'must be "commitment" for a record with due or progress',
  });

export const recordEvent = defineEvent({
  schema: recordSchema,
  header: { supports: true, statedBy: true, supersedes: true },
  rule(header, context) {
    const supports = context.resolveAll(header.supports, "supports", ["message"]);
    const statedBy = header.statedBy && new Set(header.statedBy);
    const stating = statedBy ? supports.filter(({ id }) => statedBy.delete(id)) : supports;
    if (statedBy?.size) throw new Refusal("statedBy", "names a message that is not among the supports");
    const entry = {
      timeMs: latestTime(stating),
      scope: jointScope(supports),
      ...(statedBy && { statedBy: stating.map(({ seq }) => seq).sort((a, b) => a - b) }),
    };
    if (header.supersedes === undefined) return entry;
    const target = context.resolve(header.supersedes, "supersedes", ["record"]);
    if (!isWithin(entry.scope, target.scope)) {
      const fault = `names ${quote(target.id)}, which has another audience than the cited messages; add a separate record`;
      throw new Refusal("supersedes", fault);
    }
    return { ...entry, scope: target.scope, chain: target.chain ?? target.seq };
  },
  summary: ({ text }) => text,
});

const RELATIONS = { replaces: "replaced", outdates: "perhaps replaced", unrelated: "unrelated" };

export const linkEvent = defineEvent({
  schema: eventSchema("link", {
    between: z.array(storedIdSchema).length(2).describe("Two records. The one that was said later is the newer."),
    relation: relationSchema.describe(
      "The newer surely replaces the older, perhaps outdates it, or is unrelated to it.",
    ),
    confidence: confidenceSchema.optional(),
    withdraws: flag("With `outdates`: the doubt is enough to withdraw verdicts."),
    note: noteSchema,
  }),
  header: { between: true, relation: true, withdraws: true },
  rule({ between }, context) {
    if (between[0] === between[1]) throw new Refusal("between", "names one record twice");
    return { scope: jointScope(between.map((id) => context.resolve(id, "between", ["record"]))) };
  },
  about: ({ between }) => between,
  summary: ({ relation, between, note }, show) =>
    withNote(`${RELATIONS[relation]}: ${between.map((id) => show({ id })).join(" and ")}`, note),
});

export const repeatEvent = defineEvent({
  schema: eventSchema("repeat", {
    target: eventRefSchema.describe("A record."),
    supports: listOf(eventRefSchema).min(1).describe("Messages, each of which says it again."),
  }),
  header: { target: true, supports: true },
  rule({ target, supports }, context) {
    const record = context.resolve(target.id, "target", ["record"]);
    return { scope: jointScope([record, ...context.resolveAll(supports, "supports", ["message"])]) };
  },
  summary: ({ target, supports }, show) => `${show(target)} is said again in ${some(supports, 5, show)}`,
});

export type Layer = z.infer<typeof layerSchema>;
export type RecordKind = z.infer<typeof recordKindSchema>;
export type Progress = z.infer<typeof progressSchema>;
export type Relation = z.infer<typeof relationSchema>;
export type RecordInput = z.input<typeof recordSchema>;

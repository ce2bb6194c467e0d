import { z } from "zod";
import { LIMITS } from "../limits.js";
import { jointScope, latestTime, Refusal } from "../rules/entry.js";
import { joinScopes, PUBLIC } from "../rules/scope.js";
import { quote, some } from "../text.js";
import { audienceId, defineEvent, eventSchema, utcTime, withNote } from "./define.js";
import {
  audienceSchema,
  flag,
  listOf,
  nameSchema,
  noteSchema,
  statementSchema,
  storedIdSchema,
  timeSchema,
} from "./fields.js";
import { eventIdsOf, eventRefSchema, refSchema, refsSchema, targetSchema } from "./refs.js";

export const reasonSchema = z.enum(["revoked", "failed", "superseded", "expired", "retracted"]);

/** The types that a verdict may rest on. */
const SUPPORTS = ["message", "record", "verdict", "summary", "certificate"];

export const verdictSchema = eventSchema("verdict", {
  claim: statementSchema,
  subject: z
    .string()
    .min(1)
    .max(2 * LIMITS.nameChars + 1)
    .optional()
    .describe("What it is about."),
  supports: refsSchema.default([]),
  alternatives: listOf(refsSchema.min(1)).optional(),
  audience: audienceSchema.optional().describe("Who may see it, if they may also see its supports."),
  pending: flag("Not served until its first dependency arrives."),
  expiresAt: timeSchema.optional().describe("When it is withdrawn of itself."),
  basedOn: listOf(storedIdSchema).optional().describe("The receipts of reads behind it."),
}).refine(({ supports, pending }) => supports.length > 0 || pending === true, {
  path: ["supports"],
  message: "must not be empty, or the verdict could never be withdrawn; set pending: true if they arrive later",
});

export const verdictEvent = defineEvent({
  schema: verdictSchema,
  header: {
    supports: true,
    alternatives: true,
    pending: true,
    expiresAt: utcTime.optional(),
    basedOn: true,
    audienceId,
  },
  rule(header, context) {
    if (header.supports.length === 0 && !header.pending) throw new Refusal("supports", "must not be empty");
    for (const id of header.basedOn ?? []) context.resolve(id, "basedOn");
    const cited = [
      ...context.resolveAll(header.supports, "supports", SUPPORTS),
      ...context.resolveAll(header.alternatives?.flat() ?? [], "alternatives", SUPPORTS),
    ];
    const scope = joinScopes([jointScope(cited), header.audienceId === undefined ? PUBLIC : [header.audienceId]]);
    return cited.length > 0 ? { scope, timeMs: latestTime(cited) } : { scope };
  },
  summary: ({ claim }) => claim,
});

export const confirmationEvent = defineEvent({
  schema: eventSchema("confirmation", {
    target: eventRefSchema.describe("A verdict."),
    seen: listOf(storedIdSchema).min(1).describe("Later messages or records. It holds in spite of them."),
    note: noteSchema,
  }),
  header: { target: true, seen: true },
  rule({ target, seen }, context) {
    const later = seen.map((id) => context.resolve(id, "seen", ["message", "record"]));
    return { scope: jointScope([context.resolve(target.id, "target", ["verdict"]), ...later]) };
  },
  about: ({ target, seen }) => [target.id, ...seen],
  summary: ({ target, seen, note }, show) =>
    withNote(`${show(target)} holds in spite of ${some(seen, 5, (id) => show({ id }))}`, note),
});

export const dependencyEvent = defineEvent({
  schema: eventSchema("dependency", { from: refSchema, on: refsSchema.min(1) }),
  header: { from: true, on: true },
  rule({ from, on }, context) {
    if (!("id" in from)) {
      if (on.some((ref) => "id" in ref))
        throw new Refusal("on", "names an event, but a premise rests on premises alone");
      return undefined;
    }
    const verdict = context.resolve(from.id, "from", ["verdict"]);
    const supports = context.resolveAll(on, "on", SUPPORTS);
    const later = supports.find((support) => support.seq >= verdict.seq);
    if (later)
      throw new Refusal("on", `names ${quote(later.id)}, which is not earlier than the verdict ${quote(from.id)}`);
    return { scope: jointScope([verdict, ...supports]) };
  },
  about: ({ from, on }) => eventIdsOf([from, ...on]),
  summary: ({ from, on }, show) => `${show(from)} rests on ${some(on, 5, show)}`,
});

const effectiveAt = timeSchema.optional().describe("When it really happened, if the notice is late.");

export const versionEvent = defineEvent({
  schema: eventSchema("version", { name: nameSchema, version: nameSchema, effectiveAt }),
  header: { name: true, version: true, effectiveAt: utcTime.optional() },
  summary: ({ name, version }) => `${name} is now at ${version}`,
});

export const invalidationSchema = eventSchema("invalidation", {
  target: targetSchema,
  reason: reasonSchema,
  note: noteSchema,
  noteAudience: audienceSchema.optional().describe("Who may see the note. Whoever sees the target, if absent."),
  effectiveAt,
});

export const invalidationEvent = defineEvent({
  schema: invalidationSchema,
  header: { target: true, reason: true, effectiveAt: utcTime.optional() },
  rule: ({ target }, context) => ({
    scope: jointScope(context.resolveAll([target], "target", [...SUPPORTS, "alias"])),
  }),
  about: ({ target }) => eventIdsOf([target]),
  summary: ({ target, reason, note }, show) => withNote(`${show(target)} ${reason}`, note),
});

export const reinstatementEvent = defineEvent({
  schema: eventSchema("reinstatement", { invalidation: storedIdSchema, note: noteSchema }),
  header: { invalidation: true },
  rule: ({ invalidation }, context) => ({
    scope: context.resolve(invalidation, "invalidation", ["invalidation"]).scope,
  }),
  about: ({ invalidation }) => [invalidation],
  summary: ({ invalidation, note }, show) => withNote(`lifts ${show({ id: invalidation })}`, note),
});

export type Reason = z.infer<typeof reasonSchema>;
export type VerdictInput = z.input<typeof verdictSchema>;
export type InvalidationInput = z.input<typeof invalidationSchema>;

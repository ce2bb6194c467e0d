import { z } from "zod";
import { nameSchema, statementSchema, storedIdSchema, strings } from "../events/fields.js";
import { messageSchema } from "../events/messages.js";
import { showRef } from "../events/refs.js";
import { invalidationSchema, verdictSchema } from "../events/verdicts.js";
import { readOptionsSchema } from "../operations/options.js";
import { type BriefResult, briefOptionsSchema, recallOptionsSchema } from "../operations/recall.js";
import { stateOptionsSchema } from "../operations/rows.js";
import type { Cause } from "../operations/tethers.js";
import { confirmOptionsSchema, correctionSchema } from "../operations/writer.js";
import type { Receipt } from "../operations/writes.js";
import { oneLine } from "../text.js";
import { tool } from "./tool.js";

const STATE_PAGE = 100;
const STALE = "\n\nThe log is out of reach, so later events may be missing.";
const RECEIPT = '\n\nName this receipt in the "basedOn" of a verdict that you draw from it: ';

const { asOf } = readOptionsSchema.shape;
const { id, claim, subject, supports, alternatives, expiresAt, basedOn } = verdictSchema.shape;
const item = z.strictObject({ id: storedIdSchema.describe("The id of a verdict, record or message."), asOf });
const requires = z.array(storedIdSchema).optional().describe("Verdicts that must still stand, or nothing is stored.");

const premise = z.object({ name: z.string(), version: z.string() });

function showContext({ context, stale, receipt }: Pick<BriefResult, "context" | "stale" | "receipt">): string {
  return (context || "Nothing was found.") + (stale ? STALE : "") + (receipt ? `${RECEIPT}${receipt}` : "");
}

function showCause({ path, reason, note }: Cause): string {
  return oneLine(`${path.map(showRef).join(" rests on ")}: ${reason}${note ? ` (${note})` : ""}`);
}

export const AGENT_TOOLS = {
  remember: tool({
    description: "Store something that was said. Store only new words, never text that recall returned.",
    input: messageSchema.pick({ text: true, id: true, channel: true, replyTo: true, audience: true }).extend({
      speaker: nameSchema.optional().describe("Who said it. You, if absent."),
      requires,
    }),
    writes: "adds",
    async run({ space, name, listeners }, { requires, ...message }) {
      const speaker = message.speaker ?? name ?? "assistant";
      const audience = message.audience ?? listeners;
      const byAgent = audience && !message.speaker && !name ? true : undefined;
      const [receipt] = await space.append([{ ...message, type: "message", speaker, audience, byAgent }], { requires });
      return { ...receipt };
    },
  }),
  recall: tool({
    description: "Find what was said and concluded that bears on a question. Cite the ids as a verdict's supports.",
    input: recallOptionsSchema
      .pick({ k: true, budget: true, asOf: true, until: true, where: true })
      .extend({ question: statementSchema }),
    searches: true,
    async run({ space }, { question, ...options }) {
      const { asOf, context, cited, weak, receipt, stale } = await space.recall(question, options);
      return { asOf, context, cited, weak, receipt, ...(stale && { stale }) };
    },
    show: showContext,
  }),
  brief: tool({
    description: "Standing instructions, open commitments, current facts and recent changes. Call it as a turn starts.",
    input: briefOptionsSchema.pick({ about: true, budget: true, asOf: true }),
    searches: true,
    run: ({ space }, options) => space.brief(options),
    show: showContext,
  }),
  state: tool({
    description: `What is currently known about a person, or "GROUP", with who said it. ${STATE_PAGE} records a page.`,
    input: stateOptionsSchema.pick({
      owner: true,
      source: true,
      kind: true,
      subject: true,
      progress: true,
      history: true,
      asOf: true,
      after: true,
    }),
    searches: true,
    run: async ({ space }, options) => ({ records: await space.state({ ...options, limit: STATE_PAGE }) }),
  }),
  record_verdict: tool({
    description: "Record a conclusion with what it rests on: events by id, or exact versions of outside things.",
    input: z.strictObject({ claim, supports, id, subject, alternatives, expiresAt, basedOn, requires }),
    writes: "adds",
    async run({ space, name, listeners, readFor }, { requires, ...verdict }) {
      // What the audience may not see must fail as what does not exist does.
      for (const ref of (readFor && verdict.supports) ?? []) {
        if ("id" in ref) await space.check(ref.id, { ...readFor, allowStale: true });
      }
      const event = { ...verdict, type: "verdict", actor: name, audience: listeners } as const;
      const [receipt] = (await space.append([event], { requires })) as [Receipt];
      const { status: standing, causes } = await space.check(receipt.id, { ...readFor, allowStale: true });
      return { ...receipt, standing, causes };
    },
    strict: {
      input: z.object({
        claim: z.string(),
        evidence: strings.describe("Ids of the messages, records and verdicts that it rests on."),
        premises: z.array(premise).describe("Exact versions of outside things that it rests on."),
      }),
      toInput: ({ claim, evidence, premises }) => ({
        claim,
        supports: [...evidence.map((id) => ({ id })), ...premises],
      }),
      toOutput: ({ id, standing }) => ({ id, status: standing }),
    },
  }),
  check_verdict: tool({
    description: 'Whether a verdict still stands. Call it just before acting, and act only if the status is "valid".',
    input: item,
    run: ({ space, readFor }, { id, asOf }) => space.check(id, { ...readFor, asOf }),
    strict: {
      input: z.object({ id: z.string() }),
      toInput: (given) => given,
      toOutput: ({ status, causes }, { id }) => ({ id, status, causes: causes.map(showCause) }),
    },
  }),
  invalidate: tool({
    description: "Report that something has failed or is withdrawn. All that rests on it is withdrawn too.",
    input: invalidationSchema.pick({ target: true, reason: true, note: true, id: true }),
    writes: "withdraws",
    async run({ space, name, listeners }, fields) {
      // The failure is news for everyone, but the model's words about it come from this chat.
      const [receipt] = await space.append([{ ...fields, type: "invalidation", actor: name, noteAudience: listeners }]);
      return receipt as Receipt;
    },
    strict: {
      input: premise.extend({ note: z.string().describe("What went wrong.") }),
      toInput: ({ note, ...target }) => ({ target, reason: "failed" as const, note }),
      toOutput: ({ id }, { target }) => ({ id, invalidated: showRef(target) }),
    },
  }),
  confirm_verdict: tool({
    description: "Keep your verdict, once you have read the later message that withdrew it and it still holds.",
    input: confirmOptionsSchema.pick({ asOf: true }).extend({ id: storedIdSchema }),
    writes: "adds",
    run: ({ space, name }, { id, asOf }) => space.confirmVerdict(id, { asOf, actor: name }),
  }),
  correct_record: tool({
    description: "Put right a record that misstates what was said, or remove it. For news, use remember instead.",
    input: correctionSchema.omit({ actor: true, note: true }).extend({
      id: storedIdSchema.describe("The record."),
      remove: z.boolean().optional(),
    }),
    writes: "withdraws",
    run: ({ space, name: actor }, { id, remove, ...fields }) =>
      remove ? space.removeRecord(id, { actor }) : space.correctRecord(id, { ...fields, actor }),
  }),
  judge_link: tool({
    description: "Say whether a later record really replaces an earlier one. Saying no brings back what fell with it.",
    input: z.strictObject({ older: storedIdSchema, newer: storedIdSchema, replaces: z.boolean() }),
    writes: "withdraws",
    run: ({ space, name: actor }, { older, newer, replaces }) =>
      replaces ? space.confirmLink(older, newer, { actor }) : space.rejectLink(older, newer, { actor }),
  }),
  explain: tool({
    description: "What a verdict or record rests on, and if it has fallen, each step to the event that broke it.",
    input: item,
    run: ({ space }, { id, asOf }) => space.why(id, { asOf }),
  }),
};

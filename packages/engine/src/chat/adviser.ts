// Planning and selection by a chat model. As in every prompt, what people wrote stands inside JSON strings.
import {
  type Assist,
  foldName,
  MinutebookError,
  promptString,
  type RecallResult,
  withoutTurnMarks,
} from "@minutebook/core";
import { type ChatClient, ChatFailure, type ChatRequest } from "@minutebook/models";
import type { Adviser, PlanAdvice, PlanBrief } from "@minutebook/recall";
import { z } from "zod";
import type { SpaceHandle } from "../handle.js";
import { DATA_RULE, oneOf, prompt } from "./forms.js";
import { erasureWatch } from "./overtaken.js";

const MOST_PEOPLE = 100;
const MOST_NAMED = 4;

const PLAN = `You plan a search of a group's conversation. Reply with JSON: {"keywords","people","everyone","history","from","to"}.
${DATA_RULE}
- keywords: up to 8 words that the answering messages may use and the question does not.
- people: those of the list whom the question is about, or [].
- everyone: true if it asks about each member.
- history: true if it asks how something changed, or what held earlier.
- from, to: the first and last day (YYYY-MM-DD) that it asks about, or null.`;

const SELECT = `You pick evidence. Reply with JSON: {"useful":[...]}, the numbers of the messages that help to answer the question, best first, or [].
${DATA_RULE}
Who said a thing is not always whom it is about. If something changed, pick what came before and after.`;

/** What the model is asked for, and then the looser form in which its reply is read. */
const planForm = z.object({
  keywords: z.array(z.string().max(40)).max(8),
  people: z.array(z.string()),
  everyone: z.boolean(),
  history: z.boolean(),
  from: z.string().max(10).nullable(),
  to: z.string().max(10).nullable(),
});
const day = z.iso.date().optional().catch(undefined);
const planSchema = z.object({
  keywords: z.array(z.string()),
  people: z.array(z.string()).default([]),
  everyone: z.boolean().default(false),
  history: z.boolean().default(false),
  from: day,
  to: day,
});
const selectSchema = z.object({ useful: z.array(z.coerce.number()) });

/** A step at which the model fails is skipped and reported, since the recall is good without it. */
export function assistance(
  handle: SpaceHandle,
  chat: ChatClient,
  { question, steps, signal }: { question: string; steps: readonly Assist[]; signal: AbortSignal },
): { adviser: Adviser; report(): Pick<RecallResult, "usage" | "skipped"> } {
  const hasErased = erasureWatch(handle);
  const skipped: NonNullable<RecallResult["skipped"]> = [];
  const asked = `Question: ${promptString(question)}`;

  async function ask<S extends z.ZodType>(
    step: Assist,
    request: ChatRequest,
    schema: S,
  ): Promise<z.output<S> | undefined> {
    const reply = await chat.json(request, schema, signal).catch((error: unknown) => {
      if (!(error instanceof ChatFailure)) throw error;
      skipped.push({ step, error: error.message });
      return undefined;
    });
    if (!hasErased()) return reply;
    throw new MinutebookError("conflict", "Something was erased while the model was being asked. Ask again.");
  }

  async function plan({ people, asker, today }: PlanBrief): Promise<PlanAdvice | undefined> {
    const names = [...new Set(people.map(({ name }) => name))].slice(0, MOST_PEOPLE);
    const lines = [
      `People: ${names.map((name) => promptString(name)).join(", ")}`,
      ...(asker ? [`Asked by: ${promptString(asker.name)}`] : []),
      ...(today ? [`Today: ${today}`] : []),
      asked,
    ];
    const form = planForm.extend({ people: z.array(oneOf(names)).max(MOST_NAMED) });
    const reply = await ask("plan", prompt("plan", PLAN, lines, form, 300), planSchema);
    const named = new Set(reply?.people.slice(0, MOST_NAMED).map(foldName));
    return reply && { ...reply, people: people.filter(({ name }) => named.has(foldName(name))) };
  }

  async function select(lines: readonly string[], most: number): Promise<number[] | undefined> {
    const form = z.object({ useful: z.array(z.literal(lines.map((_, at) => at + 1))).max(most) });
    const request = prompt("select", SELECT, ["Messages:", ...lines.map(withoutTurnMarks), asked], form, 200);
    return (await ask("select", request, selectSchema))?.useful.slice(0, most).map((number) => number - 1);
  }

  return {
    adviser: { ...(steps.includes("plan") && { plan }), ...(steps.includes("select") && { select }) },
    report: () => ({ usage: chat.usage(), ...(skipped.length > 0 && { skipped }) }),
  };
}

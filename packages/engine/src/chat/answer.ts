/*
 * Recall, read, and check.
 *
 * 1. The model sees only what a recall with the same options would serve, and each search is receipted before it does.
 * 2. A second search reads the same position as the first.
 * 3. No answer is given without a citation that passes its checks, nor with one that fell while the model was reading.
 * 4. Evidence that was found before an erasure is not sent or returned after it.
 * 5. A model that fails is an error, never an abstention.
 */
import {
  type AnswerOptions,
  type AnswerResult,
  answerOptionsSchema,
  type RecallResult,
  readOptionsSchema,
  statementSchema,
  validate,
} from "@minutebook/core";
import { Lens } from "@minutebook/views";
import { z } from "zod";
import type { SpaceHandle } from "../handle.js";
import { recallIn } from "../recall.js";
import { cancellable } from "./cancel.js";
import { checkCitations, type Shown, shownIn } from "./citations.js";
import { requireChat } from "./client.js";
import { erasureWatch } from "./overtaken.js";
import { joinContexts, readingRequest, replySchema } from "./reading.js";

const BUDGET = 2000;
const optionsSchema = answerOptionsSchema.extend({ signal: z.instanceof(AbortSignal).optional() });

export async function answer(
  handle: SpaceHandle<"chat" | "embedding">,
  input: string,
  inputOptions: AnswerOptions,
): Promise<AnswerResult> {
  const question = validate(statementSchema, input, "The question");
  const { signal: caller, followUp = true, ...given } = validate(optionsSchema, inputOptions, "Options");
  const options = { ...given, budget: given.budget ?? BUDGET };
  const chat = requireChat(handle.services.chat, "An answer").metered();
  const asker = options.asker ?? options.viewer ?? handle.participant;

  return cancellable(handle.services.stopping, caller, async (signal) => {
    const first = await recallIn(handle, question, options, { chat, signal });
    const searches: RecallResult[] = [first];
    let { context } = first;
    let hasErased = erasureWatch(handle);
    const { asOf, until, viewer, audience, allowStale } = options;
    const readFor = { until, viewer, audience, allowStale };
    const shownSoFar = async (): Promise<Shown> => {
      const { lens } = await handle.read(readOptionsSchema, { ...readFor, asOf: first.asOf });
      return shownIn(
        lens,
        searches.flatMap(({ cited }) => cited),
      );
    };
    const read = async (stage: string, mayAsk: boolean): Promise<z.output<typeof replySchema>> => {
      const ids = [...(await shownSoFar()).keys()];
      return chat.json(readingRequest({ question, asker, context, ids, mayAsk }, stage), replySchema, signal);
    };

    let reply = first.cited.length > 0 || (followUp && first.asOf > 0) ? await read("answer", followUp) : undefined;
    const searchFor = (followUp && reply?.answer === null && reply.search) || undefined;
    if (searchFor) {
      const second = await recallIn(handle, question, { ...options, asOf: first.asOf, assist: [] }, { searchFor });
      searches.push(second);
      if (second.cited.some((id) => !first.cited.includes(id))) {
        context = joinContexts(hasErased() ? "" : context, second.context);
        hasErased = erasureWatch(handle);
        reply = await read("ask", false);
      }
    }

    const shown = await shownSoFar();
    const now = await handle.read(readOptionsSchema, { ...readFor, asOf });
    const then = new Lens(now.rows, { ...now.options, asOf: first.asOf });
    const checked = checkCitations(reply?.answer ? reply.cites : [], shown, (id) => isUnmoved(then, now.lens, id));
    const abstained = abstention(shown.size, reply?.answer, checked);
    const receipts = searches.flatMap(({ receipt }) => receipt ?? []);
    return {
      asOf: first.asOf,
      answer: abstained ? null : (reply?.answer ?? null),
      ...(abstained ? { abstained, citations: [], rejected: checked.rejected } : checked),
      ...(searchFor && { followUp: searchFor }),
      context: hasErased() ? "" : context,
      model: chat.model,
      usage: chat.usage(),
      ...(first.skipped && { skipped: first.skipped }),
      ...(receipts.length > 0 && { receipts }),
      ...((first.stale || now.mark.stale) && { stale: true }),
    };
  });
}

/** An earlier version of a record, shown as such, may be cited. One that was replaced during the call may not. */
function isUnmoved(then: Lens, now: Lens, id: string): boolean {
  const entry = now.find(id);
  if (!entry || entry.erasedAt !== undefined) return false;
  return now.standing(entry) === "valid" || now.standing(entry) === then.standing(entry);
}

function abstention(
  shown: number,
  text: string | null | undefined,
  { citations, rejected }: Pick<AnswerResult, "citations" | "rejected">,
): AnswerResult["abstained"] {
  if (shown === 0) return "nothing_found";
  if (!text) return "not_in_evidence";
  return citations.length === 0 || rejected.some(({ reason }) => reason === "withdrawn") ? "unsupported" : undefined;
}

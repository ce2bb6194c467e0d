import { z } from "zod";
import { statementSchema } from "../events/fields.js";
import * as api from "../reads/index.js";
import { operation } from "./operation.js";

export const READ_OPERATIONS = {
  /**
   * The messages, records and verdicts that bear on a question, and a `context` to put in a prompt.
   *
   * @example
   * const { context } = await team.recall("What can't Bo eat?", { budget: 500 });
   */
  recall: operation<(question: string, options?: api.RecallOptions) => Promise<api.RecallResult>>({
    route: "POST /recall",
    role: "reader",
    summary: "The messages, records and verdicts that bear on a question",
    args: ["question"],
    input: api.recallOptionsSchema.extend({ question: statementSchema }),
    output: api.recallResultSchema,
  }),
  /**
   * What to know about a person, a thing or the group at the start of a turn, with no question asked.
   *
   * @example
   * const { context } = await team.brief({ about: "Ana", viewer: "Ana" });
   */
  brief: operation<(options?: api.BriefOptions) => Promise<api.BriefResult>>({
    route: "GET /brief",
    role: "reader",
    summary: "What to know about a person, a thing or the group, with no question asked",
    input: api.briefOptionsSchema,
    output: api.briefResultSchema,
  }),
  /**
   * Has the chat model answer from what `recall` finds. Its citations are checked; with none that passes, it abstains.
   *
   * @example
   * const { answer, citations } = await team.answer("What can't Bo eat?");
   */
  answer: operation<(question: string, options?: api.AnswerOptions) => Promise<api.AnswerResult>>({
    route: "POST /answer",
    role: "reader",
    summary: "Have the server's chat model answer a question from the evidence, with checked citations",
    args: ["question"],
    input: api.answerOptionsSchema.extend({ question: statementSchema }),
    output: api.answerResultSchema,
    longRunning: true,
    costly: true,
  }),
  /** The log, oldest first. It ends at the head. */
  events: operation<(options?: api.EventsOptions) => AsyncIterable<api.DescribedEvent>>({
    route: "GET /events",
    role: "reader",
    summary: "The log, oldest first",
    input: api.eventsOptionsSchema,
    output: z.array(api.eventRowSchema),
  }),
  /** One event, with its status if it has one. Throws `not_found`. */
  get: operation<(id: string, options?: api.GetOptions) => Promise<api.EventRow>>({
    route: "GET /events/{id}",
    role: "reader",
    summary: "One event, with its status if it has one",
    args: ["id"],
    input: api.getOptionsSchema,
    output: api.eventRowSchema,
  }),
  /** A page of the transcript, oldest first: the latest messages, unless `before` or `after` says otherwise. */
  messages: operation<(options?: api.MessagesOptions) => Promise<api.MessageRow[]>>({
    route: "GET /messages",
    role: "reader",
    summary: "A page of the transcript",
    input: api.messagesOptionsSchema,
    output: z.array(api.messageRowSchema),
  }),
  /**
   * The current records about people and the group.
   *
   * @example
   * await team.state({ owner: "Bo", history: true });
   */
  state: operation<(options?: api.StateOptions) => Promise<api.RecordRow[]>>({
    route: "GET /state",
    role: "reader",
    summary: "The current records about people and the group",
    input: api.stateOptionsSchema,
    output: z.array(api.recordRowSchema),
  }),
  /** Everyone who has spoken or is the owner of a record. */
  participants: operation<(options?: api.ReadOptions) => Promise<api.Participant[]>>({
    route: "GET /participants",
    role: "reader",
    summary: "Everyone who has spoken or is the owner of a record",
    input: api.readOptionsSchema,
    output: z.array(api.participantSchema),
  }),
  /**
   * A view's change feed: a snapshot and its end, unless `after` says where to go on, then every change as it happens.
   *
   * @example
   * for await (const { op, id, row } of team.changes({ view: "state" })) console.log(op, id, row?.text);
   */
  changes: operation<
    <V extends api.AnyFeedName>(options: api.ChangesOptions<V>) => AsyncIterableIterator<api.Change<V>>
  >({
    route: "GET /changes",
    role: "reader",
    summary: "A view's change feed, as server-sent events that resume from Last-Event-ID",
    input: api.feedQuerySchema,
    output: api.changeSchema,
  }),
  /** Rows of one of your own projections. `projection(name)` is the shorter way to read them. */
  projectionRows: operation<(name: string, options?: api.ProjectionOptions) => Promise<api.ProjectionRow[]>>({
    route: "GET /projections/{id}",
    role: "reader",
    summary: "A row, or a page of the rows, of one of the server's projections",
    args: ["id"],
    input: api.projectionOptionsSchema,
    output: z.array(api.projectionRowSchema),
  }),
  /** A hex digest of the views, equal on every node and after a rebuild. */
  digest: operation<(options?: api.ReadOptions) => Promise<string>>({
    route: "GET /digest",
    role: "reader",
    summary: "A digest of the views, equal on every node and after a rebuild",
    input: api.readOptionsSchema,
    output: z.string(),
    resultField: "digest",
  }),
  /** The last `seq`; 0 when empty. */
  head: operation<() => Promise<number>>({
    route: "GET /head",
    role: "reader",
    summary: "The last seq; 0 when the space is empty",
    output: z.int(),
    resultField: "head",
  }),
  /** How far behind the background work is, and where it has failed. */
  status: operation<() => Promise<api.SpaceStatus>>({
    route: "GET /status",
    role: "reader",
    summary: "How far behind the Writer and the embedder are, and where they have failed",
    output: api.spaceStatusSchema,
  }),
  /** Resolves when the Writer, the embedder and your projections have caught up with all that was appended before the call. */
  settled: operation<() => Promise<void>>({
    route: "GET /settled",
    role: "reader",
    summary: "Wait up to 20 seconds for the Writer and the embedder to catch up",
    output: z.void(),
  }),
};

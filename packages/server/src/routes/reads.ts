import {
  briefOptionsSchema,
  briefResultSchema,
  eventsOptionsSchema,
  messageRowSchema,
  messagesOptionsSchema,
  participantSchema,
  readOptionsSchema,
  recallOptionsSchema,
  recallResultSchema,
  recordRowSchema,
  spaceStatusSchema,
  statementSchema,
  stateOptionsSchema,
  statusSchema,
  storedEventSchema,
} from "@minutebook/core";
import { z } from "zod";
import { inTime } from "../http/deadline.js";
import { jsonArray } from "../http/json-array.js";
import { route, SPACE } from "../http/route.js";
import { timed } from "../metrics.js";

/** Less than a proxy usually waits for a response. */
const SETTLE_MS = 20_000;

export const storedEvent = z.union(
  (storedEventSchema() as z.ZodUnion<z.ZodObject[]>).options.map((each) =>
    each.extend({ status: statusSchema.optional().describe("On one event read by its id, if it has a status.") }),
  ),
);

export const READ_ROUTES = [
  route({
    name: "recall",
    method: "POST",
    path: `${SPACE}/recall`,
    role: "reader",
    summary: "The messages, records and verdicts that bear on a question",
    input: recallOptionsSchema.extend({ question: statementSchema }),
    output: recallResultSchema,
    handle: ({ space, input: { question, ...options }, service }) =>
      timed(service.metrics.recallSeconds, () => space.recall(question, options)),
  }),
  route({
    name: "brief",
    method: "GET",
    path: `${SPACE}/brief`,
    role: "reader",
    summary: "What to know about a person, a thing or the group, with no question asked",
    input: briefOptionsSchema,
    output: briefResultSchema,
    handle: ({ space, input }) => space.brief(input),
  }),
  route({
    name: "events",
    method: "GET",
    path: `${SPACE}/events`,
    role: "reader",
    summary: "The log, oldest first",
    input: eventsOptionsSchema,
    output: z.array(storedEvent),
    handle: (call) => jsonArray(call, call.space.events(call.input)),
  }),
  route({
    name: "get",
    method: "GET",
    path: `${SPACE}/events/{id}`,
    role: "reader",
    summary: "One event, with its status if it has one",
    input: readOptionsSchema,
    output: storedEvent,
    handle: ({ space, id, input }) => space.get(id, input),
  }),
  route({
    name: "messages",
    method: "GET",
    path: `${SPACE}/messages`,
    role: "reader",
    summary: "A page of the transcript",
    input: messagesOptionsSchema,
    output: z.array(messageRowSchema),
    handle: ({ space, input }) => space.messages(input),
  }),
  route({
    name: "state",
    method: "GET",
    path: `${SPACE}/state`,
    role: "reader",
    summary: "The current records about people and the group",
    input: stateOptionsSchema,
    output: z.array(recordRowSchema),
    handle: ({ space, input }) => space.state(input),
  }),
  route({
    name: "participants",
    method: "GET",
    path: `${SPACE}/participants`,
    role: "reader",
    summary: "Everyone who has spoken or is the owner of a record",
    input: readOptionsSchema,
    output: z.array(participantSchema),
    handle: ({ space, input }) => space.participants(input),
  }),
  route({
    name: "digest",
    method: "GET",
    path: `${SPACE}/digest`,
    role: "reader",
    summary: "A digest of the views, equal on every node and after a rebuild",
    input: readOptionsSchema,
    output: z.object({ digest: z.string() }),
    handle: async ({ space, input }) => ({ digest: await space.digest(input) }),
  }),
  route({
    name: "head",
    method: "GET",
    path: `${SPACE}/head`,
    role: "reader",
    summary: "The last seq; 0 when the space is empty",
    output: z.object({ head: z.int() }),
    handle: async ({ space }) => ({ head: await space.head() }),
  }),
  route({
    name: "status",
    method: "GET",
    path: `${SPACE}/status`,
    role: "reader",
    summary: "How far behind the Writer and the embedder are, and where they have failed",
    output: spaceStatusSchema,
    handle: ({ space }) => space.status(),
  }),
  route({
    name: "settled",
    method: "GET",
    path: `${SPACE}/settled`,
    role: "reader",
    summary: "Wait up to 20 seconds for the Writer and the embedder to catch up",
    output: z.object({ settled: z.boolean().describe("If false, ask again.") }),
    async handle({ space, signal }) {
      const settling = space.settled().then(() => true);
      return { settled: (await inTime(settling, SETTLE_MS, signal())) ?? false };
    },
  }),
];

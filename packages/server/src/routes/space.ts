import { CONVERSATION_OPERATIONS, conversationMethods } from "@minutebook/adapters/conversation";
import * as core from "@minutebook/core";
import { z } from "zod";
import { BYTES_TYPE } from "../http/body.js";
import { EVENTS_TYPE, sendFeed } from "../http/event-stream.js";
import { type Route, routesOf, type Serving } from "../http/route.js";
import { byteStream, jsonArray } from "../http/streams.js";
import { importLines, importUpload, ingest, ingestResultSchema } from "../ingest.js";
import { timed } from "../metrics.js";

/** Less than a proxy usually waits for a response. */
const SETTLE_MS = 20_000;
const under = core.SPACE_PATH;

/** A route calls the space's method of its name and sends the result as JSON, unless it is named here. */
const special: { [Name in keyof core.SpaceMethods]?: Serving } = {
  append: {
    envelope: core.appendOptionsSchema.extend({ events: z.array(z.unknown()) }),
    lines: core.eventInputSchema,
    output: z.union([z.object({ receipts: z.array(core.appendReceiptSchema) }), ingestResultSchema]),
    handle: ({ space, lines, service: { metrics } }, asUsual) =>
      lines ? ingest(space, lines, metrics) : timed(metrics.appendSeconds, asUsual),
  },
  import: {
    lines: core.messageSchema.partial({ type: true }),
    handle: ({ space, lines, input }) => lines && importLines(space, lines, input),
  },
  importFile: {
    handle: ({ space, bytes = [], input, service, checkKey }) =>
      importUpload(space, bytes, input, { mostBytes: service.settings.uploadBytes, beforeStoring: checkKey }),
  },
  recall: { handle: ({ service }, asUsual) => timed(service.metrics.recallSeconds, asUsual) },
  answer: {
    handle: ({ space, input: { question, ...options }, signal }) =>
      space.answer(question as string, { ...options, signal: signal() }),
  },
  events: { handle: (call) => jsonArray(call, call.space.events(call.input)) },
  changes: { produces: EVENTS_TYPE, handle: (call) => sendFeed(call, call.space.name) },
  export: { produces: BYTES_TYPE, handle: (call) => byteStream(call, call.space.export()) },
  settled: {
    output: z.object({ settled: z.boolean().describe("If false, ask again.") }),
    async handle({ space, signal }) {
      const settling = space.settled().then(() => true);
      return { settled: (await core.inTime(settling, SETTLE_MS, signal())) ?? false };
    },
  },
  certify: {
    handle({ granted, input: { pool } }, asUsual) {
      if (typeof pool !== "string" || granted.grant.prefixes.some((each) => core.tenantPrefix(pool).startsWith(each)))
        return asUsual();
      throw new core.MinutebookError(
        "forbidden",
        `To pool samples, the key must open every space under ${core.quote(pool)}.`,
      );
    },
  },
  borrowCertificate: {
    handle({ granted, input }, asUsual) {
      // The key must open the lender too.
      granted.space(input.from as string);
      return asUsual();
    },
  },
};

export const SPACE_ROUTES: Route[] = [
  ...routesOf(core.SPACE_OPERATIONS, ({ space }) => space, { under, special }),
  ...routesOf(CONVERSATION_OPERATIONS, ({ space }) => conversationMethods(space), { under, prefix: "conversation." }),
];

import * as core from "@minutebook/core";
import { z } from "zod";
import { type Route, route } from "../http/route.js";
import { openApiOf } from "../openapi.js";
import { AUDIT_ROUTES } from "./audit.js";
import { BOOK_ROUTES } from "./book.js";
import { CHAT_ROUTES } from "./chat.js";
import { COMPRESSION_ROUTES } from "./compression.js";
import { CORRECTION_ROUTES } from "./corrections.js";
import { FEED_ROUTES } from "./feeds.js";
import { MCP_ROUTES } from "./mcp.js";
import { NODE_ROUTES } from "./node.js";
import { READ_ROUTES, storedEvent } from "./reads.js";
import { TETHER_ROUTES } from "./tethers.js";
import { WRITE_ROUTES } from "./writes.js";

/** The whole API. A new route is one entry, a method of the client with its name, and a row in docs/http.md. */
export const ROUTES: readonly Route[] = [
  ...WRITE_ROUTES,
  ...CORRECTION_ROUTES,
  ...READ_ROUTES,
  ...CHAT_ROUTES,
  ...TETHER_ROUTES,
  ...COMPRESSION_ROUTES,
  ...AUDIT_ROUTES,
  ...FEED_ROUTES,
  ...BOOK_ROUTES,
  ...MCP_ROUTES,
  ...NODE_ROUTES,
  route({
    name: "node.openapi",
    method: "GET",
    path: "/openapi.json",
    role: "anyone",
    summary: "This API, as an OpenAPI 3.1 document",
    output: z.looseObject({}),
    handle: () => openApiDocument(),
  }),
];

/** The shapes that a generated client should have names for. */
const NAMED = {
  Ref: core.refSchema,
  Cause: core.causeSchema,
  EventInput: core.eventInputSchema,
  Event: storedEvent,
  Receipt: core.receiptSchema,
  MessageRow: core.messageRowSchema,
  RecalledMessage: core.recalledMessageSchema,
  RecordRow: core.recordRowSchema,
  VerdictRow: core.verdictRowSchema,
  CertificateRow: core.certificateRowSchema,
  SummaryRow: core.summaryRowSchema,
  Item: core.itemSchema,
  Checkpoint: core.checkpointSchema,
  Change: core.changeSchema,
  ApiKey: core.apiKeySchema,
};

let document: object | undefined;

export function openApiDocument(): object {
  document ??= openApiOf(ROUTES, NAMED);
  return document;
}

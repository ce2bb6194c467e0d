import * as core from "@minutebook/core";
import { z } from "zod";
import { type Route, route } from "../http/route.js";
import { openApiOf } from "../openapi.js";
import { BOOK_ROUTES } from "./book.js";
import { MCP_ROUTES } from "./mcp.js";
import { NODE_ROUTES } from "./node.js";
import { SPACE_ROUTES } from "./space.js";

/** The whole API. */
export const ROUTES: readonly Route[] = [
  ...SPACE_ROUTES,
  ...BOOK_ROUTES,
  ...MCP_ROUTES,
  ...NODE_ROUTES,
  route("node.openapi", "GET /openapi.json", "anyone", {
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
  Event: core.eventRowSchema,
  Receipt: core.appendReceiptSchema,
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
  Hold: core.holdSchema,
  RetentionRules: core.retentionRulesSchema,
  Quota: core.quotaSchema,
  SpaceUsage: core.spaceUsageSchema,
};

let document: object | undefined;

export function openApiDocument(): object {
  document ??= openApiOf(ROUTES, NAMED);
  return document;
}

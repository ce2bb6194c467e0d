import {
  advisoriesResultSchema,
  appendOptionsSchema,
  eventInputSchema,
  fileImportOptionsSchema,
  fileImportResultSchema,
  importAudienceSchema,
  importResultSchema,
  lockfileResultSchema,
  messageSchema,
  receiptSchema,
} from "@minutebook/core";
import { z } from "zod";
import { route, SPACE } from "../http/route.js";
import { importLines, ingest, ingestResultSchema } from "../ingest.js";
import { timed } from "../metrics.js";
import { importUpload } from "../upload.js";

export const WRITE_ROUTES = [
  route({
    name: "append",
    method: "POST",
    path: `${SPACE}/events`,
    role: "writer",
    summary: "Append a batch, all or nothing; or a stream of JSON Lines, as a series of commits",
    input: appendOptionsSchema.extend({ events: z.array(eventInputSchema) }),
    envelope: appendOptionsSchema.extend({ events: z.array(z.unknown()) }),
    lines: eventInputSchema,
    output: z.union([z.object({ receipts: z.array(receiptSchema) }), ingestResultSchema]),
    async handle({ space, lines, input: { events, requires, waitMs }, service: { metrics } }) {
      if (lines) return ingest(space, lines, metrics);
      return { receipts: await timed(metrics.appendSeconds, () => space.append(events, { requires, waitMs })) };
    },
  }),
  route({
    name: "import",
    method: "POST",
    path: `${SPACE}/import`,
    role: "writer",
    summary: "Store one chat of any length. Messages with no id get stable ones, so importing twice stores once",
    input: importAudienceSchema,
    onlyLines: true,
    lines: messageSchema.partial({ type: true }),
    output: importResultSchema,
    handle: ({ space, lines, input }) => lines && importLines(space, lines, input),
  }),
  route({
    name: "importFile",
    method: "POST",
    path: `${SPACE}/import-file`,
    role: "writer",
    summary: "Read a chat export or a zip of one, in any format that the command knows, and store each message once",
    input: fileImportOptionsSchema,
    bytes: true,
    output: fileImportResultSchema,
    handle: ({ space, bytes = [], input, service, checkKey }) =>
      importUpload(space, bytes, input, { mostBytes: service.settings.uploadBytes, beforeStoring: checkKey }),
  }),
  route({
    name: "importLockfile",
    method: "POST",
    path: `${SPACE}/lockfile`,
    role: "writer",
    summary: "Record the dependency graph of a package-lock.json as premises",
    input: z.strictObject({
      lock: z.unknown().describe("The file's JSON."),
      name: z.string().max(256).optional().describe("What errors call the file."),
      omit: z.array(z.enum(["dev", "optional", "peer"])).optional(),
    }),
    output: lockfileResultSchema,
    handle: ({ space, input: { lock, ...options } }) => space.importLockfile(lock, options),
  }),
  route({
    name: "importAdvisories",
    method: "POST",
    path: `${SPACE}/advisories`,
    role: "writer",
    summary: "Invalidate the versions that OSV advisories name",
    input: z.strictObject({ advisories: z.unknown().describe("One advisory, a list, or { vulns }.") }),
    output: advisoriesResultSchema,
    handle: ({ space, input }) => space.importAdvisories(input.advisories),
  }),
  route({
    name: "retryFailed",
    method: "POST",
    path: `${SPACE}/retry`,
    role: "admin",
    summary: "Have the Writer read again every window on which it failed",
    output: z.object({ retried: z.int(), failed: z.int() }),
    handle: ({ space }) => space.retryFailed(),
  }),
];

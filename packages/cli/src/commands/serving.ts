import { join } from "node:path";
import { BOOK_OPERATIONS, feedNameSchema, feedQuerySchema, type Grant, viewerOptionsSchema } from "@minutebook/core";
import { z } from "zod";
import { command } from "../command.js";
import { name, onByDefault, text, toggle, whole, withVariables } from "../flags.js";
import { UsageError } from "../session.js";
import { showChange } from "../show/changes.js";
import { notice, printLines } from "../terminal/output.js";
import { stopSignal, untilAborted } from "../terminal/signals.js";
import { OWN_COMPRESSOR } from "./compression.js";

const MCP_REMEDY = 'Start "minutebook mcp" with --viewer NAME to show what that person may see, or with --see-all';

export const SERVING = {
  serve: command("Serve the console, the HTTP API, change feeds and MCP", {
    examples: ["serve --port 7410", "serve --host 0.0.0.0 --webhooks webhooks.json"],
    flags: {
      ...withVariables({
        host: name("127.0.0.1 if absent. Any other needs API keys."),
        port: whole("7410 if absent. 0 takes a free one.", 0, 65_535).optional(),
        rateLimit: whole("Requests a second for each key: 10000 if absent, 0 for no limit.", 0).optional(),
        maxSubscribers: whole("Open feeds. 10000 if absent.", 0).optional(),
        webhooks: text("file", "A JSON list of feeds to deliver."),
        backups: text("folder", "Where POST /v1/backup puts its copies."),
        logLevel: z.enum(["debug", "info", "warn", "error", "silent"]).default("info").describe("debug logs requests."),
      }),
      consolidate: toggle("Write summaries in the background wherever a certificate stands."),
    },
    settings: ["signingKey", "projections", ...OWN_COMPRESSOR],
    async run({ rateLimit: requestsPerSecond, webhooks: file, logLevel, consolidate, ...options }, session) {
      const stop = stopSignal();
      const { newLogger, readWebhooks, serve } = await import("@minutebook/server");
      const { data, space } = session.settings;
      const logger = newLogger(logLevel);
      const webhooks = file ? { hooks: readWebhooks(file, process.env), folder: join(data, "webhooks") } : undefined;
      const book = await session.book({ create: true, writer: true, embedder: true, logger, consolidate });
      const server = await serve(book, { ...options, space, requestsPerSecond, webhooks, logger });
      await session.print({ url: server.url }, ({ url }) => `Listening on ${url}`);
      await untilAborted(stop);
      logger.info("draining");
      await server.close();
    },
  }),
  watch: command(BOOK_OPERATIONS.changes, {
    summary: "Follow a view's changes: a snapshot, then each as it happens",
    examples: [
      "watch --view state --owner Bo",
      'watch --view tether --prefix "" --after 0 --json',
      "watch --url http://127.0.0.1:7410 --space launch",
    ],
    flags: {
      view: feedQuerySchema.shape.view.default("verbatim"),
      follow: onByDefault("Stop at the head."),
      ...withVariables({ url: text("address", "Follow a server, with the key in MINUTEBOOK_KEY.") }),
    },
    settings: ["projections"],
    async run({ url, view, ...options }, session) {
      const { space, json, projections } = session.settings;
      if (url === undefined && !projections && !feedNameSchema.safeParse(view).success)
        throw new UsageError(
          `--view must be one of ${feedNameSchema.options.join(", ")}, unless you give --projections`,
        );
      const remote = { key: process.env.MINUTEBOOK_KEY, onRetry: ({ message }: Error) => notice(message) };
      const book = url ? (await import("@minutebook/client")).connect({ url, ...remote }) : await session.book();
      const query = { ...options, view, signal: stopSignal() };
      const isMany = options.prefix !== undefined;
      for await (const change of isMany ? book.changes(query) : book.space(space).changes(query)) {
        if (!(await printLines([json ? JSON.stringify(change) : showChange(change, isMany)]))) return;
      }
    },
  }),
  mcp: command("Serve one space to an agent, over MCP on standard input and output", {
    examples: ["mcp --data /srv/memory --space launch", "mcp --viewer planner --audience everyone"],
    flags: {
      ...viewerOptionsSchema.shape,
      seeAll: toggle("Show the model every private message, as for a store of your own chats."),
      readOnly: toggle("Offer only the tools that read."),
    },
    async run({ viewer: participant, audience, seeAll = false, readOnly }, session) {
      if (seeAll && (participant ?? audience))
        throw new UsageError("give --see-all or --viewer and --audience, not both");
      const stop = stopSignal();
      const { agentAccess, serveMcp } = await import("@minutebook/server");
      const { space } = session.settings;
      const book = await session.book({ create: !readOnly, writer: !readOnly, embedder: true });
      const role = readOnly ? "reader" : "writer";
      const grant = { role, spaces: [space], prefixes: [], participant, audience } satisfies Grant;
      const access = agentAccess(book, space, grant, seeAll, MCP_REMEDY);
      // A space that cannot be read says so at each call, where the model sees it.
      const hidden = await access.notice().catch(() => "");
      if (hidden) notice(hidden);
      if (participant && !audience && !readOnly)
        notice(`Only ${participant} will see what the model writes. To share it, add --audience A,B or everyone.`);
      await serveMcp(access, stop);
    },
  }),
};

import { join } from "node:path";
import { type Command, Option } from "commander";
import { signingKeyOption } from "../audit-files.js";
import { addCommandFlags, type CommandFlags, ownCompressors } from "../compression-flags.js";
import { command, name, wholeNumber } from "../flags.js";
import { projectionsOption } from "../projections-flag.js";
import { Session } from "../session.js";
import { stopSignal, whenAborted } from "../terminal/signals.js";

interface Flags extends CommandFlags {
  host?: string;
  port?: number;
  rateLimit?: number;
  maxSubscribers?: number;
  webhooks?: string;
  consolidate?: boolean;
  backups?: string;
  logLevel: string;
}

export function serveCommand(program: Command): void {
  const serve = command(program, "serve", "serve the console, the HTTP API, change feeds and MCP", [
    "serve --port 7410",
    "serve --host 0.0.0.0 --webhooks webhooks.json",
  ]);
  const options = [
    new Option("--host <address>", "127.0.0.1 if absent; any other needs API keys").argParser(name),
    new Option("--port <n>", "7410 if absent; 0 takes a free one").argParser(wholeNumber(0, 65_535)),
    new Option("--rate-limit <n>", "requests a second for each key: 10000 if absent, 0 for no limit").argParser(
      wholeNumber(0),
    ),
    new Option("--max-subscribers <n>", "open feeds; 10000 if absent").argParser(wholeNumber(0)),
    new Option("--webhooks <file>", "a JSON list of feeds to deliver"),
    new Option("--backups <folder>", "where POST /v1/backup puts its copies"),
    new Option("--log-level <level>", "debug logs every request")
      .choices(["debug", "info", "warn", "error", "silent"])
      .default("info"),
  ];
  for (const option of options)
    serve.addOption(option.env(`MINUTEBOOK_${option.name().toUpperCase().replace("-", "_")}`));
  serve.addOption(signingKeyOption()).addOption(projectionsOption());
  addCommandFlags(serve).option("--consolidate", "write summaries in the background wherever a certificate stands");
  serve.action(async (flags: Flags, self: Command) => {
    const { host, port, rateLimit, maxSubscribers, webhooks: file, logLevel, backups, consolidate } = flags;
    const session = new Session(self, []);
    const stop = stopSignal();
    const { newLogger, readWebhooks, serve } = await import("@minutebook/server");
    const { data, space } = session.flags;
    const logger = newLogger(logLevel);
    const webhooks = file ? { hooks: readWebhooks(file, process.env), folder: join(data, "webhooks") } : undefined;
    const settings = { host, port, space, maxSubscribers, requestsPerSecond: rateLimit, webhooks, backups, logger };
    await session.withBook(
      async (book) => {
        const server = await serve(book, settings);
        await session.print({ url: server.url }, ({ url }) => [`Listening on ${url}`]);
        await whenAborted(stop);
        logger.info("draining");
        await server.close();
      },
      { create: true, writer: true, embedder: true, logger, consolidate, compressors: ownCompressors(flags) },
    );
  });
}

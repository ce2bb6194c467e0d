import { type ViewName, viewNameSchema } from "@minutebook/core";
import { type Command, InvalidArgumentError, Option } from "commander";
import { command, wholeNumber } from "../flags.js";
import { projectionsOption } from "../projections-flag.js";
import { Session } from "../session.js";
import { notice } from "../terminal/output.js";

interface Flags {
  views: ViewName[];
  to?: string;
  replay?: boolean;
  once?: boolean;
  port?: number;
  host: string;
}

export function projectCommand(program: Command): void {
  command(
    program,
    "project",
    "publish the changes of views to Kafka topics, or run the Writer or your projections, as a service",
    [
      "project --log kafka://localhost:9092/minutebook --views state,tether --partitions 1-6 --port 7411",
      "project --log kafka://localhost:9092/minutebook --views none --writer rules",
      "project --to kafka://localhost:9092/memory --once",
    ],
  )
    .addOption(
      new Option("--views <list>", 'the views to publish, or "none"')
        .argParser(views)
        .default(viewNameSchema.options, "all"),
    )
    .addOption(
      new Option("--to <address>", "publish to <topic>.<view> there; beside the log if absent").env("MINUTEBOOK_TO"),
    )
    .addOption(projectionsOption())
    .option("--replay", "publish everything again, from the start of the log")
    .option("--once", "stop on catching up")
    .option("--port <port>", "serve /healthz, /readyz and /metrics; 0 picks a free port", wholeNumber(0, 65_535))
    .option("--host <host>", "the address to serve them on", "127.0.0.1")
    .action(async (flags: Flags, self: Command) => {
      const session = new Session(self, []);
      const { log, writer = "none", projections } = session.flags;
      const to = flags.to ?? log ?? "";
      const isOnlyFolding = projections !== undefined && flags.to === undefined && !to.startsWith("kafka://");
      if (isOnlyFolding && self.getOptionValueSource("views") === "default") flags.views = [];
      if (flags.views.length > 0 && !to.startsWith("kafka://")) {
        self.error("error: give --to a kafka:// address to publish to, unless --log is one");
      }
      if (flags.views.length === 0 && writer === "none" && projections === undefined) {
        self.error("error: with --views none, choose a --writer or give --projections");
      }
      const { Projection } = await import("../projecting/projection.js");
      const projection = new Projection();
      // Before the first catching up, which may be long: the process is alive, and not yet ready.
      const monitor =
        flags.port === undefined
          ? undefined
          : await (await import("../projecting/monitor.js")).serveMonitor(projection, flags.host, flags.port);
      if (monitor) notice(`Health and lag are at ${monitor.url}/readyz and ${monitor.url}/metrics.`);
      const needs = { create: log !== undefined, writer: writer !== "none" };
      try {
        const status = await session.withBook((book) => projection.run(book, { ...flags, to }), needs);
        await session.print(status, (all) => all.map(({ rows, topic }) => `Published ${rows} changes to ${topic}.`));
      } finally {
        monitor?.close();
      }
    });
}

function views(text: string): ViewName[] {
  const names = text === "none" ? [] : [...new Set(text.split(","))];
  const parsed = viewNameSchema.array().safeParse(names).data;
  if (parsed) return parsed;
  throw new InvalidArgumentError(`Choose from ${viewNameSchema.options.join(", ")}, or give "none".`);
}

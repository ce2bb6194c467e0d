import { count, quote, viewNameSchema } from "@minutebook/core";
import { command } from "../command.js";
import { parsed, text, toggle, whole, withVariables, word } from "../flags.js";
import { type Projector, statusOf, untilPublished } from "../projecting/projector.js";
import { UsageError } from "../session.js";
import { notice, showTask } from "../terminal/output.js";
import { stopSignal, untilAborted } from "../terminal/signals.js";

export const CLUSTER = {
  project: command("Publish views to Kafka topics, or run the Writer or your projections, as a service", {
    examples: [
      "project --log kafka://localhost:9092/minutebook --views state,tether --partitions 1-6 --port 7411",
      "project --log kafka://localhost:9092/minutebook --views none --writer rules",
      "project --to kafka://localhost:9092/memory --once",
    ],
    flags: {
      views: parsed(
        "list",
        'The views to publish, or "none". All if absent.',
        (given) => viewNameSchema.array().safeParse(given === "none" ? [] : given.split(",")).data,
        `some of ${viewNameSchema.options.join(", ")}, or "none"`,
      ),
      ...withVariables({ to: text("address", "Publish to <topic>.<view> there. Beside the log if absent.") }),
      replay: toggle("Publish everything again, from the start of the log."),
      once: toggle("Stop on catching up."),
      port: whole("Serve /healthz, /readyz and /metrics. 0 picks a free port.", 0, 65_535).optional(),
      host: word("The address to serve them on.").default("127.0.0.1"),
    },
    settings: ["projections"],
    async run({ views: named, to: given, replay, once, port, host }, session) {
      const { log, writer = "none", projections } = session.settings;
      const to = given ?? log ?? "";
      const isKafka = to.startsWith("kafka://");
      const views = [...new Set(named ?? (projections && !given && !isKafka ? [] : viewNameSchema.options))];
      if (views.length > 0 && !isKafka)
        throw new UsageError("give --to a kafka:// address to publish to, unless --log is one");
      if (views.length === 0 && writer === "none" && !projections)
        throw new UsageError("with --views none, choose a --writer or give --projections");
      let projector: Projector | undefined;
      // Before the first catching up, which may be long: the process is alive, and not yet ready.
      if (port !== undefined) {
        const { serveMonitor } = await import("../projecting/monitor.js");
        session.defer(await serveMonitor(() => statusOf(projector), host, port));
      }
      const book = await session.book({ create: log !== undefined, writer: writer !== "none" });
      const publishers = await book.publish(to, views, replay);
      projector = { book, publishers };
      if (once) await untilPublished(projector);
      else {
        const stop = stopSignal();
        const topics = publishers.map((each) => each.status().topic);
        notice(topics.length > 0 ? `Publishing to ${topics.join(", ")}.` : "Following the log.");
        await untilAborted(stop);
      }
      projector = undefined;
      return publishers.map((each) => each.status());
    },
    show: (all) => all.map(({ rows, topic }) => `Published ${rows} changes to ${topic}.`),
  }),
  copy: command("Copy the store to another log, and check that every digest is equal", {
    examples: ["copy kafka://localhost:9092/minutebook", "copy ./local --log kafka://localhost:9092/minutebook"],
    args: { to: word("The address of a log, or a folder for an embedded one.") },
    async run({ to }, session) {
      const { log, data } = session.settings;
      if (session.sourceOf("space") === "cli") throw new UsageError("copy takes every space, so leave out --space");
      if (log?.includes("://") === false) throw new UsageError("--log must start with kafka:// or esdb://");
      const { copy } = await import("@minutebook/engine");
      const result = await copy({ from: log ?? data, to, onNotice: notice, onProgress: showTask });
      if (result.behind) notice("The source grew meanwhile. Stop its writers, and run the same command again.");
      for (const name of result.halted) notice(`Space ${quote(name)} is halted in the source, and so in the copy.`);
      return result;
    },
    show: ({ commits, spaces }) =>
      `Copied ${count(commits, "commit")}. The digests of ${count(spaces.length, "space")} are equal in both logs.`,
    fails: ({ halted }) => halted.length > 0,
  }),
  health: command("Show each partition's position or fault, and the foreign records in the log", {
    examples: ["health --log kafka://localhost:9092/minutebook"],
    run: async (_, session) => (await session.book()).health(),
    show: ({ partitions, foreign }) => [
      partitions.map((it) => `Partition ${it.partition}: at offset ${it.offset}. ${it.error ?? `Lag ${it.lag}.`}`),
      foreign.map(({ partition, offset, reason }) => `Skipped offset ${offset} of partition ${partition}: ${reason}.`),
    ],
    fails: ({ ready }) => !ready,
  }),
};

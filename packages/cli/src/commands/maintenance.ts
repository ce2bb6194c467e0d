import { count, SPACE_OPERATIONS as OPERATIONS, some } from "@minutebook/core";
import { command } from "../command.js";
import { type Finding, ofLog, ofStore } from "../doctor/finding.js";
import { toggle } from "../flags.js";
import { UsageError } from "../session.js";
import { type Lines, section } from "../show/words.js";
import { notice } from "../terminal/output.js";

export const MAINTENANCE = {
  doctor: command("Check the runtime, the model, the store and the log, and say how to mend each", {
    examples: ["doctor", "doctor --download --quick"],
    flags: {
      download: toggle("Fetch the model if it is not in the cache."),
      quick: toggle("Open the log, but do not replay it."),
    },
    async run({ download = false, quick = false }, { settings: { data, log, embedder } }) {
      const { checkMachine, faultOf } = await import("../doctor/machine.js");
      const findings = await checkMachine(embedder, download);
      if (faultOf("lmdb")) findings.push(ofStore("skipped", "It needs LMDB."), ofLog("skipped", "It needs LMDB."));
      else {
        const { checkStore } = await import("../doctor/store.js");
        findings.push(...(await checkStore({ data, log, onNotice: notice }, quick)));
      }
      return { ok: findings.every(({ status }) => status !== "failed"), findings };
    },
    show: ({ findings }) => findings.map(showFinding),
    fails: ({ ok }) => !ok,
  }),
  status: command(OPERATIONS.status, {
    examples: ["status --space acme"],
    settings: ["projections"],
    async run(_, session) {
      const { missingRuntime } = await import("@minutebook/models");
      // Naming the embedder does not load it. A Writer would start to work, so it is named only in the result.
      const status = await (await session.space({ embedder: true })).status();
      status.writer.name = session.settings.writer ?? (missingRuntime() ? "rules" : "local");
      const { head, writer, embedder, projections = [], outdatedCertificate: outdated } = status;
      await session.print(status, () => [
        `Space ${session.settings.space}: ${count(head, "event")}.`,
        `Embedder (${embedder.name}): ${count(embedder.lag, "event")} to go.`,
        `Writer (${writer.name}): ${count(writer.lag, "message")} to read.`,
        projections.map(({ name, lag, error }) => {
          return `Projection ${name}: ${count(lag, "event")} to go.${error ? ` Halted: ${error}` : ""}`;
        }),
        writer.deriving &&
          `Deriving again (${writer.deriving.writer}): ${count(writer.deriving.lag, "message")} to read.`,
        outdated &&
          `Certificate ${outdated.id} did not test that meaning is kept, so its summaries are not served. ${outdated.remedy}`,
        section(
          'It failed on these windows; "minutebook retry" tries them again:',
          writer.failed.map(({ after, through, error }) => `seq ${after + 1} to ${through}: ${error}`),
        ),
      ]);
    },
  }),
  retry: command(OPERATIONS.retryFailed, {
    examples: ["retry --space acme"],
    async run(_, session) {
      const space = await session.space({ writer: true });
      const { retried } = await space.retryFailed();
      await session.settle(space);
      return { retried, failed: (await space.status()).writer.failed.length };
    },
    show: ({ retried, failed }) => `Retried ${count(retried, "window")}; ${failed} still failed.`,
    fails: ({ failed }) => failed > 0,
  }),
  derive: command(OPERATIONS.derive, {
    examples: [
      "derive --writer llm --chat-url http://localhost:11434/v1 --chat-model qwen2.5:7b",
      "derive --writer local --dry-run",
    ],
    async run(options, session) {
      const { writer = "none" } = session.settings;
      // The default Writer must not replace a better one's records by an oversight.
      if (writer === "none") throw new UsageError("name the Writer to derive with: --writer local is the usual one");
      const space = await session.space({ writer: !options.dryRun });
      const result = await session.withProgress(space, space.derive(options));
      return options.dryRun ? { ...result, writer } : result;
    },
    show({ pass, writer, messages, written, retired, verdicts, failed }, { dryRun }) {
      if (dryRun) return `It would read ${count(messages, "message")} again, and retire ${count(retired, "record")}.`;
      return [
        `Pass ${pass} (${writer}) over ${count(messages, "message")}: ${count(written, "record")} written, ${retired} retired.`,
        verdicts.length > 0 && `Withdrawn by the changes that it found: ${some(verdicts)}. See "minutebook recheck".`,
        failed > 0 && `${count(failed, "window")} failed, and kept the earlier records. Run it again to retry.`,
      ];
    },
    fails: ({ failed }) => failed > 0,
  }),
  digest: command(OPERATIONS.digest, {
    examples: ["digest", "digest --as-of 120"],
    run: async (options, session) => (await session.space()).digest(options),
    show: (digest) => digest,
  }),
  rebuild: command("Discard the views of every space, and fold them again from the log", {
    async run(_, session) {
      // As an option of opening, since damaged views may not open at all.
      const book = await session.book({ rebuild: true });
      const names = await book.spaces();
      let events = 0;
      for (const name of names) events += await book.space(name).head();
      return { spaces: names.length, events };
    },
    show: ({ spaces, events }) => `Rebuilt ${count(spaces, "space")} from ${count(events, "event")}.`,
  }),
};

function showFinding({ part, status, detail, remedy }: Finding): Lines {
  const label = `${status.padEnd(9)}${part.padEnd(9)}`;
  return [label + detail, remedy && " ".repeat(label.length) + remedy];
}

import type { Policy, Space } from "@minutebook/engine";
import { type Command, Option } from "commander";
import { addCommandFlags, type CommandFlags, ownCompressors, timeoutOption } from "../compression-flags.js";
import { command, wholeNumber } from "../flags.js";
import { Session } from "../session.js";
import { showConsolidation } from "../show/certificates.js";
import { notice } from "../terminal/output.js";
import { stopSignal, whenAborted } from "../terminal/signals.js";

interface Flags extends CommandFlags {
  certificate?: string;
  limit?: number;
  retry?: boolean;
  watch?: boolean;
  auto?: boolean;
}

export function consolidateCommand(program: Command): void {
  const examples = ["consolidate", 'consolidate --command "python summarise.py" --retry', "consolidate --auto"];
  addCommandFlags(
    command(program, "consolidate", "summarise what has no summary yet, if a certificate stands", examples),
  )
    .option("--certificate <id>", "write under this one (default: the latest that stands)")
    .option("--limit <n>", "the most memories to compress", wholeNumber(1))
    .addOption(timeoutOption())
    .option("--retry", "try again where the compressor failed")
    .option("--auto", "from now on, have this space certify and summarise itself as it grows")
    .option("--no-auto", "stop that")
    .addOption(
      new Option("--watch", "keep doing so, in every space, until interrupted").conflicts([
        "certificate",
        "limit",
        "retry",
        "timeout",
      ]),
    )
    .action(async (flags: Flags, self: Command) => {
      const session = new Session(self, []);
      const { certificate, limit, retry, timeout, watch, auto } = flags;
      const needs = { compressors: ownCompressors(flags), consolidate: watch ?? auto };
      if (auto !== undefined) {
        const policy = await session.withSpace((space) => keepUp(space, auto), { ...needs, create: true });
        await session.print(policy, () => [`This space is summarised ${auto ? "as it grows" : "on request"}.`]);
        if (!watch) return;
      }
      if (watch) return session.withBook(untilInterrupted, needs);
      const options = { certificate, limit, retry, timeoutMs: timeout && timeout * 1000 };
      const result = await session.withSpace((space) => space.consolidate(options), needs);
      if (result.failed > 0 || result.drift.alarm) process.exitCode = 1;
      await session.print(result, showConsolidation);
    });
}

async function keepUp(space: Space, auto: boolean): Promise<Policy> {
  const policy = await space.setPolicy({ summaries: auto ? "auto" : "on_request" });
  await space.settled();
  notice((await space.context()).note);
  return policy;
}

async function untilInterrupted(): Promise<void> {
  const stop = stopSignal();
  // The book's own timers do not keep a process alive.
  const alive = setInterval(() => {}, 60_000);
  notice("Consolidating every space that has a certificate. Stop with Ctrl-C.");
  await whenAborted(stop);
  clearInterval(alive);
}

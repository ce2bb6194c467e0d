import type { Command } from "commander";
import { type Finding, finder } from "../doctor/finding.js";
import { command } from "../flags.js";
import { Session } from "../session.js";
import { notice } from "../terminal/output.js";

export function doctorCommand(program: Command): void {
  command(program, "doctor", "check the runtime, the model, the store and the log, and say how to mend each", [
    "doctor",
    "doctor --download --quick",
  ])
    .option("--download", "fetch the model if it is not in the cache")
    .option("--quick", "open the log, but do not replay it")
    .action(async ({ download = false, quick = false }: { download?: boolean; quick?: boolean }, self: Command) => {
      const session = new Session(self, []);
      const { data, log, embedder } = session.flags;
      const { checkRuntime } = await import("../doctor/runtime.js");
      const { findings, hasLmdb, hasOnnx } = checkRuntime(embedder !== "none");
      const { checkModel } = await import("../doctor/model.js");
      findings.push(await checkModel(embedder, hasOnnx, download));
      if (hasLmdb) {
        const { checkStore } = await import("../doctor/store.js");
        findings.push(...(await checkStore({ data, log, onNotice: notice }, quick)));
      } else {
        findings.push(finder("store")("skipped", "It needs LMDB."), finder("log")("skipped", "It needs LMDB."));
      }
      const ok = findings.every(({ status }) => status !== "failed");
      await session.print({ ok, findings }, () => findings.flatMap(linesOf));
      if (!ok) process.exitCode = 1;
    });
}

function linesOf({ part, status, detail, remedy }: Finding): string[] {
  const label = `${status.padEnd(9)}${part.padEnd(9)}`;
  return [label + detail, ...(remedy ? [" ".repeat(label.length) + remedy] : [])];
}

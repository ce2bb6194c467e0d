import type { CertificateRow, Space } from "@minutebook/engine";
import { type Command, Option } from "commander";
import {
  addCommandFlags,
  addCriteriaFlags,
  type CommandFlags,
  type CriteriaFlags,
  ownCompressors,
} from "../compression-flags.js";
import { command, name } from "../flags.js";
import { Session } from "../session.js";
import { showCertificate } from "../show/certificates.js";

interface Flags extends CommandFlags, CriteriaFlags {
  publicOnly?: boolean;
  pool?: string;
  borrow?: string;
  override?: string;
  actor?: string;
}

const MEASURING = [
  "types",
  "threshold",
  "allowance",
  "delta",
  "level",
  "rounds",
  "scorer",
  "memoryTokens",
  "samples",
  "publicOnly",
  "pool",
];

export function certifyCommand(program: Command): void {
  const certify = command(program, "certify", "measure compressors on this space's history, and allow one or refuse", [
    "certify",
    "certify --compressor fact-list --types name,quantity --allowance 0.05",
    'certify --command "python summarise.py"',
    "certify --space acme/small --pool acme",
    "certify --space small --borrow large",
    'certify --compressor truncate --override "only the opening matters here"',
  ]);
  addCommandFlags(addCriteriaFlags(certify))
    .option("--public-only", "sample no private message, so that everyone may see the result")
    .option("--pool <prefix>", "make up the sample with public messages of the tenant's other spaces")
    .addOption(
      new Option("--borrow <space>", "adopt that space's certificate").conflicts([
        ...MEASURING,
        "compressor",
        "override",
      ]),
    )
    .addOption(
      new Option("--override <reason>", "allow --compressor in spite of its refusal, uncertified").conflicts(MEASURING),
    )
    .option("--actor <name>", "who asks, for the log", name)
    .action(async (flags: Flags, self: Command) => {
      const { command: shell, commandVersion, timeout, compressor, threshold, borrow, override, ...options } = flags;
      const compressors = compressor ?? (shell ? ["command"] : undefined);
      const [only = ""] = compressors ?? [];
      if (override !== undefined && compressors?.length !== 1) self.error("error: --override needs one --compressor");
      const run = (space: Space): Promise<CertificateRow> => {
        if (borrow !== undefined) return space.borrowCertificate({ from: borrow, actor: options.actor });
        if (override !== undefined)
          return space.overrideRefusal({ compressor: only, reason: override, actor: options.actor });
        return space.certify({ ...options, compressors, thresholds: threshold, timeoutMs: timeout && timeout * 1000 });
      };
      const session = new Session(self, []);
      await session.print(await session.withSpace(run, { compressors: ownCompressors(flags) }), showCertificate);
    });
}

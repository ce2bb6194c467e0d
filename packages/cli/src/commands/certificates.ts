import { type CompressionListOptions, statusSchema } from "@minutebook/core";
import { type Command, Option } from "commander";
import { command, paged } from "../flags.js";
import { Session } from "../session.js";
import { showCertificate, showDecision } from "../show/certificates.js";
import { orElse } from "../show/words.js";

export function certificatesCommand(program: Command): void {
  const examples = ["certificates", "certificates --as-of 1200 --map"];
  paged(command(program, "certificates", "list certificates, refusals and overrides, each with its status", examples))
    .addOption(new Option("--status <status>", "only this status").choices(statusSchema.options))
    .option("--map", "show each one's map")
    .action(async ({ map, ...flags }: CompressionListOptions & { map?: boolean }, self: Command) => {
      const session = new Session(self);
      const rows = await session.withSpace((space) => space.certificates({ ...session.at, ...flags }));
      const lines = rows.flatMap((row) => [
        `${row.seq}  ${row.status}  ${showDecision(row)}  [${row.id}]`,
        ...(map ? [...showCertificate(row).map((line) => `  ${line}`), ""] : []),
      ]);
      await session.print(rows, () => orElse(lines, "No certificates."));
    });
}

import type { Quota } from "@minutebook/core";
import { type Command, InvalidArgumentError } from "commander";
import { command, positiveNumber } from "../flags.js";
import { reachOf, withReach } from "../reach-flags.js";
import { Session } from "../session.js";
import { parseBytes, showBytes, showReach } from "../show/tenants.js";
import { orElse } from "../show/words.js";

export function quotasCommand(program: Command): void {
  const example = "quotas set --prefix acme/ --rate 50 --bytes 1GB";
  const quotas = command(program, "quotas", "limit a tenant's rate and stored bytes", [example, "quotas list"]);
  withReach(command(quotas, "set", "set a quota, in place of the earlier one", [example]))
    .option("--rate <n>", "requests a second, on each node", positiveNumber)
    .option("--bytes <size>", "of the bodies of events, such as 500MB", size)
    .action(async ({ rate, bytes }: { rate?: number; bytes?: number }, self: Command) => {
      const session = new Session(self, []);
      if (rate === undefined && bytes === undefined) self.error("error: give --rate, --bytes or both");
      const quota = { ...reachOf(self, "required"), requestsPerSecond: rate, bytes };
      await session.print(await session.withBook((book) => book.quotas.set(quota), { create: true }), show);
    });
  withReach(command(quotas, "remove", "take a quota away", ["quotas remove --prefix acme/"])).action(
    async (_, self: Command) => {
      const [session, reach] = [new Session(self, []), reachOf(self, "required")];
      await session.print(await session.withBook((book) => book.quotas.remove(reach)), show);
    },
  );
  command(quotas, "list", "list the quotas, and the bytes in use", ["quotas list"]).action(async (_, self: Command) => {
    const session = new Session(self, []);
    await session.print(await session.withBook((book) => book.quotas.list()), show);
  });
}

function size(text: string): number {
  const bytes = parseBytes(text);
  if (bytes === undefined) throw new InvalidArgumentError("Give a size such as 500MB or 2GB.");
  return bytes;
}

function show(quotas: readonly Quota[]): readonly string[] {
  const lines = quotas.map(({ requestsPerSecond, bytes, usedBytes, ...reach }) => {
    const room = bytes === undefined ? "" : ` of ${showBytes(bytes)}`;
    const rate = requestsPerSecond === undefined ? "" : `, ${requestsPerSecond} requests a second`;
    return `${showReach(reach)}: ${showBytes(usedBytes)}${room} in use${rate}`;
  });
  return orElse(lines, "No quota is set.");
}

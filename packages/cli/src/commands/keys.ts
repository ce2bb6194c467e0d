import { type ApiKey, type KeyInput, type RotateOptions, roleSchema } from "@minutebook/core";
import { type Command, Option } from "commander";
import { command, name, repeated, time, wholeNumber } from "../flags.js";
import { Session } from "../session.js";
import { minute, orElse } from "../show/words.js";
import { notice } from "../terminal/output.js";

type CreateFlags = KeyInput & { prefix?: string[]; allSpaces?: boolean };

export function keysCommand(program: Command): void {
  const keys = command(program, "keys", "make, list, rotate and revoke the server's API keys", [
    "keys create --role writer --space launch",
    "keys list",
    "keys revoke k3f9a1c07be52",
  ]);
  command(keys, "create", "make a key, and print its secret this once", [
    "keys create --role writer --space launch --participant planner",
    "keys create --role reader --prefix acme/ --name dashboard",
    "keys create --role admin --all-spaces",
  ])
    .addOption(new Option("--role <role>", "what it may do").choices(roleSchema.options).makeOptionMandatory())
    .option("--spaces <names...>", "open these spaces; --space alone if no other flag names any")
    .option("--prefix <text>", "open the spaces whose names start so (repeatable)", (text, earlier?: string[]) =>
      repeated(name(text), earlier),
    )
    .option("--all-spaces", "open every space")
    .option("--participant <speaker>", "speak and view as this speaker alone", name)
    .option("--name <text>", "what it is for", name)
    .option("--expires-at <time>", "when it stops working; never if absent", time)
    .action(async ({ spaces = [], prefix = [], allSpaces, ...terms }: CreateFlags, self: Command) => {
      const session = new Session(self, []);
      const prefixes = allSpaces ? [""] : prefix;
      const isMeant = self.getOptionValueSourceWithGlobals("space") === "cli" || spaces.length + prefixes.length === 0;
      const input = { ...terms, spaces: isMeant ? [session.flags.space, ...spaces] : spaces, prefixes };
      const key = await session.withBook((book) => book.keys.create(input), { create: true });
      notice(`Made ${showKey(key)}. Its secret is not shown again.`);
      await session.print(key, ({ secret }) => [secret]);
    });
  command(keys, "rotate", "replace a key, and print the new secret this once", [
    "keys rotate k3f9a1c07be52 --overlap-seconds 3600",
  ])
    .argument("<id>", 'as "keys list" shows it')
    .option("--overlap-seconds <n>", "how long the old key works on; a day if absent", wholeNumber(0))
    .option("--expires-at <time>", "of the new key; it has the old one's lifetime if absent", time)
    .action(async (id: string, options: RotateOptions, self: Command) => {
      const session = new Session(self, []);
      const key = await session.withBook((book) => book.keys.rotate(id, options));
      notice(`Made ${showKey(key)}. Its secret is not shown again.`);
      await session.print(key, ({ secret }) => [secret]);
    });
  command(keys, "list", "list the keys, without their secrets", ["keys list --json"]).action(
    async (_, self: Command) => {
      const session = new Session(self, []);
      const listed = await session.withBook((book) => book.keys.list());
      await session.print(listed, (all) =>
        orElse(all.map(showKey), "There are no keys, so the server listens on loopback only."),
      );
    },
  );
  command(keys, "revoke", "revoke a key, on every node and for good", ["keys revoke k3f9a1c07be52"])
    .argument("<id>", 'as "keys list" shows it')
    .action(async (id: string, _, self: Command) => {
      const session = new Session(self, []);
      await session.print(await session.withBook((book) => book.keys.revoke(id)), (key) => [showKey(key)]);
    });
}

function showKey({ id, role, spaces, prefixes, participant, name, revoked, expiresAt, replacedBy }: ApiKey): string {
  const opened = [...spaces, ...prefixes.map((prefix) => (prefix ? `${prefix}*` : "every space"))].join(", ");
  const expiry = expiresAt && `${Date.parse(expiresAt) > Date.now() ? "until" : "EXPIRED"} ${minute(expiresAt)}`;
  const notes = [
    participant && `as ${participant}`,
    name && `(${name})`,
    revoked ? "REVOKED" : expiry,
    replacedBy && `→ ${replacedBy}`,
  ].filter(Boolean);
  return [`${id}: ${role} of ${opened}`, ...notes].join(" ");
}

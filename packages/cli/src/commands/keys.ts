import { type ApiKey, KEY_OPERATIONS } from "@minutebook/core";
import { command, group } from "../command.js";
import { texts, word } from "../flags.js";
import { MANY } from "../reach.js";
import { listOf, minute } from "../show/words.js";
import { notice } from "../terminal/output.js";

const id = word('As "keys list" shows it.');

export const keys = group(
  "Make, list, rotate and revoke the server's API keys",
  ["keys create --role writer --space launch", "keys list", "keys revoke k3f9a1c07be52"],
  {
    create: command(KEY_OPERATIONS.create, {
      examples: [
        "keys create --role writer --space launch --participant planner",
        "keys create --role reader --prefix acme/ --name dashboard",
        "keys create --role admin --all-spaces",
      ],
      flags: {
        ...MANY,
        spaces: texts("names...", "Open these spaces. --space alone if no other flag names any."),
        prefix: texts("text", "Open the spaces whose names start so. May be repeated."),
      },
      omit: ["prefixes"],
      async run({ space, spaces = [], prefix = [], allSpaces, ...terms }, session) {
        const prefixes = allSpaces ? [""] : prefix;
        if (space || spaces.length + prefixes.length === 0) spaces.unshift(session.settings.space);
        return announced(await (await session.book({ create: true })).keys.create({ ...terms, spaces, prefixes }));
      },
      show: ({ secret }) => secret,
    }),
    rotate: command(KEY_OPERATIONS.rotate, {
      examples: ["keys rotate k3f9a1c07be52 --overlap-seconds 3600"],
      args: { id },
      run: async ({ id, ...options }, session) => announced(await (await session.book()).keys.rotate(id, options)),
      show: ({ secret }) => secret,
    }),
    list: command(KEY_OPERATIONS.list, {
      run: async (_, session) => (await session.book()).keys.list(),
      show: listOf(showKey, "There are no keys, so the server listens on loopback only."),
    }),
    revoke: command(KEY_OPERATIONS.revoke, {
      args: { id },
      run: async ({ id }, session) => (await session.book()).keys.revoke(id),
      show: showKey,
    }),
  },
);

function announced<Key extends ApiKey>(key: Key): Key {
  notice(`Made ${showKey(key)}. Its secret is not shown again.`);
  return key;
}

function showKey({ id, role, spaces, prefixes, participant, name, revoked, expiresAt, replacedBy }: ApiKey): string {
  const opened = [...spaces, ...prefixes.map((prefix) => (prefix ? `${prefix}*` : "every space"))].join(", ");
  const expiry = expiresAt && `${Date.parse(expiresAt) > Date.now() ? "until" : "EXPIRED"} ${minute(expiresAt)}`;
  const notes = [participant && `as ${participant}`, name && `(${name})`, revoked ? "REVOKED" : expiry];
  return [`${id}: ${role} of ${opened}`, ...notes, replacedBy && `→ ${replacedBy}`].filter(Boolean).join(" ");
}

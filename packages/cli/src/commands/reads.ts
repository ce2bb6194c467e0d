import {
  BOOK_OPERATIONS,
  type MessageRow,
  SPACE_OPERATIONS as OPERATIONS,
  quote,
  some,
  stateOptionsSchema,
  viewerOptionsOf,
} from "@minutebook/core";
import { command } from "../command.js";
import { word } from "../flags.js";
import { showEvent, showMessage, showRecords } from "../show/rows.js";
import { listOf, orElse } from "../show/words.js";
import { printLines } from "../terminal/output.js";

export const READS = {
  state: command(OPERATIONS.state, {
    examples: ["state", "state Bo --history", "state GROUP --as-of 120"],
    args: { owner: stateOptionsSchema.shape.owner },
    async run(options, session) {
      const { owner, asOf, until } = options;
      const space = await session.space();
      const records = await space.state(options);
      const people = await space.participants({ asOf, until, ...viewerOptionsOf(options) });
      const names = people.map(({ name }) => name);
      const known = names.length > 0 ? ` The participants are ${some(names, 20)}.` : "";
      const empty = owner === undefined ? "No records." : `No records about ${quote(owner)}.${known}`;
      await session.print(records, () => orElse(showRecords(records, people), empty));
    },
  }),
  messages: command(OPERATIONS.messages, {
    examples: ["messages --limit 20", "messages --channel planning --speaker Ana", "messages --thread m41"],
    run: async (options, session) => (await session.space()).messages(options),
    show: listOf((row: MessageRow) => `${row.seq}  ${showMessage(row)}`, "No messages."),
  }),
  events: command(OPERATIONS.events, {
    examples: ["events --after 100 --limit 20", "events --json > log.jsonl"],
    async run(options, session) {
      const space = await session.space();
      async function* lines(): AsyncGenerator<string> {
        for await (const it of space.events(options)) yield session.settings.json ? JSON.stringify(it) : showEvent(it);
      }
      await printLines(lines());
    },
  }),
  get: command(OPERATIONS.get, {
    examples: ["get m41", "get m41 --json"],
    args: { id: word("Any event.") },
    run: async ({ id, ...options }, session) => (await session.space()).get(id, options),
    show: (event) =>
      Object.entries(event)
        .filter(([, value]) => value !== undefined)
        .map(([key, value]) => `${key.padEnd(12)} ${typeof value === "string" ? value : JSON.stringify(value)}`),
  }),
  spaces: command(BOOK_OPERATIONS.spaces, {
    summary: "The spaces of the store",
    examples: ["spaces", "spaces --prefix acme/"],
    run: async (options, session) => (await session.book()).spaces(options),
    show: (names) => names,
  }),
};

import {
  type ChatPreview,
  count,
  figure,
  messageOf,
  SPACE_OPERATIONS as OPERATIONS,
  type Receipt,
  showRef,
} from "@minutebook/core";
import type { Chat, ChatOptions } from "@minutebook/formats";
import { command } from "../command.js";
import { onByDefault, text, texts, toggle, word, words } from "../flags.js";
import { inputOf } from "../importing/spool.js";
import { UsageError } from "../session.js";
import { showPreview, showSkipped } from "../show/imports.js";
import { type Lines, linesOf } from "../show/words.js";
import { notice, showProgress } from "../terminal/output.js";

const RECEIPTS_SHOWN = 20;
const wait = onByDefault("Return before the Writer and the embedder have caught up.");

const importChats = command(OPERATIONS.importFile, {
  summary: "Store chat files, each message once",
  examples: [
    "import chat.jsonl",
    "import slack-export.zip --space acme",
    'import "WhatsApp Chat.txt" --timezone Europe/Lisbon --dry-run',
    "import conversations.json --user Ana",
    'import "WhatsApp Chat.txt" --audience Ana,Bo --replace',
    'import notes.csv --columns "speaker=Who,text=What was said" --date-order dmy',
  ],
  args: { files: words('Chat files, folders or zip archives. "-" is standard input.') },
  flags: { wait, dryRun: toggle("Show how the files would be read, and store nothing.") },
  omit: ["name"],
  async run({ files, wait, audience, ...options }, session) {
    const { chatOptionsOf, openChats, previewOf } = await import("@minutebook/formats");
    let reading: ChatOptions;
    try {
      reading = chatOptionsOf({ ...options, audience });
    } catch (error) {
      throw new UsageError(messageOf(error));
    }
    const chats: Chat[] = [];
    for (const file of files) {
      const { path, name } = await inputOf(file);
      const onChecked = (checked: number): void => showProgress(`Checked ${count(checked, "message")} of ${name}`);
      const opened = await openChats(path, { ...reading, name, onChecked });
      session.defer(opened.close);
      chats.push(...opened.chats);
    }
    if (options.dryRun) {
      const previews: ChatPreview[] = [];
      for (const chat of chats) previews.push(await previewOf(chat));
      return session.print({ files: previews }, () => [previews.map(showPreview), "Nothing was stored."]);
    }
    for (const { name, notes, skipped, messages, access } of chats) {
      const lines = [notes, showSkipped(skipped), messages === 0 ? "It holds no messages." : access];
      for (const line of linesOf(lines)) notice(`${name}: ${line}`);
    }
    const space = await session.space({ create: true, writer: wait, embedder: wait });
    const { notices, ...counts } = await space.importChats(chats, {
      ...options,
      onStored: (stored, { messages, name }) =>
        showProgress(`Stored ${figure(stored)} of ${count(messages, "message")} of ${name}`),
    });
    for (const line of notices) notice(line);
    if (wait) await session.settle(space);
    await session.print({ ...counts, head: await space.head() }, ({ imported, duplicates, skipped, head }) => [
      `Imported ${count(imported, "message")} into ${space.name}: ${count(duplicates, "duplicate")}, ${skipped} skipped. The head is ${head}.`,
    ]);
  },
});

export const IMPORTS = {
  import: importChats,
  append: command("Append events of any type, all or nothing", {
    examples: [
      "append events.jsonl",
      "append publish.jsonl --requires left-pad-passed",
      "append - --split < many-events.jsonl",
    ],
    args: { file: word('JSON Lines or a JSON array of events. "-" is standard input.') },
    flags: {
      requires: texts("verdict", "Append only if this verdict stands. May be repeated."),
      split: toggle("Append a large file as several commits. Those before a refused one stay."),
      wait,
    },
    async run({ file, wait, requires, split = false }, session) {
      const { appendEvents, checkEvents } = await import("../importing/append.js");
      const input = await inputOf(file);
      const types = await checkEvents(input, split);
      // Edges and invalidations give neither of them work, so a pipeline that sends those loads no model.
      const hasText = wait && (["message", "record", "verdict"] as const).some((type) => types.has(type));
      const needs = { create: !requires, writer: hasText, embedder: hasText };
      const space = await (requires ? session.spaceWithMessagesRead(needs) : session.space(needs));
      const receipts = await appendEvents(input, space, { requires, split });
      if (hasText) await session.settle(space);
      return receipts;
    },
    show: showAppendReceipts,
  }),
  "import-lockfile": command(OPERATIONS.importLockfile, {
    examples: ["import-lockfile package-lock.json", "import-lockfile ../shop --omit dev"],
    args: { file: text("file", "A lock file, or its folder. package-lock.json if absent.") },
    omit: ["name"],
    async run({ file = "package-lock.json", omit }, session) {
      const { graphOfLockfile, readLockfile } = await import("@minutebook/formats");
      const { path, name } = await inputOf(file);
      const lock = await readLockfile(path, name);
      // Refused here, a bad file leaves no new store behind.
      graphOfLockfile(lock, { name, omit });
      return (await session.space({ create: true })).importLockfile(lock, { name, omit });
    },
    show: ({ root, direct, packages, imported, duplicates }) => [
      `${showRef(root)} has ${count(direct.length, "direct dependency", "direct dependencies")}, among ${count(packages, "package")}.`,
      `Imported ${count(imported, "dependency event")}: ${count(duplicates, "duplicate")}.`,
    ],
  }),
  "import-advisories": command(OPERATIONS.importAdvisories, {
    examples: ["import-advisories advisory.json", "import-advisories osv-npm.zip"],
    args: { files: words('OSV files, folders or zip archives. "-" is standard input.') },
    async run({ files }, session) {
      const { readAdvisories } = await import("@minutebook/formats");
      const lists: unknown[][] = [];
      for (const file of files) {
        const { path, name } = await inputOf(file);
        lists.push(await readAdvisories(path, name));
      }
      // No new space: advisories that went to a mistyped one would leave the real verdicts standing.
      return (await session.space()).importAdvisories(lists.flat());
    },
    show: ({ applied, unchanged, stale, skipped, invalidations, reinstatements }) => [
      `Applied ${count(applied, "advisory", "advisories")}: ${count(invalidations.length, "invalidation")}, ${count(reinstatements.length, "reinstatement")}.`,
      `${unchanged} changed nothing, ${stale} were older than a copy already seen, ${skipped} named no npm package.`,
    ],
  }),
};

function showAppendReceipts(receipts: Receipt[]): Lines {
  const number = (wanted: Receipt["status"]): number => receipts.filter(({ status }) => status === wanted).length;
  const erased = number("erased") > 0 ? `, ${number("erased")} not stored since the id was erased` : "";
  return [
    receipts.length <= RECEIPTS_SHOWN && receipts.map(({ seq, status, id }) => `${seq}  ${status}  ${id}`),
    `Appended ${count(number("accepted"), "event")}: ${count(number("duplicate"), "duplicate")}${erased}.`,
  ];
}

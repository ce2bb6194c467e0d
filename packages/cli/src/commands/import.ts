import type { ChatPreview, FileImportOptions } from "@minutebook/core";
import type { Chat } from "@minutebook/formats";
import { type Command, Option } from "commander";
import { asUsage, command, name } from "../flags.js";
import { showPreview, showSkipped } from "../importing/preview.js";
import { inputOf } from "../importing/spool.js";
import { Session } from "../session.js";
import { count } from "../show/words.js";
import { notice } from "../terminal/output.js";
import { showProgress } from "../terminal/progress.js";

type Flags = Omit<FileImportOptions, "name" | "audience"> & { wait: boolean };

export function importCommand(program: Command): void {
  command(program, "import", "store chat files, each message once", [
    "import chat.jsonl",
    "import slack-export.zip --space acme",
    'import "WhatsApp Chat.txt" --timezone Europe/Lisbon --dry-run',
    "import conversations.json --user Ana",
    'import "WhatsApp Chat.txt" --audience Ana,Bo --replace',
    'import notes.csv --columns "speaker=Who,text=What was said" --date-order dmy',
  ])
    .argument("<file...>", 'chat files, folders or zip archives; "-" is standard input')
    .option("--dry-run", "show how the files would be read, and store nothing")
    .option(
      "--format <name>",
      "json, csv, slack, discord, telegram, whatsapp, messenger, zoom, chatgpt, claude, claude-code, codex, vtt, srt or text; detected if absent",
    )
    .option("--timezone <zone>", "the zone of times that name none, such as Europe/Lisbon or +05:30; UTC if absent")
    .addOption(new Option("--date-order <order>", "how to read 03/04/25").choices(["dmy", "mdy", "ymd"]))
    .option("--columns <map>", "which column or key holds each field, such as speaker=Who,text=What")
    .option("--encoding <name>", "such as windows-1251; detected if absent")
    .option("--channel <name>", "the channel of messages that name none", name)
    .option("--public", "let everyone see it; --audience A,B lets only these, and each speaker")
    .option("--user <speaker>", "the person in a chat with an assistant", name)
    .option("--replace", "erase copies that were stored with another audience or reading, and store this one")
    .option("--force", "replace even what verdicts or hand-written records rest on")
    .option("--separate", "it is another chat than a stored one that it resembles")
    .option("--no-wait", "return before the Writer and the embedder have caught up")
    .action(run);
}

async function run(files: string[], { wait, ...flags }: Flags, self: Command): Promise<void> {
  const session = new Session(self, ["audience"]);
  const formats = await import("@minutebook/formats");
  const reading = asUsage(self, () => formats.chatOptionsOf({ ...flags, audience: session.flags.audience }));

  const opened: { chats: Chat[]; close(): void }[] = [];
  try {
    for (const file of files) {
      const { path, name } = await inputOf(file);
      const onChecked = (checked: number): void => showProgress(`Checked ${count(checked, "message")} of ${name}`);
      opened.push(await formats.openChats(path, { ...reading, name, onChecked }));
    }
    const chats = opened.flatMap((each) => each.chats);
    await (flags.dryRun ? preview(session, chats) : store(session, chats, { ...flags, wait }));
  } finally {
    for (const { close } of opened) close();
  }
}

async function preview(session: Session, chats: readonly Chat[]): Promise<void> {
  const { previewOf } = await import("@minutebook/formats");
  const files: ChatPreview[] = [];
  for (const chat of chats) files.push(await previewOf(chat));
  await session.print({ files }, () => [...files.flatMap(showPreview), "Nothing was stored."]);
}

async function store(session: Session, chats: readonly Chat[], { wait, ...flags }: Flags): Promise<void> {
  for (const { name, notes, skipped, messages, access } of chats) {
    const lines = [...notes, ...showSkipped(skipped), messages === 0 ? "It holds no messages." : access];
    for (const line of lines) notice(`${name}: ${line}`);
  }
  const needs = { create: true, writer: wait, embedder: wait };
  const result = await session.withSpace(async (space) => {
    const { notices, ...counts } = await space.importChats(chats, {
      ...flags,
      onStored: (stored, { messages, name }) =>
        showProgress(`Stored ${stored.toLocaleString("en")} of ${count(messages, "message")} of ${name}`),
    });
    for (const line of notices) notice(line);
    if (wait) await session.settle(space, needs);
    return { ...counts, head: await space.head() };
  }, needs);
  await session.print(result, ({ imported, duplicates, skipped, head }) => [
    `Imported ${count(imported, "message")} into ${session.flags.space}: ${count(duplicates, "duplicate")}, ${skipped} skipped. The head is ${head}.`,
  ]);
}

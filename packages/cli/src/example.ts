import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { DraftOf, EventInput } from "@minutebook/core";
import { type Book, open } from "@minutebook/engine";
import { openChats } from "@minutebook/formats";

const CHAT = fileURLToPath(new URL("../examples/hiking-trip.jsonl", import.meta.url));

/** A store that is removed when the process exits. It goes by words alone unless asked, so it waits for no download. */
export function temporaryBook(): Promise<Book> {
  const data = mkdtempSync(join(tmpdir(), "minutebook-"));
  process.once("exit", () => rmSync(data, { recursive: true, force: true }));
  return open({ data, embedder: process.env.MINUTEBOOK_EMBEDDER || "none" });
}

export async function exampleChat(): Promise<DraftOf<"message">[]> {
  const { chats, close } = await openChats(CHAT);
  const messages: DraftOf<"message">[] = [];
  for (const chat of chats) {
    for await (const { message } of chat.items()) messages.push(message);
  }
  close();
  return messages;
}

/** What an agent concludes from that chat. */
export const EXAMPLE_VERDICTS: readonly EventInput[] = [
  { type: "dependency", from: { name: "lantern/menu", version: "3" }, on: [{ name: "lantern/pesto", version: "1" }] },
  {
    type: "verdict",
    id: "safe",
    claim: "The Lantern is safe for Bo",
    supports: [{ id: "m18" }, { name: "lantern/menu", version: "3" }],
  },
  { type: "verdict", id: "book", claim: "Book the Lantern for Saturday", supports: [{ id: "safe" }] },
];

/** What an agent concludes from the group's first choice of a date, which a later message takes back. */
export const EXAMPLE_TICKETS = { id: "tickets", claim: "Buy train tickets for 16 May", supports: [{ id: "m12" }] };

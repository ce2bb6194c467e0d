// What the exports of all assistants share: one person, private to them, and a model with its tools.
import { bodyDigest, LIMITS } from "@minutebook/core";
import type { TextFile } from "../files/text.js";
import { DOCUMENTS, type JsonRow, jsonRows } from "../json/rows.js";
import { type Fields, nameOf } from "../json/values.js";
import type { Where } from "../where.js";
import type { Piece } from "./content.js";
import type { Context, Found, Item } from "./format.js";

/** A character takes up to three bytes. */
const TOOL_CHARS = Math.floor(LIMITS.textBytes / 3) - 1;

export function conversationsIn(file: TextFile): AsyncGenerator<JsonRow> {
  return jsonRows(file, { ...DOCUMENTS, holdsRows: (key) => key === "conversations" });
}

/** Stands for the owner where no account is named, since later exports still have it. `markOf` starts with a time. */
export async function oldestOf(file: TextFile, markOf: (conversation: Fields) => unknown[]): Promise<string> {
  let oldest: string | undefined;
  for await (const { fields } of conversationsIn(file)) {
    const mark = JSON.stringify(markOf(fields));
    if (oldest === undefined || mark < oldest) oldest = mark;
  }
  return oldest ?? "";
}

/** A speaker for the owner of an export, from the account or else from something that no other export has. */
export function userOf(unique: string): string {
  return `user-${Buffer.from(bodyDigest(unique), "base64url").toString("hex", 0, 5)}`;
}

/** Whether a speaker is only a role, or was made up by `userOf`. */
export function isUnnamedUser(speaker: string): boolean {
  return /^(?:user|human|you said|user-[\da-f]{10})$/i.test(speaker);
}

export function channelOf(title: unknown): string | undefined {
  return nameOf(title)
    ?.slice(0, 200)
    .replace(/\p{Cs}/gu, "");
}

export interface Turn extends Pick<Found, "time" | "channel"> {
  where: Where;
  id: string | undefined;
  formerId?: string;
  user: string;
  role: unknown;
}

/** One message for each piece of a turn. What was said in words has the turn's own id. */
export function itemsOfTurn(turn: Turn, pieces: Piece[], { note, skip }: Context): Item[] {
  const { where, id, formerId, user, role, ...rest } = turn;
  const said = pieces.filter(({ text, kind, attachments }) => text.trim() || attachments || kind === "tool_result");
  if (said.length === 0) skip("messages with no text");
  const spoken = said.findIndex(({ kind }) => !kind);
  const main = Math.max(0, spoken);
  return said.map(({ tool, text, ...piece }, index) => {
    const isUser = !piece.kind && (role === "user" || role === "human");
    const agent = piece.kind === "tool_result" ? (tool ?? "tool") : piece.kind === "system" ? "system" : "assistant";
    const isCut = piece.kind !== undefined && Buffer.byteLength(text) > LIMITS.textBytes;
    if (isCut) note("What tools were sent or answered was cut where it passed the limit of a message.");
    const message = {
      ...rest,
      ...piece,
      id: id && (index === main ? id : `${id}#part${index}`),
      speaker: isUser ? user : agent,
      byAgent: isUser ? undefined : true,
      text: isCut ? `${text.slice(0, TOOL_CHARS)}…` : text,
      audience: [user],
    };
    return { where, message, formerId: index === main ? formerId : undefined };
  });
}

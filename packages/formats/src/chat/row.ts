// One row of a JSON or CSV file, under whatever names it uses, as messages.
import { APPENDABLE_TYPES, type MessageKind, quote } from "@minutebook/core";
import { asList, type Fields, fieldsOf, isBlank, isFields, nameOf } from "../json/values.js";
import { faultAt, type Where } from "../where.js";
import { type ColumnMap, type Field, foldKey } from "./columns.js";
import { callOf, holdsResults, isInvocation, outputText, type Piece, piecesOf, sortOf } from "./content.js";
import type { Context, Found, Item, Part } from "./format.js";
import { Row } from "./row-values.js";

const EVENT_TYPES = new Set(APPENDABLE_TYPES);
const KIND_OF_ROLE = new Map<string, MessageKind>([
  ["system", "system"],
  ["developer", "system"],
  ["tool", "tool_result"],
  ["function", "tool_result"],
]);
/** LangChain writes the role as the type. */
const ROLE_TYPES = new Set(["human", "ai", "user", "assistant", "system", "tool"]);
const SIDES = new Map<string, Part["side"]>([
  ...["user", "human"].map((role) => [role, "user"] as const),
  ...["assistant", "ai", "model", "gpt", "bot", "chatbot", "chatgpt", "claude"].map((role) => [role, "model"] as const),
  ...["system", "developer", "tool", "function", "functioncall", "observation"].map((role) => [role, "other"] as const),
]);

export function itemsOfRow(fields: Fields, columns: ColumnMap, where: Where, context: Context): Item[] {
  const skipped = (what: string): Item[] => {
    context.skip(what);
    return [];
  };
  const row = new Row(fields, columns);
  if (Object.values(fields).every(isBlank)) return [];
  const type = nameOf(row.peek("type"))?.toLowerCase() ?? "message";
  if (type !== "message" && (EVENT_TYPES.has(type) || "recordedAt" in fields))
    return skipped("events that are not messages");
  if (sortOf(type) === "reasoning") return skipped("a model's reasoning");

  const isBareTool = sortOf(type) === "tool" && columns.text === undefined;
  const role = nameOf(row.peek("role")) ?? (isBareTool ? "assistant" : ROLE_TYPES.has(type) ? type : undefined);
  const kind = nameOf(row.take("kind"))?.toLowerCase() ?? KIND_OF_ROLE.get(role?.toLowerCase() ?? "");
  // Calls that share a part with their results are numbered apart, so that what was said keeps the row's id.
  const invoked = piecesOf([...asList(row.peek("text")), ...asList(row.peek("toolCalls"))].filter(isInvocation));
  const pieces = [...invoked, ...(isBareTool ? piecesOf(fields) : piecesOfRow(row, kind, where))];
  const attachments = row.attachments();
  if (pieces.length === 0 && (attachments || row.peek("supersedes"))) pieces.push({ text: "" });
  if (pieces.length === 0) return skipped("messages with no text");

  if (type === "message" || isBareTool) row.take("type");
  const identity = isBareTool ? { speaker: role } : identityOf(row, role, where);
  const [id, callId, supersedes] = [row.name("id"), row.name("callId"), row.name("supersedes")];
  // A row that has Minutebook's own "speaker" says all there is to say of itself.
  const isOwn = row.has("speaker") && /^\W*speaker\W*$/i.test(row.keyOf("speaker"));
  // A role that is not known here still belongs to its conversation.
  const side = isOwn
    ? undefined
    : (SIDES.get(foldKey(String(role ?? identity.speaker).normalize("NFKC"))) ?? (role && "other"));
  return pieces.map((piece, at) => {
    const index = at - invoked.length;
    // Anthropic files a tool's answer under the user's turn, but the user did not say it.
    const isAnswer = piece.kind === "tool_result";
    const message: Found = {
      id: index !== 0 && typeof id === "string" ? `${id}#${index > 0 ? index : `tool${at}`}` : id,
      speaker: isAnswer ? (piece.tool ?? "tool") : identity.speaker,
      speakerName: isAnswer ? undefined : identity.speakerName,
      text: piece.text,
      kind: piece.kind ?? kind,
      callId: piece.callId ?? callId,
      supersedes: index === 0 ? supersedes : undefined,
      attachments: (index === 0 && attachments) || piece.attachments,
      time: row.time(context.times, where),
      utcOffsetMinutes: row.number("utcOffsetMinutes"),
      channel: row.name("channel"),
      replyTo: row.name("replyTo"),
      audience: row.names("audience"),
      byAgent: /^(?:true|1)$/i.test(String(row.take("byAgent"))) || undefined,
      actor: row.name("actor"),
      traceId: row.name("traceId"),
      metadata: isBareTool ? undefined : row.metadata(),
    };
    return { where, message, part: side ? { side: isAnswer ? "other" : side } : undefined };
  });
}

function piecesOfRow(row: Row, kind: string | undefined, where: Where): Piece[] {
  const calls = asList(row.take("toolCalls") ?? [])
    .filter((call) => !isInvocation(call))
    .map((call) => callOf(fieldsOf(call)));
  const content = row.take("text");
  if (!row.has("text") && calls.length === 0 && !row.has("attachments")) throw missing(row, "text", where);
  if (kind === "tool_result" && !holdsResults(content)) return [{ text: outputText(content) }];
  const parts = isBlank(content) ? [] : asList(content);
  const pieces = piecesOf(parts.filter((part) => !isInvocation(part)));
  const isUnread = (part: unknown): boolean =>
    isFields(part) && !["type", "text", "thought"].some((key) => key in part);
  if (pieces.length === 0 && parts.some(isUnread)) {
    const field = row.keyOf("text");
    throw faultAt(where, `${quote(field)} must be a string or a list of content parts.`, { field });
  }
  return [...pieces, ...calls];
}

function identityOf(row: Row, role: string | undefined, where: Where): Pick<Found, "speaker" | "speakerName"> {
  const given = row.take("speaker");
  const [id, shown] = isFields(given) ? personOf(given) : [nameOf(given) ?? (isBlank(given) ? undefined : given)];
  const name = shown ?? row.name("speakerName");
  if (id === undefined && name === undefined) {
    if (role === undefined) throw missing(row, "speaker", where);
    row.take("role");
    return { speaker: ROLE_TYPES.has(role.toLowerCase()) ? role.toLowerCase() : role };
  }
  return id === undefined ? { speaker: name } : { speaker: id, speakerName: name };
}

function personOf(person: Fields): [id?: string, name?: string] {
  const values = new Map(Object.entries(person).map(([key, value]) => [foldKey(key), nameOf(value)]));
  const first = (...keys: string[]): string | undefined => keys.map((key) => values.get(key)).find(Boolean);
  return [first("id", "username"), first("displayname", "realname", "name", "username", "role")];
}

function missing(row: Row, field: Field, where: Where): Error {
  const remedy = row.has(field)
    ? "is empty. Fill it in, or remove the row."
    : `is missing. The row has ${row.keys().slice(0, 12).map(quote).join(", ")}; if one of these holds it, pass --columns ${field}=NAME.`;
  return faultAt(where, `${quote(row.keyOf(field))} ${remedy}`, { field });
}

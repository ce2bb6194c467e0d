import type { MessageRow } from "@minutebook/core";
import type { AgentInputItem } from "@openai/agents";
import { jsonOf } from "../memory/documents.js";
import type { Turn } from "../memory/party.js";
import { withoutFrames } from "../memory/recalled.js";
import { isMemoryTool } from "../memory/tools.js";

/** For an item that must be replayed, but holds nothing to find: instructions, reasoning, a compaction. */
export const SILENT: Turn = { by: "agent", kind: "system", text: "" };
export const NOT_KEPT = "(Recalled memory is not kept in the history. Recall again if you need it.)";

export function turnOf(item: AgentInputItem): Turn {
  if ("role" in item && item.role !== "system") {
    return { by: item.role === "user" ? "user" : "agent", kind: "speech", text: textOf(item) };
  }
  if ((item.type !== "function_call" && item.type !== "function_call_result") || isMemoryTool(item.name)) return SILENT;
  const { callId } = item;
  if (item.type === "function_call_result") return { by: "agent", kind: "tool_result", callId, text: textOf(item) };
  return { by: "agent", kind: "tool_call", callId, text: `${item.name} ${item.arguments}` };
}

/** The words of a message or of a tool's result. */
export function textOf(item: AgentInputItem): string {
  return wordsOf(item.type === "function_call_result" ? item.output : "role" in item ? item.content : "");
}

function wordsOf(content: unknown): string {
  if (typeof content === "string") return content;
  if (Array.isArray(content)) return content.map(wordsOf).filter(Boolean).join("\n");
  const { text, refusal, transcript } = (content ?? {}) as Record<string, unknown>;
  return [text, refusal, transcript].find((field) => typeof field === "string") ?? "";
}

/** What is replayed once the copy of an item has been erased for the words that it repeated. */
export function itemOfRow({ kind, text, byAgent }: MessageRow): AgentInputItem | undefined {
  if (kind !== "speech") return undefined;
  if (!byAgent) return { type: "message", role: "user", content: text };
  return { type: "message", role: "assistant", status: "completed", content: [{ type: "output_text", text }] };
}

/** The Python SDK spells items otherwise. Of those that it stored, speech and function calls are replayed. */
export function itemFromPython(stored: object, row: MessageRow): AgentInputItem | undefined {
  const { type, role, content, call_id, name, arguments: given, output } = stored as Record<string, unknown>;
  const callId = String(call_id);
  if (type === "function_call") return { type, callId, name: String(name), arguments: String(given) };
  if (type === "function_call_output") {
    const result = { callId, name: String(row.metadata?.tool ?? ""), status: "completed" } as const;
    return { type: "function_call_result", ...result, output: { type: "text", text: wordsOf(output) } };
  }
  if (role === "system" || role === "developer") return { type: "message", role: "system", content: wordsOf(content) };
  return itemOfRow({ ...row, text: wordsOf(content) });
}

/** An item as it is stored. Memory replayed from the history would still be served after its withdrawal or erasure. */
export function storedForm(item: AgentInputItem): AgentInputItem {
  return JSON.parse(jsonOf(item, "The item"), (_, field: unknown) =>
    typeof field === "string" ? withoutFrames(field, NOT_KEPT) : field,
  );
}

// The content of one turn of a chat API: OpenAI's Chat Completions and Responses, Anthropic's Messages, and their kin.
import { type Attachment, canonicalJson, type MessageKind } from "@minutebook/core";
import { asList, type Fields, fieldsOf, isFields, nameOf } from "../json/values.js";

/** One message's worth of a turn. A turn may speak, call several tools and return results all at once. */
export interface Piece {
  text: string;
  kind?: MessageKind;
  callId?: string;
  /** The tool that was called, or that answers. */
  tool?: string;
  attachments?: Attachment[];
}

const CALL = /^(?:\w+_)?tool[_-](?:use|call)$|^function_call$/;
const RESULT = /^(?:\w+_)?tool[_-]result$|^(?:function|\w+_tool)_call_output$/;
const REASONING = /^(?:thinking|redacted_thinking|reasoning)$/;

/** What a part or an item of this type is, unless it is speech. */
export function sortOf(type: string): "tool" | "reasoning" | undefined {
  return CALL.test(type) || RESULT.test(type) ? "tool" : REASONING.test(type) ? "reasoning" : undefined;
}

/** Neighbouring text parts join into one piece. A model's reasoning was not said to anyone, and is left out. */
export function piecesOf(content: unknown): Piece[] {
  const pieces: Piece[] = [];
  for (const value of asList(content)) {
    const part: Fields = isFields(value) ? value : { text: value };
    const type = nameOf(part.type) ?? "";
    if (REASONING.test(type) || part.thought === true) continue;
    if (isInvocation(part)) pieces.push(...invocationOf(part, type));
    else if (CALL.test(type) || part.functionCall) pieces.push(callOf(part));
    else if (RESULT.test(type) || part.functionResponse) pieces.push(resultOf(part));
    else addSpeech(pieces, part);
  }
  return pieces;
}

export function callOf(part: Fields): Piece {
  const call = fieldsOf(part.function ?? part.functionCall ?? part.custom ?? part);
  const tool = nameOf(call.name ?? call.toolName);
  const input = call.arguments ?? call.input ?? call.args ?? "";
  const text = `${tool ?? "tool"}(${typeof input === "string" ? input : canonicalJson(input)})`;
  return { kind: "tool_call", tool, text, callId: nameOf(part.call_id ?? part.toolCallId ?? part.id ?? call.id) };
}

/** The AI SDK's interface keeps a call and its result in one part, whose type may name the tool. */
export function isInvocation(part: unknown): boolean {
  return isFields(part) && (isFields(part.toolInvocation) || ("toolCallId" in part && "state" in part));
}

function invocationOf(part: Fields, type: string): Piece[] {
  const call: Fields = { toolName: type.replace(/^tool-/, ""), ...fieldsOf(part.toolInvocation ?? part) };
  const output = call.output ?? call.result ?? call.errorText;
  return output === undefined ? [callOf(call)] : [callOf(call), resultOf({ ...call, output })];
}

/** Whether content is a list of tools' results, each naming its call, and not one tool's output. */
export function holdsResults(content: unknown): boolean {
  return asList(content).some((part) => RESULT.test(nameOf(fieldsOf(part).type) ?? ""));
}

function resultOf(part: Fields): Piece {
  const result = fieldsOf(part.functionResponse ?? part);
  return {
    kind: "tool_result",
    tool: nameOf(result.name ?? result.toolName),
    callId: nameOf(result.tool_use_id ?? result.tool_call_id ?? result.call_id ?? result.toolCallId ?? result.id),
    text: outputText(result.content ?? result.output ?? result.result ?? result.response),
  };
}

/** A tool answers with text, with text parts, or with any JSON. */
export function outputText(output: unknown): string {
  if (output === undefined || output === null) return "";
  if (typeof output === "string") return output;
  // The AI SDK says of which sort an output is.
  const { type, value } = fieldsOf(output);
  if (value !== undefined && /^(?:(?:error-)?(?:text|json)|content)$/.test(String(type))) return outputText(value);
  const isPart = (part: unknown): boolean => /text$|image|^media$/.test(nameOf(fieldsOf(part).type) ?? "");
  if (!Array.isArray(output) || output.length === 0 || !output.every(isPart)) return canonicalJson(output);
  return piecesOf(output)[0]?.text ?? "";
}

function addSpeech(pieces: Piece[], part: Fields): void {
  const said = part.text ?? part.refusal ?? part.transcript ?? part.content;
  const text = isFields(said) ? said.value : said;
  const words = ["string", "number", "boolean"].includes(typeof text) ? String(text) : "";
  const uri = linkOf(part);
  if (words === "" && uri === undefined) return;
  if (pieces.length === 0 || pieces.at(-1)?.kind) pieces.push({ text: "" });
  const piece = pieces.at(-1) as Piece;
  piece.text += piece.text && words ? `\n${words}` : words;
  if (uri !== undefined) piece.attachments = [...(piece.attachments ?? []), { uri }];
}

/** Media given by address are kept as attachments. Inline bytes are not. */
function linkOf(part: Fields): string | undefined {
  const holder = part.image_url ?? part.source ?? part.file ?? part;
  const uri = nameOf(isFields(holder) ? (holder.url ?? holder.file_url ?? holder.file_id) : holder);
  return uri?.startsWith("data:") ? undefined : uri;
}

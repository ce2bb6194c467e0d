import { oneLine, retryAfterOf, tryJson } from "@minutebook/core";
import { ChatFailure, type ChatRequest } from "./contract.js";

const DETAIL_CHARS = 500;
const TRANSIENT = new Set([408, 409, 425, 429, 500, 502, 503, 504, 529]);
const TOO_LONG = /context (?:length|size|window)|prompt is too long/i;
/** They say nothing of anyone, and a reason would be misread without them. */
const PLAIN_WORD = /^(?:a|an|and|are|at|be|for|in|is|it|must|no|not|of|on|only|or|than|the|this|to|too|with|your?)$/;

export const LARGER_CONTEXT =
  "The prompt is too long for it: give the model a larger context (on Ollama, OLLAMA_CONTEXT_LENGTH=16384).";

/** What a server said when it refused. */
export interface ServerError {
  /** Its own name for the fault, such as `model_not_found`. */
  code: string | undefined;
  /** Its words, less the key. They may quote the prompt. */
  detail: string;
}

export function serverErrorOf(body: string, key: string | undefined): ServerError {
  // Also the start of the key, which is how servers quote one.
  const hide = (text: string): string =>
    key ? text.replaceAll(key, "[key]").replace(/[\w-]{8,}/g, (word) => (key.includes(word) ? "[key]" : word)) : text;
  // Gemini puts its error in a list.
  const parsed: { error?: string | Record<string, unknown> } = Object([tryJson(body)].flat()[0]);
  const fields: Record<string, unknown> =
    typeof parsed.error === "string" ? { message: parsed.error } : (parsed.error ?? parsed);
  const isCode = (value: unknown): value is string =>
    typeof value === "string" && /^[a-z]+(?:_[a-z]+){1,5}$/.test(hide(value));
  return {
    code: [fields.code, fields.type].find(isCode),
    detail: oneLine(hide(typeof fields.message === "string" ? fields.message : body).slice(0, DETAIL_CHARS)),
  };
}

export function failureOf(response: Response, refusal: ServerError, request: ChatRequest, where: string): ChatFailure {
  const { code, detail } = refusal;
  const { status, headers } = response;
  const transient = TRANSIENT.has(status) && code !== "insufficient_quota";
  const tooLong = !transient && (status === 413 || TOO_LONG.test(detail));
  // A refused key is often quoted back in part.
  const isKey = status === 401 || status === 403;
  const reason = isKey ? undefined : reasonOf(detail, request);
  const remedy = tooLong ? LARGER_CONTEXT : (remedyFor(status, transient) ?? (reason ? "" : "See the server's log."));
  const message = `${where} answered ${status}${code ? ` (${code})` : ""}${reason ? `: ${reason}` : ""}. ${remedy}`;
  return new ChatFailure(transient ? "transient" : tooLong ? "truncated" : "refused", message.trim(), {
    cause: isKey ? undefined : new Error(detail),
    retryAfterMs: retryAfterOf(headers, Date.now()),
  });
}

/** The server's words, less each that it may have taken from what people wrote. Undefined if little else is left. */
function reasonOf(detail: string, { messages }: ChatRequest): string | undefined {
  const written = messages.map(({ role, content }) => (role === "system" ? "" : content.toLowerCase())).join("\n");
  let balance = 0;
  const reason = detail.replace(/\\(?:u\w{4}|x\w\w|.)/g, " ").replace(/[\p{L}\p{M}\p{N}]+|\p{S}/gu, (word) => {
    const isTheirs = !PLAIN_WORD.test(word.toLowerCase()) && written.includes(word.toLowerCase());
    balance += isTheirs ? -1 : 1;
    return isTheirs ? "…" : word;
  });
  return balance > 0 && !detail.startsWith("<") ? reason.replace(/[.\s]+$/, "") : undefined;
}

function remedyFor(status: number, transient: boolean): string | undefined {
  if (status < 400) return "Redirects are not followed: give the final address.";
  if (status === 401 || status === 403) return "Check the key.";
  if (status === 404) return "Check the model's name, and the path of the address, which usually ends in /v1.";
  return transient ? "Try again later." : undefined;
}

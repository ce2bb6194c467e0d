import { MinutebookError, messageOf, validate } from "@minutebook/core";
import { z } from "zod";
import type { ChatFunction, ChatOptions, Completer } from "./contract.js";
import { endpointCompleter } from "./endpoint.js";

const LONGEST_TIMER_MS = 2 ** 31 - 1;

export interface ChatSettings {
  model: string;
  complete: Completer;
  timeoutMs: number;
  retries: number;
}

const common = {
  model: z.string().trim().min(1).max(200),
  timeoutMs: z.int().min(1).max(LONGEST_TIMER_MS).default(60_000),
};
const ownSchema = z.object({ ...common, complete: z.custom((it) => typeof it === "function", "must be a function") });

// The address is never quoted: a key may have been pasted into it.
const urlSchema = z
  .string()
  .refine(isWebAddress, "must be an http or https address, such as http://localhost:11434/v1")
  .transform((text) => new URL(text))
  .refine((url) => !url.username && !url.password, "must hold no user name or password. Give the key separately");
// Checked here because `fetch` would quote a value that it cannot send.
const keySchema = z
  .string()
  .refine((key) => /^[\x21-\x7e]+$/.test(key.trim()), "must be printable ASCII, with no space");
const endpointSchema = z.strictObject({
  url: urlSchema,
  ...common,
  key: keySchema.optional(),
  retries: z.int().min(0).max(10).default(3),
});

export function chatSettings(options: ChatOptions): ChatSettings {
  if (typeof options === "function") return chatSettings({ model: "custom", complete: options });
  if (typeof options === "object" && options !== null && "complete" in options) {
    const complete: ChatFunction = (request, signal) => options.complete(request, signal);
    return { ...checked(ownSchema, options), complete, retries: 0 };
  }
  const { url, key, ...settings } = checked(endpointSchema, options);
  const base = url.pathname.replace(/\/+$/, "").replace(/\/chat\/completions$/, "");
  url.pathname = `${base || "/v1"}/chat/completions`;
  return { ...settings, complete: endpointCompleter(url, settings.model, key?.trim()) };
}

/** Without zod's own error as the cause, which may hold the input. */
function checked<S extends z.ZodType>(schema: S, options: unknown): z.output<S> {
  try {
    return validate(schema, options, "The chat model");
  } catch (error) {
    throw new MinutebookError("invalid", messageOf(error), { field: "chat" });
  }
}

function isWebAddress(text: string): boolean {
  return URL.canParse(text) && /^https?:$/.test(new URL(text).protocol);
}

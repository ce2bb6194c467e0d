/*
 * The one way to a chat model.
 *
 * 1. A try ends at its time-out or its caller's signal, whether or not the other side heeds it.
 * 2. Only a transient failure is tried again. A wait that the server asks for holds for every call of the client.
 * 3. An empty, cut-off or unreadable reply is a failure, never a result.
 * 4. Every try is counted under its stage, failed ones too.
 */
import { setTimeout as sleep } from "node:timers/promises";
import { quote, within } from "@minutebook/core";
import retry, { AbortError } from "p-retry";
import type { z } from "zod";
import type { ChatOptions, ChatReply, ChatRequest, ChatUsage, Counter, StageUsage } from "./contract.js";
import { ChatFailure } from "./contract.js";
import { jsonIn, jsonSchemaOf, withoutReasoning } from "./json.js";
import { type ChatSettings, chatSettings } from "./settings.js";

const LONGEST_WAIT_MS = 60_000;
const BACKOFF = { minTimeout: 125, maxTimeout: LONGEST_WAIT_MS, randomize: true };

export class ChatClient {
  readonly model: string;
  readonly #settings: ChatSettings;
  readonly #name: string;
  /** Shared with the clients that `metered` makes. */
  readonly #pause: { untilMs: number };
  /** This client's own counts first, then those of the clients that it was made from. */
  readonly #meters: Map<string, StageUsage>[];

  constructor(source: ChatOptions | ChatClient) {
    const isMetered = source instanceof ChatClient;
    this.#settings = isMetered ? source.#settings : chatSettings(source);
    this.#pause = isMetered ? source.#pause : { untilMs: 0 };
    this.#meters = [new Map(), ...(isMetered ? source.#meters : [])];
    this.model = this.#settings.model;
    this.#name = `The chat model ${quote(this.model)}`;
  }

  /** The same model with counts of its own, for one piece of work. They still add to this client's. */
  metered(): ChatClient {
    return new ChatClient(this);
  }

  usage(): ChatUsage {
    return structuredClone(Object.fromEntries(this.#meters[0] ?? []));
  }

  text(request: ChatRequest, signal?: AbortSignal): Promise<string> {
    return this.read(request, (text) => text, signal);
  }

  /** A reply that fits `schema`, which also constrains the model unless the request brings its own. */
  json<S extends z.ZodType>(request: ChatRequest, schema: S, signal?: AbortSignal): Promise<z.output<S>> {
    const constrained = { ...request, schema: request.schema ?? jsonSchemaOf(schema) };
    return this.read(constrained, (text) => schema.safeParse(jsonIn(text)).data, signal);
  }

  /** A reply as `parse` reads it. `parse` returns undefined for one that it cannot use. */
  read<T>(request: ChatRequest, parse: (text: string) => T | undefined, signal?: AbortSignal): Promise<T> {
    const once = async (): Promise<T> => {
      await this.#awaitPause(signal);
      this.#count(request.stage, { calls: 1 });
      try {
        return this.#use(request, await this.#try(request, signal), parse);
      } catch (error) {
        this.#count(request.stage, { failures: 1 });
        if (!(error instanceof ChatFailure) || error.kind !== "transient") throw new AbortError(error as Error);
        this.#pause.untilMs = Math.max(this.#pause.untilMs, performance.now() + (error.retryAfterMs ?? 0));
        throw error;
      }
    };
    return retry(once, { ...BACKOFF, retries: this.#settings.retries, signal }).finally(() => signal?.throwIfAborted());
  }

  async #awaitPause(signal: AbortSignal | undefined): Promise<void> {
    for (;;) {
      const leftMs = this.#pause.untilMs - performance.now();
      if (leftMs <= 0) return;
      if (leftMs > LONGEST_WAIT_MS) {
        const message = `${this.#name} is busy, and asked for a pause. Try again in ${Math.ceil(leftMs / 1000)} s.`;
        throw new AbortError(new ChatFailure("transient", message, { retryAfterMs: leftMs }));
      }
      await sleep(leftMs, undefined, { signal });
    }
  }

  async #try(request: ChatRequest, signal: AbortSignal | undefined): Promise<ChatReply> {
    const { complete, timeoutMs } = this.#settings;
    const silent = `${this.#name} gave no reply within ${timeoutMs} ms. Allow it longer, or use a faster one.`;
    const late = (): Error => new ChatFailure("transient", silent);
    const count: Counter = (reply) => {
      this.#count(request.stage, { inputTokens: reply.inputTokens, outputTokens: reply.outputTokens });
      return reply;
    };
    try {
      const reply = await within((stopped) => complete(request, stopped, count), { timeoutMs, late, signal });
      return typeof reply === "string" ? { text: reply } : count({ ...reply });
    } catch (cause) {
      if (cause instanceof ChatFailure) throw cause;
      throw new ChatFailure("refused", `${this.#name} failed: its function threw. See the cause.`, { cause });
    }
  }

  #use<T>({ maxTokens }: ChatRequest, reply: ChatReply, parse: (text: string) => T | undefined): T {
    if (reply.truncated)
      throw new ChatFailure("truncated", `${this.#name} was cut off before it finished (limit: ${maxTokens} tokens).`);
    const text = typeof reply.text === "string" ? withoutReasoning(reply.text) : "";
    const value = text === "" ? undefined : parse(text);
    if (value !== undefined) return value;
    const fault = text === "" ? "an empty reply" : "a reply that does not fit the form asked for";
    throw new ChatFailure("malformed", `${this.#name} gave ${fault}. Try again, or use an abler model.`);
  }

  #count(stage: string, more: Partial<StageUsage>): void {
    for (const meter of this.#meters) {
      const usage = meter.get(stage) ?? { calls: 0, failures: 0, inputTokens: 0, outputTokens: 0 };
      for (const [field, amount] of Object.entries(more)) {
        if (Number.isSafeInteger(amount)) usage[field as keyof StageUsage] += amount;
      }
      meter.set(stage, usage);
    }
  }
}

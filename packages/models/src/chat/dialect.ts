import type { ChatRequest } from "./contract.js";

/** What OpenAI advises to reserve. Reasoning counts against the same limit as the reply. */
const REASONING_TOKENS = 25_000;
const BOUND = /^(?:(?:min|max)(?:Items|Length|imum)|exclusiveM(?:in|ax)imum|multipleOf)$/;
const UNSUPPORTED = /unsupported|not support|not permitted|unavailable|unknown|unrecogni|deprecated|too complex/i;

type Part = "max_tokens" | "temperature" | "bounds" | "schema" | "tight limit" | "limit";
export type Body = Record<string, unknown>;

/** How one server wants to be asked. It starts with the strictest request, and gives up only what the server refuses. */
export class Dialect {
  readonly #model: string;
  readonly #givenUp = new Set<Part>();

  constructor(model: string) {
    this.#model = model;
  }

  /** `isExact` leaves no room for reasoning. */
  bodyOf({ stage, messages, maxTokens, schema }: ChatRequest, isExact = false): Body {
    const keep = <T>(part: Part, value: T): T | undefined => (this.#givenUp.has(part) ? undefined : value);
    const json_schema = schema && { name: stage, strict: true, schema: keep("bounds", schema) ?? unbounded(schema) };
    const limit =
      isExact || !this.#givenUp.has("tight limit") ? maxTokens : keep("limit", maxTokens + REASONING_TOKENS);
    return {
      model: this.#model,
      messages,
      [keep("max_tokens", "max_tokens") ?? "max_completion_tokens"]: limit,
      temperature: keep("temperature", 0),
      response_format: keep("schema", json_schema && { type: "json_schema", json_schema }),
    };
  }

  /** The model was cut off while it reasoned. */
  allowReasoning(): void {
    this.#givenUp.add("tight limit");
  }

  /** The server has refused `sent`, for this reason. */
  heed(reason: string, sent: Body, { schema, maxTokens }: ChatRequest): void {
    const blames = (name: RegExp): boolean => name.test(reason) && UNSUPPORTED.test(reason);
    if (sent.max_tokens && blames(/max_tokens/)) this.#givenUp.add("max_tokens");
    else if (sent.temperature === 0 && blames(/temperature/)) this.#givenUp.add("temperature");
    else if (schema && sent.response_format && blames(/response_format|schema|\b(?:min|max)(?:Items|Length|imum)\b/i)) {
      const isBounded = !JSON.stringify(sent.response_format).includes(JSON.stringify(unbounded(schema)));
      this.#givenUp.add(isBounded ? "bounds" : "schema");
    } else if (Number(sent.max_tokens ?? sent.max_completion_tokens) > maxTokens && /token|context/i.test(reason)) {
      // The room for reasoning is more than this model has. Its own limit will do.
      this.#givenUp.add("limit");
    }
  }
}

/** A field that happens to bear a bound's name has a schema as its value, and stays. */
function unbounded(schema: object): object {
  return JSON.parse(
    JSON.stringify(schema, (key, value) => (BOUND.test(key) && typeof value === "number" ? undefined : value)),
  );
}

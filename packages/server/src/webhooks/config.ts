import { readFileSync } from "node:fs";
import {
  bookFeedQuerySchema,
  feedNameSchema,
  MinutebookError,
  messageOf,
  quote,
  spaceNameSchema,
  validate,
} from "@minutebook/core";
import { z } from "zod";
import { parseJson } from "../http/body.js";

const LEAST_SECRET_BYTES = 24;

const webhookSchema = bookFeedQuerySchema
  .omit({ after: true, follow: true })
  .extend({
    view: feedNameSchema,
    name: z
      .string()
      .regex(/^[a-z0-9][a-z0-9_-]{0,63}$/, "must be up to 64 small letters, digits, dashes or underscores"),
    url: z.string().refine(isPlainAddress, "must be an http or https address, with no user or password"),
    secretEnv: z.string().min(1),
    space: spaceNameSchema.optional(),
  })
  .refine(({ space, prefix }) => (space === undefined) !== (prefix === undefined), {
    path: ["space"],
    message: 'or "prefix" must be given, and not both; the prefix "" is every space',
  });

export type Webhook = Omit<z.infer<typeof webhookSchema>, "secretEnv"> & { secret: Buffer };

/** Reads the operator's list. It is the only source of addresses: no request can make the server call one. */
export function readWebhooks(file: string, env: NodeJS.ProcessEnv): Webhook[] {
  const hooks = validate(z.array(webhookSchema), parseJson(readBytes(file), file), file);
  return hooks.map(({ secretEnv, ...hook }, index) => {
    if (hooks.findIndex(({ name }) => name === hook.name) < index) {
      throw new MinutebookError("invalid", `${file} has two webhooks named ${quote(hook.name)}. Rename one.`);
    }
    const encoded = /^(?:whsec_)?([A-Za-z0-9+/]+={0,2})$/.exec(env[secretEnv] ?? "")?.[1];
    const secret = Buffer.from(encoded ?? "", "base64");
    if (secret.length >= LEAST_SECRET_BYTES) return { ...hook, secret };
    const wanted = `at least ${LEAST_SECRET_BYTES} bytes in base64, such as "openssl rand -base64 32" prints`;
    throw new MinutebookError(
      "invalid",
      `Webhook ${quote(hook.name)}: set the variable that "secretEnv" names to ${wanted}.`,
    );
  });
}

function isPlainAddress(text: string): boolean {
  if (!URL.canParse(text)) return false;
  const { protocol, username, password } = new URL(text);
  return (protocol === "http:" || protocol === "https:") && username === "" && password === "";
}

function readBytes(file: string): Buffer {
  try {
    return readFileSync(file);
  } catch (cause) {
    throw new MinutebookError("not_found", `Cannot read the webhooks (${messageOf(cause)}). Check the path.`, {
      cause,
    });
  }
}

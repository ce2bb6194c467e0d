import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { pathToFileURL } from "node:url";
import { MinutebookError } from "@minutebook/core";
import type { Mechanism } from "kafkajs";
import { z } from "zod";
import { type Address, badAddress } from "../remote/address.js";
import { inRounds } from "../remote/rounds.js";

const printable = z
  .string()
  .trim()
  .regex(/^[\x20-\x7e]+$/);
const tokenSchema = z.object({ value: printable, extensions: z.record(printable, printable).default({}) });

/** SASL OAUTHBEARER (RFC 7628). Tokens expire, so each login asks for one. */
export function bearerLogin({ credentials, shown }: Address, file?: string, module?: string): Mechanism {
  const path = file ?? module;
  if (!path || (file && module) || credentials) {
    throw badAddress('must give sasl=oauthbearer one of "tokenFile" and "tokenModule", and no user:password@');
  }
  const source = file ? '"tokenFile"' : '"tokenModule"';
  if (!existsSync(path)) throw badAddress(`names a ${source} that is missing`);

  // A failure here is retried: the file may be half written, or the issuer down.
  const nextMessage = inRounds(async () => {
    const given: unknown = file
      ? await readFile(file, "utf8")
      : await (await import(pathToFileURL(path).href)).default();
    const token = tokenSchema.safeParse(typeof given === "string" ? { value: given } : given).data;
    if (!token) throw new Error(`the ${source} gave no token`);
    const extensions = Object.entries(token.extensions).map((pair) => pair.join("="));
    return ["n,,", `auth=Bearer ${token.value}`, ...extensions, "", ""].join("\x01");
  });

  // Not kafkajs's own, which takes a broker's refusal for success: that comes as a challenge, with no error code.
  const authenticationProvider: Mechanism["authenticationProvider"] = ({ saslAuthenticate }) => ({
    async authenticate() {
      const bytes = Buffer.from(`size${await nextMessage()}`);
      bytes.writeInt32BE(bytes.length - 4);
      const challenge = await saslAuthenticate({
        request: { encode: () => bytes },
        response: { decode: (it) => it, parse: String },
      });
      if (!challenge?.includes('"status"')) return;
      const remedy = `Check that the ${source} gives one that has not expired, and is meant for this cluster`;
      throw new MinutebookError("forbidden", `Kafka at ${shown} refused the token. ${remedy}.`);
    },
  });
  return { mechanism: "oauthbearer", authenticationProvider };
}

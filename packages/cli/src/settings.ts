// The flags that say which store is opened, how, and for whom.
import { EVERYONE, nameSchema, readOptionsSchema } from "@minutebook/core";
import { parsed, text, toggle, type Values, whole, withVariables, word } from "./flags.js";

/** Accepted before or after any command. */
export const COMMON = {
  ...withVariables({
    data: word("The store.").default(".minutebook").meta({ title: "folder" }),
    space: nameSchema.default("default").describe("The space."),
    log: text("address", "kafka://host:port/topic or esdb://host:port/stream. Embedded if absent."),
    partitions: parsed(
      "list",
      'Those that this node holds, such as 1-6, or "all".',
      (given) => (given === "all" ? ("all" as const) : numbersIn(given)),
      "partitions as numbers and ranges, such as 1-6,9",
    ),
    peers: parsed("list", "Who holds the others.", peersIn, "each as its URL and its partitions: http://b:7410=7-12"),
    embedder: text("model", 'A model\'s name or folder, or "none".'),
    writer: text("name", 'What draws records from messages: "rules", "local", "llm" or "none".'),
    writerWeights: text("folder", "Your own weights for the local Writer."),
    chatUrl: text("address", "An OpenAI-compatible endpoint. There is no default."),
    chatModel: text("name", "The chat model at that endpoint."),
    // No flag takes the key itself, which other users could read in `ps`.
    chatKeyFile: text("file", "Holds its key. Or set MINUTEBOOK_CHAT_KEY."),
    chatTimeout: whole("How many seconds one call may take. 60 if absent.", 1, 300).optional(),
    asOf: readOptionsSchema.shape.asOf.meta({ title: "seq|time" }),
    until: readOptionsSchema.shape.until,
    viewer: readOptionsSchema.shape.viewer,
  }),
  // It has no variable, since one that was meant for reads would also say who may see an import.
  audience: parsed("A,B|everyone", "Only what all of these may see.", audienceIn, "names, with commas between"),
  json: toggle("Print JSON. (env: MINUTEBOOK_JSON=1)"),
};

/** Accepted by the commands that name them. */
export const OCCASIONAL = {
  ...withVariables({
    signingKey: text("file", "The Ed25519 key. signing-key.pem in the store if absent."),
    projections: text("module", "A JavaScript module that exports your own projections."),
  }),
  command: text("shell command", "Your own compressor: it reads a transcript and prints a shorter text.").meta({
    variable: "MINUTEBOOK_COMPRESSOR_COMMAND",
  }),
  commandVersion: text("text", "Change it when something that the command line does not show has changed."),
};

export type Settings = Values<typeof COMMON & typeof OCCASIONAL>;

function audienceIn(given: string): string[] | typeof EVERYONE | undefined {
  if (given === EVERYONE) return given;
  const names = given.split(",").map((each) => each.trim());
  return nameSchema.array().safeParse(names).data;
}

/** `http://b:7410=7-9 http://c:7410=10-12` */
function peersIn(given: string): Record<string, number[]> | undefined {
  const peers: Record<string, number[]> = {};
  for (const each of given.trim().split(/\s+/)) {
    const [, url = "", list = ""] = /^(https?:\/\/[^=]+)=(.+)$/.exec(each) ?? [];
    const partitions = numbersIn(list);
    if (!partitions || !URL.canParse(url)) return undefined;
    peers[url] = partitions;
  }
  return peers;
}

/** `1-6,9` */
function numbersIn(given: string): number[] | undefined {
  const ranges = given.split(",").map((part) => {
    const [, first, last = first] = /^(\d{1,4})(?:-(\d{1,4}))?$/.exec(part) ?? [];
    return Array.from({ length: Number(last) - Number(first) + 1 }, (_, at) => Number(first) + at);
  });
  return ranges.every(({ length }) => length > 0) ? ranges.flat() : undefined;
}

// Generates schemas/ from the zod definitions, the client's table of routes, and the Python client's models and methods.
// With --check it changes nothing, and fails if a file has drifted.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as core from "@minutebook/core";
import { openApiDocument, ROUTES } from "@minutebook/server";
import { z } from "zod";
import { pythonFiles } from "./python/generate.js";

const FOLDER = "schemas";
const PYTHON = "clients/python/src/minutebook";

function document(title: string, schema: z.ZodType, io: "input" | "output"): object {
  return { title, ...z.toJSONSchema(schema, { io, unrepresentable: "any" }) };
}

const documents: Record<string, object> = {
  "event-input": document("An event that can be appended", core.eventInputSchema, "input"),
  event: document("An accepted event", core.storedEventSchema(), "output"),
  header: document("The stored header of an event", core.headerSchema, "output"),
  "commit-head": document("The first line of a stored commit", core.commitHeadSchema, "output"),
  receipt: document("The result of appending one event", core.appendReceiptSchema, "output"),
  "message-row": document("A row of the verbatim view", core.messageRowSchema, "output"),
  "record-row": document("A row of the state view", core.recordRowSchema, "output"),
  "verdict-row": document("A row of the tether view", core.verdictRowSchema, "output"),
  "certificate-row": document("A certificate in the certificates view", core.certificateRowSchema, "output"),
  "summary-row": document("A summary in the certificates view", core.summaryRowSchema, "output"),
  change: document("A change of a feed", core.changeSchema, "output"),
  openapi: openApiDocument(),
  "context-result": document("The result of context", core.contextResultSchema, "output"),
  "check-result": document("The result of check", core.checkResultSchema, "output"),
  checkpoint: document("A signed head of a space", core.checkpointSchema, "output"),
  proof: document("An inclusion or consistency proof", core.proofSchema, "output"),
  "bundle-head": document("The first line of an export", core.bundleHeadSchema, "output"),
  "recall-result": document("The result of recall", core.recallResultSchema, "output"),
};

/** A line for each operation, with all that the client needs of it. */
const clientRoutes = ROUTES.filter(({ name }) => !/^(mcp|node|conversation)\./.test(name)).map((route) => {
  const { name, method, path, args, input, upload, resultField, writes, longRunning, costly } = route;
  const row = { method, path, args, hasOptions: input !== undefined, upload, resultField, writes, longRunning, costly };
  return `  "${name}": ${JSON.stringify(row)}`;
});

const wanted = new Map([
  ["packages/client/src/routes.json", `{\n${clientRoutes.join(",\n")}\n}\n`],
  ...Object.entries(documents).map(
    ([name, body]) => [join(FOLDER, `${name}.json`), `${JSON.stringify(body, null, 2)}\n`] as const,
  ),
  ...Object.entries(pythonFiles(openApiDocument())).map(([name, text]) => [join(PYTHON, name), text] as const),
]);
const stored = (path: string): string | undefined => (existsSync(path) ? readFileSync(path, "utf8") : undefined);

if (process.argv.includes("--check")) {
  const paths = new Set([...wanted.keys(), ...readdirSync(FOLDER).map((name) => join(FOLDER, name))]);
  const drifted = [...paths].filter((path) => stored(path) !== wanted.get(path));
  if (drifted.length > 0) {
    console.error(`Out of date: ${drifted.join(", ")}. Run "npm run schemas".`);
    process.exitCode = 1;
  }
} else {
  rmSync(FOLDER, { recursive: true, force: true });
  mkdirSync(FOLDER);
  for (const [path, text] of wanted) writeFileSync(path, text);
}

import { stat } from "node:fs/promises";
import { join } from "node:path";
import { openFile, openPath } from "../files/bundle.js";
import type { InputFile } from "../files/source.js";
import { startOf } from "../files/text.js";
import { DOCUMENTS, jsonRows } from "../json/rows.js";
import type { Fields } from "../json/values.js";
import { faultAt } from "../where.js";
import { parseAdvisory } from "./osv.js";

/** The parsed content of a lock file, or of the one in a project's folder. */
export async function readLockfile(path: InputFile, name = String(path)): Promise<unknown> {
  if (typeof path === "string" && (await stat(path).catch(() => undefined))?.isDirectory())
    return readLockfile(join(path, "package-lock.json"));
  if (/\.(?:lockb?|ya?ml)$/.test(name)) {
    throw faultAt({ file: name }, 'is not an npm lock file. "npm install --package-lock-only" writes one.');
  }
  let lock: Fields | undefined;
  for await (const { fields, where } of jsonRows(openFile(path, name), DOCUMENTS)) {
    if (lock) throw faultAt(where, "is not valid JSON (more follows the end of the document). Mend or remove it.");
    lock = fields;
  }
  if (lock) return lock;
  throw faultAt({ file: name }, "is empty. Fetch it again.");
}

/** The checked advisories of a file (one, an array, JSON Lines or `{ "vulns": [] }`), a folder or a zip archive. */
export async function readAdvisories(path: InputFile, name = String(path)): Promise<Fields[]> {
  const { file: single, bundle, close } = await openPath(path, name);
  try {
    const files = single ? [single] : [...bundle.values()].filter((each) => /json/i.test(each.name.slice(-6)));
    if (files.length === 0) throw faultAt({ file: name }, "holds no .json files.");
    const advisories: Fields[] = [];
    const layout = { holdsRows: (key: string) => /^(?:vulns|vulnerabilities|advisories|results|packages)$/.test(key) };
    for (const file of files) {
      // A failed download must not pass for "no advisories".
      if ((await startOf(file, 1024)).trim() === "") throw faultAt({ file: file.name }, "is empty. Fetch it again.");
      for await (const { fields, where } of jsonRows(file, layout)) {
        // A query that found nothing answers with an empty object.
        if (Object.keys(fields).length === 0) continue;
        parseAdvisory(fields, where);
        // The prose of a whole database would not fit in memory.
        advisories.push({ ...fields, details: undefined, references: undefined, database_specific: undefined });
      }
    }
    return advisories;
  } finally {
    close();
  }
}

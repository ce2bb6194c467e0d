import { mkdir, readFile, rename, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { bodyDigest, MinutebookError, quote, tryJson } from "@minutebook/core";
import { z } from "zod";
import type { Webhook } from "./config.js";

const savedSchema = z.object({ feed: z.string(), cursor: z.string() });

/** The cursor of the last change that a webhook's receiver took, in a file of its own. */
export class Progress {
  readonly file: string;
  cursor: string | undefined;
  /** Holds a digest of the address that answered 410. It is apart, so that deleting it keeps the cursor. */
  readonly goneFile: string;
  isGone = false;
  readonly #address: string;
  readonly #name: string;
  readonly #feed: string;

  constructor(folder: string, { name, url, space, prefix, view, viewer, audience, owner, subject }: Webhook) {
    this.file = join(folder, `${name}.json`);
    this.goneFile = join(folder, `${name}.gone`);
    this.#address = bodyDigest(url);
    this.#name = name;
    this.#feed = bodyDigest(
      JSON.stringify([space, prefix, view, viewer, owner, subject, ...(audience ? [audience] : [])]),
    );
  }

  /** Starting over in silence would leave the receiver with rows that were deleted meanwhile, so it is refused. */
  async load(): Promise<void> {
    await mkdir(dirname(this.file), { recursive: true, mode: 0o700 });
    this.isGone = (await textOf(this.goneFile)) === this.#address;
    const text = await textOf(this.file);
    if (text === undefined) return;
    const saved = savedSchema.safeParse(tryJson(text)).data;
    this.cursor = saved?.cursor;
    if (saved?.feed === this.#feed) return;
    const fault = saved ? "followed another view, space or filter before" : "has a damaged cursor";
    const remedy = `Delete ${this.file} to start from a snapshot, and empty the receiver's copy`;
    throw new MinutebookError("conflict", `Webhook ${quote(this.#name)} ${fault}. ${remedy}.`);
  }

  async markGone(): Promise<void> {
    await writeFile(this.goneFile, this.#address);
    this.isGone = true;
  }

  /** A crash leaves the old cursor or the new one. The old one means a repeat, never a gap. */
  async save(cursor: string): Promise<void> {
    const draft = `${this.file}.${process.pid}`;
    await writeFile(draft, JSON.stringify({ feed: this.#feed, cursor }), { flush: true });
    await rename(draft, this.file);
    this.cursor = cursor;
  }
}

function textOf(file: string): Promise<string | undefined> {
  return readFile(file, "utf8").catch((error: NodeJS.ErrnoException) => {
    if (error.code !== "ENOENT") throw error;
    return undefined;
  });
}

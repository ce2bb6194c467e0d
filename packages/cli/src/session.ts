import { foldName, hasCode, MinutebookError, quote, type ReadOptions } from "@minutebook/core";
import type { Book, OpenOptions, Space } from "@minutebook/engine";
import type { Command } from "commander";
import { chatOf } from "./chat.js";
import type { CommonFlags } from "./flags.js";
import { loadProjections } from "./projections-flag.js";
import { count } from "./show/words.js";
import { notice, printLines } from "./terminal/output.js";
import { clearProgress, showProgress, showTask } from "./terminal/progress.js";

/** What a command needs of the store. By default it creates nothing, and starts neither the Writer nor the embedder. */
export interface Needs {
  create?: boolean;
  writer?: boolean;
  embedder?: boolean;
  rebuild?: boolean;
  logger?: OpenOptions["logger"];
  compressors?: OpenOptions["compressors"];
  consolidate?: boolean;
}

const READ_FLAGS = { asOf: "--as-of", until: "--until", viewer: "--viewer", audience: "--audience" } as const;
type ReadFlag = keyof typeof READ_FLAGS;
const ALL_READ_FLAGS = Object.keys(READ_FLAGS) as ReadFlag[];
const POLL_MS = 250;

/** One run of a command: its common flags, its store and its output. */
export class Session {
  readonly flags: CommonFlags;
  /** `--as-of`, `--until`, `--viewer` and `--audience`, as the options of a read. */
  readonly at: ReadOptions = {};
  readonly #command: Command;

  /** A read flag that the command cannot honour is wrong usage: ignoring it would give an answer to another question. */
  constructor(command: Command, honours: readonly ReadFlag[] = ALL_READ_FLAGS) {
    this.#command = command;
    this.flags = command.optsWithGlobals<CommonFlags>();
    for (const key of ALL_READ_FLAGS) {
      if (this.flags[key] === undefined) continue;
      if (honours.includes(key)) Object.assign(this.at, { [key]: this.flags[key] });
      else if (command.getOptionValueSourceWithGlobals(key) === "cli") {
        command.error(`error: ${READ_FLAGS[key]} does not apply to ${command.name()}`);
      }
    }
  }

  async withBook<T>(work: (book: Book) => Promise<T>, needs: Needs = {}): Promise<T> {
    const { open } = await import("@minutebook/engine");
    const { data, log, partitions, peers, embedder, writer, writerWeights } = this.flags;
    const book = await open({
      data,
      log,
      partitions,
      peers,
      signingKey: this.flags.signingKey,
      projections: await loadProjections(this.flags.projections),
      create: needs.create ?? false,
      rebuild: needs.rebuild,
      compressors: needs.compressors,
      consolidate: needs.consolidate ?? (needs.writer ? undefined : false),
      writer: needs.writer ? (writer as OpenOptions["writer"]) : "none",
      writerWeights: needs.writer ? writerWeights : undefined,
      embedder: needs.embedder ? embedder : "none",
      chat: chatOf(this.#command),
      onNotice: notice,
      logger: needs.logger,
      onProgress: showTask,
    }).catch((error: unknown) => {
      if (hasCode(error, "invalid") && error.field === "chat") return this.#command.error(`error: ${error.message}`);
      if (!hasCode(error, "invalid") || error.field !== "writer") throw error;
      return this.#command.error(`error: --writer ${quote(writer ?? "")} is not a known Writer`);
    });
    try {
      return await work(book);
    } finally {
      clearProgress();
      await book.close();
    }
  }

  /** For a store of an experiment's own, with the models that the flags name. */
  experimentOptions(data: string | undefined): OpenOptions {
    const { embedder, writerWeights } = this.flags;
    const writer = this.flags.writer as OpenOptions["writer"];
    return {
      data,
      embedder,
      writer,
      writerWeights,
      chat: chatOf(this.#command),
      onNotice: notice,
      onProgress: showTask,
    };
  }

  withSpace<T>(work: (space: Space) => Promise<T>, needs: Needs = {}): Promise<T> {
    return this.withBook(async (book) => {
      const space = book.space(this.flags.space);
      if (!needs.create && (await space.head()) === 0) throw await this.#noSuchSpace(book);
      return work(space);
    }, needs);
  }

  /** For an answer that must take in every message. The Writer runs only if it has some left to read. */
  async withMessagesRead<T>(work: (space: Space) => Promise<T>, needs: Needs = {}): Promise<T> {
    if (needs.writer || this.flags.writer === "none") return this.withSpace(work, needs);
    const done = await this.withSpace(async (space) => {
      const { lag, failed } = (await space.status()).writer;
      return lag + failed.length === 0 ? { result: await work(space) } : undefined;
    }, needs);
    return done ? done.result : this.withSpace(work, { ...needs, writer: true });
  }

  /** Waits for the Writer and the embedder, saying how far behind they are. */
  async settle(space: Space, needs: Needs): Promise<void> {
    const report = async (): Promise<void> => {
      const { writer, embedder } = await space.status();
      if (needs.writer && writer.name !== "none" && writer.lag > 0)
        showProgress(`Writer: ${count(writer.lag, "message")} to read`);
      else if (embedder.lag > 0) showProgress(`Embedder: ${count(embedder.lag, "event")} to go`);
    };
    // A failure here is the same one that `settled` reports.
    const timer = setInterval(() => report().catch(() => {}), POLL_MS);
    await space.settled().finally(() => clearInterval(timer));
    const failed = needs.writer ? (await space.status()).writer.failed.length : 0;
    if (failed > 0)
      notice(`The Writer failed on ${count(failed, "window")}. See "minutebook status", then run "minutebook retry".`);
  }

  /** The whole of most commands: one call of the space, given the read flags, and its result printed. */
  async show<T>(
    call: (space: Space, at: ReadOptions) => Promise<T>,
    show: (result: T) => Iterable<string>,
  ): Promise<void> {
    return this.print(await this.withSpace((space) => call(space, this.at)), show);
  }

  /** Prints a result as JSON, or as the lines that `show` makes of it. */
  print<T>(result: T, show: (result: T) => Iterable<string>): Promise<void> {
    return printLines(this.flags.json ? [JSON.stringify(result)] : show(result));
  }

  async #noSuchSpace(book: Book): Promise<Error> {
    const { data, space } = this.flags;
    const names = await book.spaces({ limit: 10_000 });
    const letters = new Set(foldName(space));
    const likeness = (name: string): number => {
      const own = new Set(foldName(name));
      return [...own].filter((letter) => letters.has(letter)).length / new Set([...own, ...letters]).size;
    };
    const nearest = names.sort((a, b) => likeness(b) - likeness(a)).slice(0, 8);
    const more = names.length > nearest.length ? ', and more: see "minutebook spaces"' : "";
    const remedy =
      names.length > 0 ? `Choose one with --space: ${nearest.map(quote).join(", ")}${more}.` : "Import a chat first.";
    return new MinutebookError("not_found", `There is no space ${quote(space)} in ${data}. ${remedy}`);
  }
}

import { readFileSync } from "node:fs";
import { count, foldName, hasCode, MinutebookError, quote } from "@minutebook/core";
import type { Book, ChatEndpoint, OpenOptions, Space } from "@minutebook/engine";
import type { Command as Parser } from "commander";
import { kebabCase } from "./flags.js";
import type { Settings } from "./settings.js";
import { type Lines, linesOf } from "./show/words.js";
import { clearProgress, notice, printLines, showProgress, showTask } from "./terminal/output.js";

/** The command line is at fault, so the exit status is 2. */
export class UsageError extends Error {}

/** What a command needs of the store. By default it creates nothing, and starts neither the Writer nor the embedder. */
interface Needs extends Pick<OpenOptions, "create" | "rebuild" | "logger" | "consolidate"> {
  writer?: boolean;
  embedder?: boolean;
}

const POLL_MS = 250;

/** One run of a command: its settings, its output, and the store, which is closed when the command ends. */
export class Session {
  readonly settings: Settings;
  readonly #parser: Parser;
  readonly #closers: (() => unknown)[] = [];
  #hasWriter = false;

  constructor(parser: Parser) {
    this.settings = parser.optsWithGlobals<Settings>();
    this.#parser = parser;
  }

  /** "cli", "env" or "default". */
  sourceOf(key: string): string | undefined {
    return this.#parser.getOptionValueSourceWithGlobals(key);
  }

  /** For common flags that it cannot honour. Ignoring one would give an answer to another question. */
  refuse(...keys: string[]): void {
    const given = keys.find((key) => this.sourceOf(key) === "cli");
    if (given) throw new UsageError(`--${kebabCase(given)} does not apply to ${this.#parser.name()}`);
  }

  /** The chat model that the flags name, if any. */
  chat(): ChatEndpoint | undefined {
    const { chatUrl: url, chatModel: model, chatKeyFile, chatTimeout } = this.settings;
    if (url === undefined && model === undefined) return undefined;
    if (url === undefined || model === undefined) throw new UsageError("give both --chat-url and --chat-model");
    try {
      const key = chatKeyFile === undefined ? process.env.MINUTEBOOK_CHAT_KEY : readFileSync(chatKeyFile, "utf8");
      return { url, model, key, timeoutMs: chatTimeout && chatTimeout * 1000 };
    } catch (error) {
      // The name is not repeated: it may be the key, given by mistake.
      throw new UsageError(`the file of --chat-key-file cannot be read (${(error as NodeJS.ErrnoException).code})`);
    }
  }

  requireChat(what: string): ChatEndpoint {
    const chat = this.chat();
    if (chat) return chat;
    throw new UsageError(`${what} needs a chat model: give --chat-url and --chat-model`);
  }

  /** The models that the flags name, as options of `open`. */
  models(): OpenOptions {
    const { embedder, writer, writerWeights, command, commandVersion: version } = this.settings;
    return {
      embedder,
      writer: writer as OpenOptions["writer"],
      writerWeights,
      chat: this.chat(),
      compressors: command ? [{ command, version }] : undefined,
      onNotice: notice,
      onProgress: showTask,
    };
  }

  async book(needs: Needs = {}): Promise<Book> {
    const { open } = await import("@minutebook/engine");
    const { data, log, partitions, peers, signingKey, projections } = this.settings;
    const { writer, embedder, create = false, consolidate = writer ? undefined : false, ...rest } = needs;
    const book = await open({
      ...this.models(),
      ...(!writer && { writer: "none", writerWeights: undefined }),
      ...(!embedder && { embedder: "none" }),
      ...{ data, log, partitions, peers, signingKey, create, consolidate, ...rest },
      projections,
    }).catch((error: unknown) => {
      if (hasCode(error, "invalid") && error.field === "chat") throw new UsageError(error.message);
      if (!hasCode(error, "invalid") || error.field !== "writer") throw error;
      throw new UsageError(`--writer ${quote(this.settings.writer ?? "")} is not a known Writer`);
    });
    this.defer(() => book.close());
    this.#hasWriter = Boolean(writer);
    return book;
  }

  async space(needs: Needs = {}): Promise<Space> {
    const book = await this.book(needs);
    const space = book.space(this.settings.space);
    if (!needs.create && (await space.head()) === 0) throw await noSuchSpace(book, this.settings);
    return space;
  }

  /** For an answer that must take in every message. The Writer runs only if it has some left to read. */
  async spaceWithMessagesRead(needs: Needs = {}): Promise<Space> {
    const space = await this.space(needs);
    if (needs.writer || this.settings.writer === "none") return space;
    const { lag, failed } = (await space.status()).writer;
    if (lag + failed.length === 0) return space;
    await this.close();
    return this.space({ ...needs, writer: true });
  }

  /** Has something else closed with the store. */
  defer(close: () => unknown): void {
    this.#closers.push(close);
  }

  async close(): Promise<void> {
    clearProgress();
    for (const close of this.#closers.splice(0).reverse()) await close();
  }

  /** Waits for work of the Writer or the embedder, saying how far behind they are. */
  withProgress<T>(space: Space, work: Promise<T>): Promise<T> {
    const report = async (): Promise<void> => {
      const { writer, embedder } = await space.status();
      const unread = writer.name === "none" ? 0 : (writer.deriving ?? writer).lag;
      if (unread > 0) showProgress(`Writer: ${count(unread, "message")} to read`);
      else if (embedder.lag > 0) showProgress(`Embedder: ${count(embedder.lag, "event")} to go`);
    };
    // A failure here is the same one that the work reports.
    const timer = setInterval(() => report().catch(() => {}), POLL_MS);
    return work.finally(() => clearInterval(timer));
  }

  async settle(space: Space): Promise<void> {
    await this.withProgress(space, space.settled());
    const failed = this.#hasWriter ? (await space.status()).writer.failed.length : 0;
    if (failed === 0) return;
    notice(`The Writer failed on ${count(failed, "window")}. See "minutebook status", then run "minutebook retry".`);
  }

  /** Prints a result as JSON, or as the lines that `show` makes of it and then any remarks, which a pipe does not get. */
  async print<T>(result: T, show: (result: T) => Lines, ...remarks: Lines[]): Promise<void> {
    const { json } = this.settings;
    await printLines(json ? [JSON.stringify(result)] : linesOf(show(result)));
    if (!json) for (const remark of linesOf(remarks)) notice(remark);
  }
}

async function noSuchSpace(book: Book, { data, space }: Settings): Promise<Error> {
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

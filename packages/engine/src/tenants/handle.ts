import { type Grant, MinutebookError, opens, type SpacesOptions } from "@minutebook/core";
import type { BookServices, Caller, FullHandle } from "../handle.js";

/** Whoever can open the store. */
export const OPERATOR: Grant = { role: "admin", spaces: [], prefixes: [""] };

export type Services = BookServices<
  "replica" | "committer" | "embedding" | "eraser" | "settings" | "storage" | "tasks"
> & {
  handle(space: string, caller: Caller): FullHandle;
};

/** Many spaces, as one caller may use them. */
export interface BookHandle {
  readonly grant: Grant;
  readonly services: Services;
  spaces(options: SpacesOptions): Promise<string[]>;
  /** Throws unless the grant opens the space. */
  handle(space: string): FullHandle;
  /** `handle`, for what counts against the space's rate. */
  served(space: string): FullHandle;
  /** Runs `work` on a book that holds the wanted spaces of every shard. */
  visit<T>(wants: (space: string) => boolean, work: (book: BookHandle) => Promise<T>): Promise<T>;
}

export interface TaskBook {
  readonly grant?: Grant;
  readonly services: BookServices<"replica" | "tasks">;
}

/** Runs one of `BOOK_TASKS`, given as `{ itsName }`. If it is long, the same function runs on the worker for tasks. */
export function asTask<Book extends TaskBook, Input, Result>(
  book: Book,
  named: Record<string, (book: Book, input: Input, nowMs: number) => Promise<Result>>,
  input: Input,
  isLong = false,
): Promise<Result> {
  const [[operation, work]] = Object.entries(named) as [[string, (typeof named)[string]]];
  const { tasks } = book.services;
  const task = { operation, grant: book.grant ?? OPERATOR, input, nowMs: Date.now() };
  return tasks.isLongInBook(task, isLong)
    ? (tasks.run("inBook", task) as Promise<Result>)
    : work(book, input, task.nowMs);
}

/** Gives `work` the named spaces and all that start with the prefix, or throws: it never gets only some of them. */
export async function inSpaces<T>(
  book: BookHandle,
  selection: { prefix?: string; spaces?: readonly string[] },
  work: (book: BookHandle, spaces: string[]) => Promise<T>,
): Promise<T> {
  const { prefix, spaces = [] } = selection;
  const { replica } = book.services;
  const named = new Set(spaces.map((name) => book.handle(name).space));
  const isUnder = (name: string): boolean => prefix !== undefined && name.startsWith(prefix) && opens(book.grant, name);
  const isHere = prefix === undefined ? spaces.every((name) => replica.shard.locate(name).here) : replica.shard.isWhole;
  if (!isHere)
    return book.visit(
      (name) => named.has(name) || isUnder(name),
      (all) => inSpaces(all, selection, work),
    );
  if (prefix === undefined) return work(book, [...named]);
  await replica.catchUp();
  const damage = replica.shard.partitions.map((partition) => replica.haltOf(partition)).find(Boolean);
  if (damage) throw new MinutebookError("corrupt", `${damage} Until then a prefix may miss spaces, so name them.`);
  return work(book, [...new Set([...named, ...[...replica.views.spaceNames(prefix)].filter(isUnder)])]);
}

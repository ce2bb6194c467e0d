import type { Command } from "commander";
import { command } from "../flags.js";
import { Session } from "../session.js";
import { count } from "../show/words.js";

export function retryCommand(program: Command): void {
  command(program, "retry", "have the Writer read again where it failed, and catch up", ["retry --space acme"]).action(
    async (_: unknown, self: Command) => {
      const session = new Session(self, []);
      const needs = { writer: true };
      const result = await session.withSpace(async (space) => {
        const { retried } = await space.retryFailed();
        await session.settle(space, needs);
        return { retried, failed: (await space.status()).writer.failed.length };
      }, needs);
      if (result.failed > 0) process.exitCode = 1;
      await session.print(result, ({ retried, failed }) => [
        `Retried ${count(retried, "window")}; ${failed} still failed.`,
      ]);
    },
  );
}

export function digestCommand(program: Command): void {
  command(program, "digest", "print a digest of the views, equal on every node", [
    "digest",
    "digest --as-of 120",
  ]).action((_: unknown, self: Command) =>
    new Session(self).show(
      (space, at) => space.digest(at),
      (digest) => [digest],
    ),
  );
}

export function rebuildCommand(program: Command): void {
  command(program, "rebuild", "discard the views of every space, and fold them again from the log", ["rebuild"]).action(
    async (_: unknown, self: Command) => {
      const session = new Session(self, []);
      // As an option of opening, since damaged views may not open at all.
      const result = await session.withBook(
        async (book) => {
          const names = await book.spaces();
          let events = 0;
          for (const name of names) events += await book.space(name).head();
          return { spaces: names.length, events };
        },
        { rebuild: true },
      );
      await session.print(result, ({ spaces, events }) => [
        `Rebuilt ${count(spaces, "space")} from ${count(events, "event")}.`,
      ]);
    },
  );
}

export function healthCommand(program: Command): void {
  command(program, "health", "show each partition's position or fault, and the foreign records in the log", [
    "health --log kafka://localhost:9092/minutebook",
  ]).action(async (_: unknown, self: Command) => {
    const session = new Session(self, []);
    const health = await session.withBook((book) => book.health());
    await session.print(health, ({ partitions, foreign }) => [
      ...partitions.map(
        ({ partition, offset, lag, error }) => `Partition ${partition}: at offset ${offset}. ${error ?? `Lag ${lag}.`}`,
      ),
      ...foreign.map(
        ({ partition, offset, reason }) => `Skipped offset ${offset} of partition ${partition}: ${reason}.`,
      ),
    ]);
    if (!health.ready) process.exitCode = 1;
  });
}

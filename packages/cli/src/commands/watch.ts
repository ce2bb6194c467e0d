import { type BookFeedQuery, type Change, feedNameSchema, viewNameSchema } from "@minutebook/core";
import { type Command, Option } from "commander";
import { command, name } from "../flags.js";
import { projectionsOption } from "../projections-flag.js";
import { Session } from "../session.js";
import { showMessage, showVerdict } from "../show/rows.js";
import { showCause } from "../show/tethers.js";
import { notice, printLines } from "../terminal/output.js";
import { stopSignal } from "../terminal/signals.js";

type Flags = BookFeedQuery & { url?: string; projections?: string };

type Row = NonNullable<Change["row"]>;

interface Source {
  changes(options: BookFeedQuery & { signal: AbortSignal }): AsyncIterable<Change<string>>;
}

export function watchCommand(program: Command): void {
  command(program, "watch", "follow a view's changes: a snapshot, then each as it happens", [
    "watch --view state --owner Bo",
    'watch --view tether --prefix "" --after 0 --json',
    "watch --url http://127.0.0.1:7410 --space launch",
  ])
    .addOption(projectionsOption())
    .option("--view <name>", `${feedNameSchema.options.join(", ")}, or a projection`, "verbatim")
    .option("--after <cursor|seq>", "go on from here, with no snapshot")
    .option("--owner <name>", "in the state view, only records about this person", name)
    .option("--subject <text>", "in the tether view, only verdicts on this subject")
    .option("--prefix <text>", "follow every space whose name starts so, in place of --space")
    .option("--no-follow", "stop at the head")
    .addOption(new Option("--url <address>", "follow a server, with the key in MINUTEBOOK_KEY").env("MINUTEBOOK_URL"))
    .action(async ({ url, projections, ...query }: Flags, self: Command) => {
      const session = new Session(self, ["viewer", "audience"]);
      const { space, viewer, audience, json } = session.flags;
      const isMany = query.prefix !== undefined;
      if (url === undefined && !projections && !feedNameSchema.safeParse(query.view).success) {
        self.error(`error: --view must be one of ${feedNameSchema.options.join(", ")}, unless you give --projections`);
      }
      const follow = async (book: Source & { space(name: string): Source }): Promise<void> => {
        let hasReader = true;
        process.stdout.once("error", () => {
          hasReader = false;
        });
        for await (const change of (isMany ? book : book.space(space)).changes({
          ...query,
          viewer,
          audience,
          signal: stopSignal(),
        })) {
          await printLines([json ? JSON.stringify(change) : showChange(change, isMany)]);
          if (!hasReader) return;
        }
      };
      if (url === undefined) return session.withBook(follow);
      const { connect } = await import("@minutebook/client");
      await follow(connect({ url, key: process.env.MINUTEBOOK_KEY, onRetry: ({ message }) => notice(message) }));
    });
}

function showChange({ op, view, space, seq, id, row, cause }: Change<string>, isMany: boolean): string {
  if (op === "snapshot_end") return "(end of snapshot)";
  const isBuiltIn = viewNameSchema.safeParse(view).success;
  const shown = row === undefined ? `[${id}]` : isBuiltIn ? showRow(row as Row) : `${JSON.stringify(row)}  [${id}]`;
  const parts = [isMany && space, seq, op, shown, cause && `(${showCause(cause)})`];
  return parts.filter(Boolean).join("  ");
}

function showRow(row: Row): string {
  if ("speaker" in row) return showMessage(row);
  if ("claim" in row) return showVerdict(row);
  return "owner" in row ? `${row.owner}: ${row.text}  [${row.id}]` : `[${row.id}]`;
}

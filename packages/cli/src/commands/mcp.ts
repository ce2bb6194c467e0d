import type { Grant } from "@minutebook/core";
import type { Command } from "commander";
import { command } from "../flags.js";
import { Session } from "../session.js";
import { notice } from "../terminal/output.js";
import { stopSignal } from "../terminal/signals.js";

const REMEDY = 'Start "minutebook mcp" with --viewer NAME to show what that person may see, or with --see-all';

export function mcpCommand(program: Command): void {
  command(program, "mcp", "serve one space to an agent, over MCP on standard input and output", [
    "mcp --data /srv/memory --space launch",
    "mcp --space launch --viewer planner --read-only",
    "mcp --see-all",
  ])
    .option("--see-all", "show the model every private message, as for a store of your own chats")
    .option("--read-only", "offer only the tools that read")
    .action(async ({ readOnly, seeAll = false }: { readOnly?: boolean; seeAll?: boolean }, self: Command) => {
      const session = new Session(self, ["viewer", "audience"]);
      const { space, viewer: participant, audience } = session.flags;
      if (seeAll && (participant ?? audience)) self.error("error: give --see-all or --viewer and --audience, not both");
      const stop = stopSignal();
      const { agentAccess, serveMcp } = await import("@minutebook/server");
      const grant: Grant = {
        role: readOnly ? "reader" : "writer",
        spaces: [space],
        prefixes: [],
        participant,
        audience,
      };
      await session.withBook(
        async (book) => {
          const access = agentAccess(book, space, grant, seeAll, REMEDY);
          // A space that cannot be read says so at each call, where the model sees it.
          const hidden = await access.notice().catch(() => "");
          if (hidden) notice(hidden);
          await serveMcp(access, stop);
        },
        { create: !readOnly, writer: !readOnly, embedder: true },
      );
    });
}

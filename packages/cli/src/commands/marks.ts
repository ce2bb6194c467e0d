import type { MarksOptions } from "@minutebook/core";
import type { Command } from "commander";
import { command, paged } from "../flags.js";
import { Session } from "../session.js";
import { orElse } from "../show/words.js";

export function marksCommand(program: Command): void {
  const summary = "list the seqs of updates, withdrawals, certificates and erasures";
  paged(command(program, "marks", summary, ["marks --after 100"])).action(
    async (flags: MarksOptions, self: Command) => {
      const session = new Session(self, ["asOf", "viewer", "audience"]);
      const marks = await session.withSpace((space) => space.marks({ ...session.at, ...flags }));
      await session.print(marks, () =>
        orElse(
          marks.map(({ seq, kind }) => `${seq}  ${kind}`),
          "No marks.",
        ),
      );
    },
  );
}

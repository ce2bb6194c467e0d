import { MinutebookError, quote } from "@minutebook/core";
import type { Command } from "commander";
import { readCheckpoint, signingKeyOption } from "../audit-files.js";
import { command } from "../flags.js";
import { Session } from "../session.js";

export function checkpointCommand(program: Command): void {
  command(program, "checkpoint", "print a signed head of the space, to keep elsewhere", [
    "checkpoint > monday.json",
    "checkpoint --signing-key /etc/minutebook/key.pem",
  ])
    .addOption(signingKeyOption())
    .action((_: unknown, self: Command) =>
      new Session(self, ["asOf"]).show(
        (space, at) => space.checkpoint(at),
        (checkpoint) => [JSON.stringify(checkpoint)],
      ),
    );
}

interface ProveFlags {
  from?: string;
  checkpoint?: string;
  body?: boolean;
}

export function proveCommand(program: Command): void {
  command(program, "prove", "prove that an event is in the log, or that the log has only grown", [
    "prove m1 --checkpoint monday.json > m1.proof",
    "prove --from monday.json --checkpoint friday.json > week.proof",
  ])
    .argument("[id]", "the event")
    .option("--from <seq|file>", "an earlier seq or checkpoint, with which the log must begin")
    .option("--checkpoint <file>", "prove against this checkpoint; against the head, or --as-of, if absent")
    .option("--body", "disclose what the event says, too")
    .action(async (id: string | undefined, { from, checkpoint, body }: ProveFlags, self: Command) => {
      const session = new Session(self, checkpoint ? [] : ["asOf"]);
      if ((id === undefined) === (from === undefined)) self.error("error: give an event's id, or --from, but not both");
      const isSeq = /^\d+$/.test(from ?? "");
      const [earlier, later] = [isSeq ? undefined : from, checkpoint].map((path) =>
        path ? readCheckpoint(path) : undefined,
      );
      const options = { id, body, from: isSeq ? Number(from) : earlier?.size, asOf: later?.size ?? session.at.asOf };
      const proof = await session.withSpace((space) => space.prove(options));
      const roots = [proof.kind === "consistency" ? proof.fromRoot : undefined, proof.root];
      for (const [at, signed] of [earlier, later].entries()) {
        if (!signed || (signed.space === proof.space && signed.root === roots[at])) continue;
        const fault = `The log is not the one in the checkpoint of space ${quote(signed.space)} at seq ${signed.size}`;
        throw new MinutebookError("corrupt", `${fault}. Check --space, then run "minutebook verify --checkpoint".`);
      }
      await session.print(proof, () => [JSON.stringify(proof)]);
    });
}
